import type { Rule } from "@/lib/contract/policy";
import type { Part, Scope } from "@/lib/rules/calls/part";
import { type Site, withWorktrees } from "@/lib/rules/calls/site";
import { isPowerShellTool, isShellTool } from "@/lib/rules/calls/tool-names";
import { CallCommands } from "./commands/call-commands";
import { CallPath, pathTest } from "./paths";
import { wildcard } from "./wildcard";

export type Subject = { tool: string; agent: string; site: Site };

const sameName = (pattern: string, name: string) => wildcard(pattern.toLowerCase())(name.toLowerCase());

/** A rule that limits Bash limits PowerShell too. Otherwise a rule for one of the two says nothing of the other. */
function isSameShell(named: string, tool: string, effect: Rule["effect"]): boolean {
  if (!isShellTool(named) || !isShellTool(tool)) return false;
  return isPowerShellTool(named) ? isPowerShellTool(tool) : effect !== "allow" || !isPowerShellTool(tool);
}

/** Sets rules against the parts of one call. */
export class Matcher {
  #commands?: CallCommands;
  #paths?: Map<Part, CallPath>;
  #site?: Site;

  constructor(
    readonly subject: Subject,
    readonly parts: readonly Part[],
  ) {}

  /** Whether a deny or ask rule applies to the call. One that names only a tool or an agent needs no part. */
  applies(rule: Rule): boolean {
    return rule.command || rule.path || rule.scope ? this.matching(rule, this.parts).length > 0 : this.#isAbout(rule);
  }

  /** Those of `among` that match every field of the rule. */
  matching(rule: Rule, among: readonly Part[]): readonly Part[] {
    const { scope, command, path, effect } = rule;
    let parts = this.#isAbout(rule) ? among : [];
    if (scope) parts = parts.filter((part) => part.scope?.key === scope.key);
    if (command && parts.length > 0) {
      this.#commands ??= new CallCommands(this.parts, this.#siteOfParts());
      parts = effect === "allow" ? this.#commands.covered(command, parts) : this.#commands.met(command, parts);
    }
    if (path && parts.length > 0) {
      const matches = pathTest(path, effect, this.#siteOfParts());
      const paths = this.#callPaths();
      parts = parts.filter((part) => {
        const own = paths.get(part);
        return own !== undefined && matches(own);
      });
    }
    return parts;
  }

  /** A call can make a worktree and go on to work in it. */
  #siteOfParts(): Site {
    this.#site ??= withWorktrees(this.subject.site, this.parts);
    return this.#site;
  }

  #isAbout(rule: Rule): boolean {
    const { tool, agent } = this.subject;
    const toolMatches = !rule.tool || sameName(rule.tool, tool) || isSameShell(rule.tool, tool, rule.effect);
    return toolMatches && (!rule.agent || sameName(rule.agent, agent));
  }

  #callPaths(): Map<Part, CallPath> {
    this.#paths ??= new Map(
      this.parts.flatMap((part) => (part.path === undefined ? [] : [[part, new CallPath(part.path)]])),
    );
    return this.#paths;
  }
}

/** Whether a rule already allows this scope to every agent. */
export const standsAsRule = ({ key }: Scope, rules: readonly Rule[]) =>
  rules.some((rule) => rule.effect === "allow" && rule.scope?.key === key && !rule.agent);
