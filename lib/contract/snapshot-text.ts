import type { Change, SnapshotState, Task, TaskStatus } from "./contexts";
import { isJsonObject, type JsonObject, stringifyExact } from "./json";
import { maskTokens } from "./mask";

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
  /(^|_)(token|pass|pwd|pin|auth|authorization|cookies?|dsn|jwt|key)(_|\d|$)|secret|passw(or)?d|passphrase|credential|apikey|[a-z]token(_|$)/;
const ONLY_ABOUT_ONE =
  /_(count|limit|budget|usage|path|file|name|type|provider|method|rate)$|^(primary|foreign|sort|cache|issue)_key$/;

function isSecretName(name: string): boolean {
  const words = name
    .slice(0, 256)
    .replace(/(?<=[a-z])(?=[A-Z])|[\s.-]/g, "_")
    .toLowerCase();
  return SECRET_NAME.test(words) && !ONLY_ABOUT_ONE.test(words);
}

/** Masks the variables that look like secrets, by name or by shape, and wherever else in the state their values stand. */
export function maskerFor(...states: SnapshotState[]) {
  const secrets = new Set<string>();
  const collect = (value: unknown, isSecret: boolean) => {
    if (Array.isArray(value)) for (const item of value) collect(item, isSecret);
    else if (isJsonObject(value))
      for (const [name, item] of Object.entries(value)) collect(item, isSecret || isSecretName(name));
    else if (isSecret && typeof value === "string" && value.length >= 6 && secrets.size < 100) secrets.add(value);
  };
  for (const { variables } of states) collect(variables, false);
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length);

  const text = (words: string) =>
    maskTokens(longestFirst.reduce((masked, secret) => masked.replaceAll(secret, MASKED), words));
  const value = (item: unknown, name = ""): unknown => {
    if (isSecretName(name) && item !== null && item !== "" && typeof item !== "boolean") return MASKED;
    if (Array.isArray(item)) return item.map((each) => value(each));
    if (isJsonObject(item))
      return Object.fromEntries(Object.entries(item).map(([key, each]) => [key, value(each, key)]));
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
