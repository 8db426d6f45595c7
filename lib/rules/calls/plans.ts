import { isJsonObject, stringifyExact } from "@/lib/text/json";

const PROGRESS_FIELDS = new Set(["status", "state", "done", "completed", "checked", "activeForm", "active_form"]);

function withoutProgress(plan: unknown): unknown {
  if (Array.isArray(plan)) return plan.map(withoutProgress);
  if (isJsonObject(plan)) {
    return Object.fromEntries(
      Object.entries(plan).flatMap(([name, value]) =>
        PROGRESS_FIELDS.has(name) ? [] : [[name, withoutProgress(value)]],
      ),
    );
  }
  if (typeof plan !== "string") return plan;
  const marks = /\[[ xX~>✓-]?\]|[[(](done|completed?|in[ _-]progress|pending|todo)[\])]|[✓✔✅☑☐☒⬜⏳🔄]\ufe0f?|~~/giu;
  return plan
    .replace(marks, " ")
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim())
    .filter(Boolean)
    .join("\n");
}

/** Whether two plans differ in more than which of their items are ticked. */
export function planChanged(before: unknown, after: unknown): boolean {
  if (after === undefined) return false;
  const [old, next] = [before ?? "", after].map((plan) => stringifyExact(withoutProgress(plan), { sortKeys: true }));
  return old !== next;
}

export type Todo = { id: unknown; text?: string; status: unknown };

/** The items of a to-do list, as Claude Code, Cursor, Gemini CLI and Codex send one. */
export function todoListIn(args: unknown): Todo[] | undefined {
  const list = isJsonObject(args) ? (args.todos ?? args.plan) : undefined;
  if (!Array.isArray(list)) return undefined;
  return list.filter(isJsonObject).map(({ id, status, content, step, description, title }) => ({
    id,
    status,
    text: [content, step, description, title].find((text): text is string => typeof text === "string" && text !== ""),
  }));
}
