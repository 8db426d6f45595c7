// A rule that names one harness's tool also meets the tools that do the same in the others.

import type { Rule } from "@/lib/contract/policy";
import { patchesIn } from "@/lib/rules/calls/file-tools";
import type { Part } from "@/lib/rules/calls/part";
import { changesFiles, kindOfCall, kindOfName, type ToolKind } from "@/lib/rules/calls/tool-kinds";
import { isPowerShellTool } from "@/lib/rules/calls/tool-names";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { readPatch } from "@/lib/text/patch";
import { wildcard } from "./wildcard";

export const sameName = (pattern: string, name: string) => wildcard(pattern.toLowerCase())(name.toLowerCase());

/** An allow rule reaches no further than these, since a business tool may go by the name of any other. */
const ALLOWED_ALIKE: ToolKind[] = ["write", "edit", "patch", "read", "grep", "fetch", "webSearch"];

/** A rule that limits Bash limits PowerShell too. Otherwise a rule for one of the two says nothing of the other. */
function isSameShell(named: string, tool: string, effect: Rule["effect"]): boolean {
  return isPowerShellTool(named) ? isPowerShellTool(tool) : effect !== "allow" || !isPowerShellTool(tool);
}

/** What a deny or ask rule meets besides the tools of its own kind. */
function isAkin(named: ToolKind, kind: ToolKind, hasPath: boolean): boolean {
  if (named === "read") return hasPath && kind === "grep";
  // A patch and an editor both write and edit. A rule about a file is about every way to change it.
  return changesFiles(named) && changesFiles(kind) && (hasPath || kind === "patch" || kind === "editor");
}

/** A rule's `mcp__server__tool` as Gemini CLI, Copilot and Cursor write it. Cursor leaves the server out. */
export function mcpSpellings(pattern: string): string[] {
  const [, server, tool = ""] = /^mcp__(.+?)__(.+)$/i.exec(pattern) ?? [];
  if (!server) return [];
  const isNamed = (part: string) => /[^*]/.test(part);
  return [
    `mcp_${server}_${tool}`,
    ...(isNamed(server) ? [`${server}-${tool}`] : []),
    ...(isNamed(tool) ? [`MCP:${tool}`] : []),
  ];
}

/** `kind` is what the call's arguments show the tool to be. */
export function namesTool({ tool: pattern, effect, path }: Rule, tool: string, kind: ToolKind | undefined): boolean {
  if (!pattern || sameName(pattern, tool)) return true;
  const limits = effect !== "allow";
  if (limits && mcpSpellings(pattern).some((spelling) => sameName(spelling, tool))) return true;
  // Without a path, a rule about `create` or `delete` is about a business tool.
  const named = path ? kindOfName(pattern) : kindOfCall(pattern, {});
  if (!named || !kind) return false;
  if (named === "shell")
    return (kind === "shell" || (limits && kind === "typing")) && isSameShell(pattern, tool, effect);
  if (named === kind) return ALLOWED_ALIKE.includes(kind) || (limits && kind !== "lookup" && kind !== "todos");
  return limits && isAkin(named, kind, Boolean(path));
}

function patchArguments(args: unknown): JsonObject {
  const patches = patchesIn(args);
  const files = patches.flatMap((patch) => readPatch(patch).files);
  const paths = [...new Set(files.flatMap(({ from, to }) => [from ?? [], to ?? []].flat()))];
  return { file_path: paths, content: patches, new_string: patches };
}

/** A call's arguments with Claude Code's names added, so that one condition serves every harness. */
export function withUsualNames(args: unknown, kind: ToolKind | undefined, parts: readonly Part[]): unknown {
  const named = renamed(args, kind);
  const isPatch = kind !== undefined && parts.some(({ patch }) => patch);
  return isPatch ? { ...(isJsonObject(named) && named), ...patchArguments(args) } : named;
}

function renamed(args: unknown, kind: ToolKind | undefined): unknown {
  if (!kind || !isJsonObject(args)) return args;
  if (kind === "shell" || kind === "typing") return { command: args.cmd ?? args.chars ?? args.input, ...args };
  if (kind === "fetch" && typeof args.prompt === "string")
    return { url: args.prompt.split(/\s+/).filter((word) => word.includes("://")), ...args };
  if (kind !== "read" && !changesFiles(kind)) return args;
  return { file_path: args.path, content: args.file_text, old_string: args.old_str, new_string: args.new_str, ...args };
}
