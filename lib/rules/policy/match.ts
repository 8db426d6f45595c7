import type { Rule } from "@/lib/contract/policy";
import { isResolved, type Part, type Scope } from "@/lib/rules/calls/part";
import { isWithin, type Site } from "@/lib/rules/calls/site";
import { isShellTool } from "@/lib/rules/calls/tool-names";

export type Subject = { tool: string; agent: string; site: Site };

/** `*` stands for any text. Not a regular expression, so that no pattern can be slow. */
export function wildcardMatches(pattern: string, text: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found === -1) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

const sameName = (pattern: string, name: string) => wildcardMatches(pattern.toLowerCase(), name.toLowerCase());

/** An allow rule covers only the command as typed. A rule that asks or denies also meets plainer spellings and further arguments. */
function commandMatches({ command = "", effect }: Rule, spellings: string[][]): boolean {
  const pattern = command.replace(/\s+/g, " ");
  const patterns = [pattern, pattern.replace(/ \*$/, ""), ...(effect === "allow" ? [] : [`${pattern} *`])];
  const candidates = effect === "allow" ? spellings.slice(0, 1).filter((words) => words.every(isResolved)) : spellings;
  return candidates.some((words) => patterns.some((each) => wildcardMatches(each, words.join(" "))));
}

/** Segment by segment; `**` stands for any number of them, and a pattern covers what is under it. `same` compares two names. */
function segmentsMatch(pattern: string[], path: string[], same: (pattern: string, name: string) => boolean): boolean {
  let reached = new Set([0]);
  for (const segment of pattern) {
    const from = Math.min(...reached);
    const next =
      segment === "**"
        ? Array.from({ length: path.length - from + 1 }, (_, index) => from + index)
        : [...reached].filter((at) => at < path.length && same(segment, path[at] ?? "")).map((at) => at + 1);
    reached = new Set(next);
    if (reached.size === 0) return false;
  }
  return true;
}

/** A glob in the call itself may reach what a rule forbids. */
const mayBeSame = (pattern: string, name: string) =>
  sameName(pattern, name) ||
  (/[^*]/.test(name) && !pattern.includes("*") && sameName(name.replaceAll("?", "*"), pattern));

function pathMatches({ path: given = "", effect }: Rule, path: string, { workspace, home }: Site): boolean {
  const pattern = given.replace(/^~(?=\/|$)/, home).replace(/^\.\/|(?<=.)\/$/g, "");
  const segments = (text: string) => text.split("/").filter(Boolean);
  const matches = (glob: string, text: string) =>
    segmentsMatch(segments(glob), segments(text), effect === "allow" ? wildcardMatches : mayBeSame);
  if (!isResolved(path)) return false;
  if (pattern.startsWith("/")) return matches(pattern, path);
  const atAnyDepth = pattern.startsWith("**") || !given.replace(/\/$/, "").includes("/");
  if (workspace && isWithin(path, workspace))
    return matches(atAnyDepth ? `**/${pattern}` : pattern, path.slice(workspace.length));
  // A relative pattern is about the workspace. Only to be careful is it also tried elsewhere.
  return effect !== "allow" && atAnyDepth && matches(`**/${pattern}`, path);
}

/** Without a part, only a rule about the tool or the agent can match. */
export function ruleMatches(rule: Rule, { tool, agent, site }: Subject, part?: Part): boolean {
  const toolMatches = !rule.tool || sameName(rule.tool, tool) || (isShellTool(rule.tool) && isShellTool(tool));
  return (
    toolMatches &&
    (!rule.agent || sameName(rule.agent, agent)) &&
    (!rule.scope || rule.scope.key === part?.scope?.key) &&
    (!rule.command ||
      commandMatches(rule, (rule.effect === "allow" && part?.redirect ? undefined : part?.commands) ?? [])) &&
    (!rule.path || (part?.path !== undefined && pathMatches(rule, part.path, site)))
  );
}

/** Whether a rule already allows this scope to every agent. */
export const standsAsRule = ({ key }: Scope, rules: readonly Rule[]) =>
  rules.some((rule) => rule.effect === "allow" && rule.scope?.key === key && !rule.agent);
