import {
  type Alias,
  Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import type { Policy } from "@/lib/contract/policy";
import { DEFAULT_POLICY, SETTINGS, wholePolicy } from "@/lib/rules/policy/whole-policy";
import { isJsonObject, type JsonObject, parseExact, sameJson, stringifyExact } from "@/lib/text/json";
import { readPolicyFile } from "./read";

const LAYOUT = { lineWidth: 0 };

/** Every value stays text, so that writing the document out again can round or respell no number. */
const parseAsText = (text: string): Document => parseDocument(text, { schema: "failsafe" });

function toYaml(fields: object): string {
  const document = new Document(fields, { aliasDuplicateObjects: false });
  visit(document, {
    Map(_, node) {
      node.flow = node.has("op") || node.has("window_seconds");
    },
    Seq(_, node) {
      node.flow = node.items.every(isScalar);
    },
  });
  return document.toString(LAYOUT);
}

/** Leaves out the settings that are at their default. */
export function writePolicyFile(policy: Policy, project: string): string {
  const whole = wholePolicy(policy);
  const chosen = SETTINGS.filter((name) => name === "rules" || !sameJson(whole[name], DEFAULT_POLICY[name]));
  return toYaml({ project, version: policy.version, ...Object.fromEntries(chosen.map((name) => [name, whole[name]])) });
}

/** A part of a document, and what it means. */
type Side<Part = unknown, Value = unknown> = { node: Part; value: Value };

const subjectOf = ({ effect, tool, command, path, agent, scope, arg }: JsonObject) => ({
  effect,
  tool,
  command,
  path,
  agent,
  scope,
  arg,
});

/** For each new item, the index of the old one that equals it; or else of a rule or condition about the same thing. */
function originsOf(before: unknown[], after: unknown[]): number[] {
  const origins = after.map(() => -1);
  for (const partOf of [(item: unknown) => item, (item: unknown) => (isJsonObject(item) ? subjectOf(item) : item)]) {
    const keyOf = (item: unknown) => stringifyExact(partOf(item), { sortKeys: true });
    const free = before.map((item, index) => (origins.includes(index) ? undefined : keyOf(item)));
    for (const [index, item] of after.entries()) {
      const at = origins[index] === -1 ? free.indexOf(keyOf(item)) : -1;
      if (at !== -1) [origins[index], free[at]] = [at, undefined];
    }
  }
  return origins;
}

function mergeLists(old: Side<YAMLSeq, unknown[]>, fresh: Side<YAMLSeq, unknown[]>): void {
  const { items } = old.node;
  // The parser gives the comment above the first item to the list.
  if (isNode(items[0]) && !old.node.flow) {
    items[0].commentBefore ??= old.node.commentBefore;
    old.node.commentBefore = undefined;
  }
  if (items.length === 0) old.node.flow = fresh.node.flow;
  old.node.items = originsOf(old.value, fresh.value).map((at, index) =>
    merge({ node: items[at], value: old.value[at] }, { node: fresh.node.items[index], value: fresh.value[index] }),
  );
}

function mergeMaps(old: Side<YAMLMap, JsonObject>, fresh: Side<YAMLMap, JsonObject>): void {
  for (const key of Object.keys(old.value)) if (fresh.value[key] === undefined) old.node.delete(key);
  for (const { key, value: node } of fresh.node.items) {
    const name = String(key);
    const kept = { node: old.node.get(name, true), value: old.value[name] };
    put(old.node, name, merge(kept, { node, value: fresh.value[name] }));
  }
}

/** A node for the new value, which keeps as much of the old node as still holds, with its comments. */
function merge({ node, value }: Side, fresh: Side): unknown {
  if (!isNode(node)) return fresh.node;
  if (sameJson(value, fresh.value)) return node;
  if (isSeq(node) && isSeq(fresh.node) && Array.isArray(value))
    mergeLists({ node, value }, fresh as Side<YAMLSeq, unknown[]>);
  else if (isMap(node) && isMap(fresh.node) && isJsonObject(value) && !node.has("<<"))
    mergeMaps({ node, value }, fresh as Side<YAMLMap, JsonObject>);
  else {
    const { comment, commentBefore, spaceBefore } = node;
    return Object.assign(fresh.node as Node, { comment, commentBefore, spaceBefore });
  }
  // An alias of it elsewhere stands for the old value.
  node.anchor = undefined;
  return node;
}

/** Adds a new key above the first of `above`, or else last. */
function put(map: YAMLMap, name: string, node: unknown, above: string[] = []): void {
  const pair = map.items.find(({ key }) => String(key) === name);
  if (pair) pair.value = node;
  else {
    const place = map.items.findIndex(({ key }) => above.includes(String(key)));
    map.items.splice(place === -1 ? map.items.length : place, 0, new Document().createPair(name, node));
  }
}

/** Returns a step to take after editing, which writes out each alias whose anchor has changed or gone. */
function guardAliases(document: Document): () => void {
  const meant = new Map<Alias, { source: Node; copy: Node }>();
  visit(document, {
    Alias(_, alias) {
      const source = alias.resolve(document);
      if (source) meant.set(alias, { source, copy: Object.assign(source.clone() as Node, { anchor: undefined }) });
    },
  });
  return () =>
    visit(document, {
      Alias(_, alias) {
        const { source, copy } = meant.get(alias) ?? {};
        return alias.resolve(document) === source ? undefined : copy;
      },
    });
}

/** Returns nothing for YAML that is not also JSON. */
function fieldsIfJson(text: string): JsonObject | undefined {
  try {
    return parseExact(text) as JsonObject;
  } catch {
    return undefined;
  }
}

/** The text of a file, changed to hold this policy. Its comments and examples stay, and a JSON file stays JSON. */
export function updatePolicyFile(text: string, name: string, policy: Policy, project: string): string {
  const [before, after] = [wholePolicy(readPolicyFile(text, name).policy), wholePolicy(policy)];
  const fresh = parseAsText(toYaml({ project, version: policy.version, ...after }));
  const document = parseAsText(text);
  const root = document.contents as YAMLMap;
  const changed = SETTINGS.filter((setting) => !sameJson(before[setting], after[setting]));
  const version = root.get("version", true);
  // Writing the document out would also change its spacing, and a push must not.
  if (changed.length === 0 && root.get("project") === project && version?.value && version.range)
    return text.slice(0, version.range[0]) + policy.version + text.slice(version.range[1]);
  const json = fieldsIfJson(text);
  if (json) {
    const heading = { project, version: policy.version };
    const settings = Object.fromEntries(changed.map((setting) => [setting, after[setting]]));
    return `${stringifyExact({ ...heading, ...json, ...heading, ...settings }, { pretty: true })}\n`;
  }
  const repairAliases = guardAliases(document);

  // A comment on the first line is about the file, and stays above the keys that are added.
  const [first] = root.items;
  if (isNode(first?.key) && !root.has("project")) {
    document.commentBefore = [document.commentBefore, first.key.commentBefore].filter(Boolean).join("\n") || null;
    first.key.commentBefore = undefined;
  }
  function replace(key: string, values: [unknown, unknown], above: string[]): void {
    const old = { node: root.get(key, true), value: values[0] };
    put(root, key, merge(old, { node: fresh.get(key, true), value: values[1] }), above);
  }
  replace("project", [undefined, project], ["version", ...SETTINGS, "examples"]);
  replace("version", [undefined, policy.version], [...SETTINGS, "examples"]);
  for (const setting of changed) replace(setting, [before[setting], after[setting]], ["rules", "examples"]);
  repairAliases();
  return document.toString(LAYOUT);
}
