import type { PlanItem } from "@/lib/contract/evidence";
import { type Todo, todoListIn } from "@/lib/rules/calls/plans";
import { toolKey } from "@/lib/rules/calls/tool-key";
import { kindOfName } from "@/lib/rules/calls/tool-kinds";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { maskLine } from "@/lib/text/mask";
import { oneLine } from "@/lib/text/plain";
import type { RecordedCall, StepRecord } from "./record";

const MAX_ITEMS = 500;
const MAX_PLAN_LENGTH = 100_000;

/** By the id that the agent's tools give an item. */
type Items = Map<string, { text: string; status: unknown }>;

const textIn = (...values: unknown[]) =>
  values.find((value): value is string => typeof value === "string" && value !== "");

/** Claude Code's and Gemini CLI's to-do lists, and Codex's plan. Each call holds the whole list, unless it says `merge`. */
function readList(items: Items, list: Todo[], merge: boolean): void {
  if (!merge) items.clear();
  for (const [index, item] of list.slice(0, MAX_ITEMS).entries()) {
    const id = merge || item.id !== undefined ? oneLine(item.id) : `#${index}`;
    const text = item.text ?? items.get(id)?.text;
    if (text) items.set(id, { text, status: item.status });
  }
}

function idOfNewTask({ output }: RecordedCall): string | undefined {
  if (typeof output === "string") return /^Task #(\w+)/.exec(output)?.[1];
  return isJsonObject(output) && isJsonObject(output.task) ? oneLine(output.task.id) : undefined;
}

function updateTask(items: Items, { taskId, subject, status }: JsonObject): void {
  const earlier = items.get(oneLine(taskId));
  // A task from an earlier step is known here only by its number.
  const text = textIn(subject, earlier?.text);
  if (text) items.set(oneLine(taskId), { text, status: status ?? earlier?.status });
}

/** The steps of a plan in Markdown: its tick boxes, else its numbered lines, else its bullets, else its headings. */
function stepsOf(plan: string): Items {
  const prose = plan
    .slice(0, MAX_PLAN_LENGTH)
    .split("```")
    .filter((_, index) => index % 2 === 0);
  const lines = prose.join("").split(/\r?\n/);
  const marks = [/^ *[-*] \[[ xX]\] /, /^(#+ )?(Step )?\d+[.):] /, /^[-*] /, /^#{2,} /, /^(?=[^\s#])/];
  const mark = marks.find((each) => lines.some((line) => each.test(line)));
  const steps = lines.filter((line) => mark?.test(line));
  return new Map(
    steps.map((line, index) => [
      String(index),
      {
        text: line.replace(mark ?? "", "").replaceAll("**", ""),
        status: /^ *[-*] \[[xX]\]/.test(line) ? "completed" : "pending",
      },
    ]),
  );
}

/** The agent's to-do list as it stood at the end, or else the last plan that it put forward. */
export function planOf({ calls }: StepRecord): PlanItem[] {
  const items: Items = new Map();
  let plan: string | undefined;
  let created = 0;
  for (const call of calls) {
    const { tool, args, output } = call;
    if (call.success === false || call.interrupted || !isJsonObject(args)) continue;
    const list = kindOfName(tool) === "todos" && todoListIn(args);
    if (list) readList(items, list, args.merge === true);
    else if (toolKey(tool) === "exitplanmode") plan = textIn(args.plan, isJsonObject(output) && output.plan, plan);
    else if (tool === "TaskUpdate") updateTask(items, args);
    else if (tool === "TaskCreate")
      updateTask(items, { subject: args.subject, taskId: idOfNewTask(call) ?? String(++created) });
  }
  return [...(items.size > 0 ? items : stepsOf(plan ?? "")).values()]
    .filter(({ status }) => status !== "deleted" && status !== "cancelled")
    .slice(0, MAX_ITEMS)
    .map(({ text, status }) => ({
      text: maskLine(oneLine(text, 300)),
      status: status === "completed" || status === "in_progress" ? status : "pending",
    }));
}
