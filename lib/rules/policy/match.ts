import picomatch from "picomatch";
import type { Rule } from "@/lib/contract/policy";
import { isResolved, type Part } from "@/lib/rules/calls/part";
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

function pathMatches({ path: pattern = "", effect }: Rule, path: string, { workspace, home }: Site): boolean {
  const absolute = pattern.replace(/^~(?=\/|$)/, home).replace(/^\.\/|(?<=.)\/$/g, "");
  const inside = workspace !== undefined && isWithin(path, workspace);
  const matches = (glob: string, text: string) =>
    text !== "" && picomatch.isMatch(text, [glob, `${glob}/**`], { dot: true, nocase: effect !== "allow" });
  if (!isResolved(path)) return false;
  if (absolute.startsWith("/")) return matches(absolute, path);
  // A relative pattern is about the workspace. Only to be careful is it also tried elsewhere.
  if (!inside)
    return (
      effect !== "allow" &&
      (absolute.startsWith("**") || !absolute.includes("/")) &&
      matches(`**/${absolute}`, path.slice(1))
    );
  return matches(absolute.includes("/") ? absolute : `**/${absolute}`, path.slice(workspace.length + 1));
}

/** Without a part, only a rule about the tool or the agent can match. */
export function ruleMatches(rule: Rule, { tool, agent, site }: Subject, part?: Part): boolean {
  const toolMatches = !rule.tool || sameName(rule.tool, tool) || (isShellTool(rule.tool) && isShellTool(tool));
  return (
    toolMatches &&
    (!rule.agent || sameName(rule.agent, agent)) &&
    (!rule.scope || rule.scope.key === part?.scope?.key) &&
    (!rule.command || commandMatches(rule, part?.commands ?? [])) &&
    (!rule.path || (part?.path !== undefined && pathMatches(rule, part.path, site)))
  );
}
