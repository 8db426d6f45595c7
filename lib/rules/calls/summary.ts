import { edgeOf, isJsonObject, stringifyExact } from "@/lib/text/json";
import { type FilePatch, readPatch } from "@/lib/text/patch";
import { oneLine } from "@/lib/text/plain";
import { patchesIn } from "./file-tools";
import { type Todo, todoListIn } from "./plans";
import { kindOfCall } from "./tool-kinds";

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

/** Of a business tool, these would hide the arguments that matter. */
const TELLING_IN_HARNESS = ["dir_path", "include", "prompt", "message", "chars", "input"];

/** More than `oneLine` looks at. */
const MAX_READ = 1_000;

/** One line by which to know a call in a list. */
export function summariseCall({ tool, args }: { tool: string; args: unknown }, workspace?: string): string {
  const kind = kindOfCall(tool, args);
  const shortened = (path: string) =>
    workspace && path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path;
  const todos = kind === "todos" && todoListIn(args);
  if (todos) return summariseTodos(todos);
  const files = kind === "patch" ? patchesIn(args).flatMap((patch) => readPatch(patch).files) : [];
  if (files.length > 0) return summarisePatch(files, shortened);
  const names = kind ? [...TELLING_ARGUMENTS, ...TELLING_IN_HARNESS] : TELLING_ARGUMENTS;
  const telling = isJsonObject(args) ? names.map((name) => args[name]).find(Boolean) : args;
  if (typeof telling !== "string")
    return oneLine(stringifyExact(edgeOf(telling ?? args, MAX_READ)).replace(/^\{\}$/, ""));
  return oneLine(shortened(telling));
}

function summariseTodos(todos: Todo[]): string {
  const done = todos.filter(({ status }) => status === "completed").length;
  const current = todos.find(({ status }) => status === "in_progress");
  return oneLine(`${done} of ${todos.length} done${current ? `; now: ${oneLine(current.text)}` : ""}`);
}

const MAX_NAMED_FILES = 20;

/** The count comes first, since a long line is cut. */
function summarisePatch(files: FilePatch[], shortened: (path: string) => string): string {
  const deeds = files.slice(0, MAX_NAMED_FILES).map(({ from = "", to = "" }) => {
    if (!from || !to) return `${to ? "add" : "delete"} ${shortened(to || from)}`;
    return from === to ? shortened(to) : `move ${shortened(from)} to ${shortened(to)}`;
  });
  return oneLine(`${files.length > 1 ? `${files.length} files: ` : ""}${deeds.join(", ")}`);
}
