import type { Finding } from "@/lib/contract/calls";
import type { Limit } from "@/lib/contract/conditions";
import type { Rule } from "@/lib/contract/policy";
import type { Part, Scope } from "@/lib/rules/calls/part";
import { type Site, withWorktrees } from "@/lib/rules/calls/site";
import { kindOfCall, type ToolKind } from "@/lib/rules/calls/tool-kinds";
import { CallBounds, withoutBounds } from "./bounded-scope";
import { CallCommands } from "./commands/call-commands";
import { CallArguments, type LimitUse } from "./conditions/call-arguments";
import { CallPath, pathTest } from "./paths";
import { namesTool, sameName, withUsualNames } from "./tool-twins";

export type Subject = { tool: string; agent: string; args: unknown; site: Site };

export const namesParts = ({ command, path, scope }: Rule): boolean => Boolean(command || path || scope);

export const isConditional = ({ when, limit }: Rule): boolean => Boolean(when || limit);

/** `findings` say why an ask or deny rule matches, or why an allow rule does not. `use` is for a rule with a limit. */
type Fit = { matches: boolean; findings: Finding[]; use?: LimitUse };

/** Sets rules against the parts of one call. */
export class Matcher {
  readonly bounds: CallBounds;
  #commands?: CallCommands;
  #paths?: Map<Part, CallPath>;
  #site?: Site;
  #compared?: CallArguments;
  readonly #kind: ToolKind | undefined;
  readonly #fits = new Map<Rule, Fit>();

  constructor(
    readonly subject: Subject,
    readonly parts: readonly Part[],
  ) {
    this.#kind = kindOfCall(subject.tool, subject.args);
    this.bounds = new CallBounds(subject.args);
  }

  get #arguments(): CallArguments {
    this.#compared ??= new CallArguments(withUsualNames(this.subject.args, this.#kind, this.parts));
    return this.#compared;
  }

  /** Whether a rule applies to the call. One that names no command, path or scope needs no part. */
  applies(rule: Rule): boolean {
    return this.names(rule) && this.fit(rule).matches;
  }

  /** Whether a rule applies to the call if its conditions and its limit are left aside. */
  names(rule: Rule): boolean {
    return (!namesParts(rule) && this.#isAbout(rule)) || this.#named(rule, this.parts).length > 0;
  }

  /** Those of `among` that match every field of the rule. */
  matching(rule: Rule, among: readonly Part[]): readonly Part[] {
    const named = this.#named(rule, among);
    return named.length > 0 && this.fit(rule).matches ? named : [];
  }

  /** How the call's arguments stand to a rule. */
  fit(rule: Rule): Fit {
    const fit = this.#fits.get(rule) ?? this.#judge(rule);
    this.#fits.set(rule, fit);
    return fit;
  }

  /** A use that adds nothing to the count in which the call would fall, if its arguments say which that is. */
  emptyUse(limit: Limit): LimitUse | undefined {
    const use = this.#arguments.use({ ...limit, sum: undefined }, []);
    return "per" in use ? { amount: "0", per: use.per } : undefined;
  }

  #judge({ effect, when = [], limit }: Rule): Fit {
    if (effect !== "allow") {
      const findings = this.#arguments.meet(when);
      return { matches: findings !== undefined, findings: findings ?? [] };
    }
    const result = this.#arguments.obstacle(when) ?? (limit && this.#arguments.use(limit, when));
    return result && "sentence" in result
      ? { matches: false, findings: [result] }
      : { matches: true, findings: [], use: result };
  }

  #named(rule: Rule, among: readonly Part[]): readonly Part[] {
    const { scope, command, path, effect } = rule;
    let parts = this.#isAbout(rule) ? among : this.#patched(rule, among);
    if (scope) parts = parts.filter((part) => this.bounds.covers(scope.key, part.scope));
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

  #isAbout(rule: Rule, tool = this.subject.tool, kind = this.#kind): boolean {
    return namesTool(rule, tool, kind) && (!rule.agent || sameName(rule.agent, this.subject.agent));
  }

  /** A rule that limits a file tool also meets a patch that is applied through the shell. */
  #patched(rule: Rule, among: readonly Part[]): readonly Part[] {
    const meetsPatches = rule.effect !== "allow" && this.#isAbout(rule, "apply_patch", "patch");
    return meetsPatches ? among.filter(({ patch }) => patch) : [];
  }

  #callPaths(): Map<Part, CallPath> {
    this.#paths ??= new Map(
      this.parts.flatMap((part) => (part.path === undefined ? [] : [[part, new CallPath(part.path)]])),
    );
    return this.#paths;
  }
}

/** Whether a rule already allows this scope to every agent. */
export function standsAsRule({ key }: Scope, rules: readonly Rule[]): boolean {
  const covering = [key, withoutBounds(key)];
  return rules.some(
    (rule) =>
      rule.effect === "allow" && rule.scope && covering.includes(rule.scope.key) && !rule.agent && !isConditional(rule),
  );
}
