import type { Rule } from "@/lib/contract/policy";
import type { Part } from "@/lib/rules/calls/part";
import { kindOfName } from "@/lib/rules/calls/tool-kinds";
import { withoutBounds } from "./bounded-scope";
import { meaningOf } from "./commands/meaning";
import { commandPattern } from "./commands/pattern";
import { mcpSpellings } from "./tool-twins";

// A policy may have a thousand rules, of which a call concerns a few. Each rule is filed under a key that every call
// which it matches must have: its scope, its program or its tool.

const ANY_CALL = "";

/** The tools of harnesses share a key, since a rule about one may meet another. */
const toolKey = (tool: string) => (kindOfName(tool) ? "harness" : `tool ${tool.toLowerCase()}`);
const programKey = (word: string) => `program ${meaningOf([word]).program}`;

function programKeysOf(command: string): string[] | undefined {
  const pattern = commandPattern(command);
  const programs = [pattern, pattern.inPowerShell ?? pattern].flatMap(({ words: [first = ""], stages: [stage] }) => [
    first,
    stage?.program ?? first,
  ]);
  return programs.every((word) => /^[\w./~+-]+$/.test(word)) ? [...new Set(programs.map(programKey))] : undefined;
}

function keysOfRule({ scope, command, tool }: Rule): string[] {
  if (scope) return [`scope ${withoutBounds(scope.key)}`];
  return (
    (command && programKeysOf(command)) ||
    (tool && !tool.includes("*") ? [tool, ...mcpSpellings(tool)].map(toolKey) : [ANY_CALL])
  );
}

function keysOfCall(tool: string, parts: readonly Part[]): string[] {
  const programs = new Set<string>();
  for (const command of new Set(parts.map((part) => part.command)))
    for (const [first = ""] of command?.spellings ?? []) programs.add(first).add(first.split(" ", 1)[0] ?? "");
  const scopes = parts.flatMap(({ scope }) => (scope ? `scope ${scope.key}` : []));
  return [ANY_CALL, toolKey(tool), ...scopes, ...[...programs].map(programKey)];
}

/** By key, the positions of rules in the policy. */
type Index = Map<string, number[]>;

function buildIndex(rules: readonly Rule[]): Index {
  const index: Index = new Map();
  for (const [position, rule] of rules.entries())
    for (const key of keysOfRule(rule)) if (!index.get(key)?.push(position)) index.set(key, [position]);
  return index;
}

const indexes = new WeakMap<readonly Rule[], Index>();

/** The rules that may match a call, in the policy's order. A list of rules must not be changed once it has been used. */
export function rulesConcerning(rules: readonly Rule[], tool: string, parts: readonly Part[]): Rule[] {
  if (rules.length === 0) return [];
  const index = indexes.get(rules) ?? buildIndex(rules);
  indexes.set(rules, index);
  const positions = new Set(keysOfCall(tool, parts).flatMap((key) => index.get(key) ?? []));
  return [...positions].sort((a, b) => a - b).flatMap((position) => rules[position] ?? []);
}
