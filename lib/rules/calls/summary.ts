import { edgeOf, isJsonObject, type JsonObject, stringifyExact } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";

const TELLING_ARGUMENTS = [
  "command",
  "cmd",
  "file_path",
  "pattern",
  "path",
  "url",
  "query",
  "subject",
  "description",
  "skill",
  "plan",
];

/** More than `oneLine` looks at. */
const MAX_READ = 1_000;

/** One line by which to know a call in a list. */
export function summariseCall(args: unknown, workspace?: string): string {
  if (isJsonObject(args) && Array.isArray(args.todos)) return summariseTodos(args.todos.filter(isJsonObject));
  const telling = isJsonObject(args) ? TELLING_ARGUMENTS.map((name) => args[name]).find(Boolean) : args;
  if (typeof telling !== "string")
    return oneLine(stringifyExact(edgeOf(telling ?? args, MAX_READ)).replace(/^\{\}$/, ""));
  return oneLine(workspace && telling.startsWith(`${workspace}/`) ? telling.slice(workspace.length + 1) : telling);
}

function summariseTodos(todos: JsonObject[]): string {
  const done = todos.filter(({ status }) => status === "completed").length;
  const current = todos.find(({ status }) => status === "in_progress");
  return oneLine(`${done} of ${todos.length} done${current ? `; now: ${oneLine(current.content)}` : ""}`);
}
