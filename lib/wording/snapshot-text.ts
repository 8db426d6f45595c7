import type { Change, SnapshotState, Task, TaskStatus } from "@/lib/contract/contexts";
import { isJsonObject, type JsonObject, stringifyExact } from "@/lib/text/json";
import { maskTokens } from "@/lib/text/mask";

// How a snapshot reads: the same in summaries, the terminal and the dashboard.

export const TASK_STATUS_TEXT: Record<TaskStatus, string> = {
  in_progress: "In progress",
  blocked: "Blocked",
  pending: "Pending",
  completed: "Completed",
};

export const valueText = (value: unknown) => (typeof value === "string" ? value : stringifyExact(value));

const MASKED = "[masked]";
const SECRET_NAME =
  /(^|_)(tokens?|pw|pwd|authorization|cookies?|dsn|jwt)(_|\d|$)|secret|passw(or)?d|passphrase|credential|pgpass|(api|ssh|private|access)_?key|[a-z]token(_|$)/;
/** These also name harmless things, as in `partition_key`. */
const MAYBE_SECRET_NAME = /(^|_)(pass|pin|auth|keys?)(_|\d|$)/;
const ONLY_ABOUT_ONE =
  /_(count|limit|budget|usage|path|file|name|type|provider|method|rate)$|^(primary|foreign|sort|cache|issue|partition)_key$|^(max|total|input|output)_tokens$|^tokens_/;

function secrecyOf(name: unknown): "secret" | "maybe" | undefined {
  const words = String(name)
    .slice(0, 256)
    .replace(/(?<=[a-z])(?=[A-Z])|[\s.-]/g, "_")
    .toLowerCase();
  if (ONLY_ABOUT_ONE.test(words)) return undefined;
  return SECRET_NAME.test(words) ? "secret" : MAYBE_SECRET_NAME.test(words) ? "maybe" : undefined;
}

/** Each field with the name that says what it holds: in `{name, value}`, that is the one beside it. */
const namedFields = (object: JsonObject) =>
  Object.entries(object).map(([key, item]) => ({
    key,
    item,
    name: key === "value" && typeof object.name === "string" ? object.name : key,
  }));

/** The values to mask wherever they recur. A plain word under a doubtful name would blot out half the text. */
export function secretsIn(...states: Pick<SnapshotState, "variables">[]): string[] {
  const secrets = new Set<string>();
  const collect = (value: unknown, secrecy: ReturnType<typeof secrecyOf>) => {
    if (Array.isArray(value)) for (const item of value) collect(item, secrecy);
    else if (isJsonObject(value))
      for (const { name, item } of namedFields(value)) collect(item, secrecyOf(name) ?? secrecy);
    else if (
      typeof value === "string" &&
      value.length >= 6 &&
      secrets.size < 100 &&
      secrecy &&
      (secrecy === "secret" || /\d/.test(value))
    )
      secrets.add(value);
  };
  for (const { variables } of states) collect(variables, undefined);
  return [...secrets].sort((a, b) => b.length - a.length);
}

export const withoutSecrets = (text: string, secrets: string[]) =>
  secrets.reduce((masked, secret) => masked.replaceAll(secret, MASKED), text);

/** Masks the variables that look like secrets, by name or by shape, and wherever else in the state their values stand. */
export function maskerFor(...states: SnapshotState[]) {
  const secrets = secretsIn(...states);
  const text = (words: string) => maskTokens(withoutSecrets(words, secrets));
  const value = (item: unknown, name = ""): unknown => {
    if (secrecyOf(name) && item !== null && item !== "" && typeof item !== "boolean") return MASKED;
    if (Array.isArray(item)) return item.map((each) => value(each));
    if (isJsonObject(item))
      return Object.fromEntries(namedFields(item).map((field) => [field.key, value(field.item, field.name)]));
    return typeof item === "string" ? text(item) : item;
  };
  return { text, value };
}

export function maskState<State extends SnapshotState>(state: State): State {
  const { value } = maskerFor(state);
  const { notes, phase, tasks, dependencies, variables, recent_outputs } = state;
  return { ...state, ...(value({ notes, phase, tasks, dependencies, variables, recent_outputs }) as JsonObject) };
}

export function changeText({ field, change, before, after }: Change): string {
  const sides = { added: [after], removed: [before], changed: [before, after] }[change];
  if (field !== "tasks") return sides.map(valueText).join(" → ");
  const told = (part: (task: Task) => string) => [...new Set((sides as Task[]).map(part))].join(" → ");
  return `${told(({ title }) => title)} (${told(({ status }) => TASK_STATUS_TEXT[status].toLowerCase())})`;
}
