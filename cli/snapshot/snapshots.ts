import { randomUUID } from "node:crypto";
import { type ClientOptions, connect } from "@/cli/connection";
import { readFields } from "@/cli/files";
import { git } from "@/cli/git";
import { print, printJson, printTable, say, UsageError } from "@/cli/output";
import type {
  Instruction,
  Popped,
  Removed,
  Snapshot,
  SnapshotDiff,
  SnapshotLine,
  Summary,
} from "@/lib/contract/contexts";
import type { Page } from "@/lib/contract/fields";
import { oneLine, plural } from "@/lib/text/plain";
import { changeText, maskState, TASK_STATUS_TEXT, valueText } from "@/lib/wording/snapshot-text";
import { segment } from "@/sdk/transport";
import { contextOfFolder } from "./context-name";

export type ContextOptions = ClientOptions & { context?: string };

type Query = Record<string, string | number | undefined>;

/** Makes one call in the context, and prints its reply: as it is for `--json`, else by `show`. */
async function call<Reply>(
  options: ContextOptions,
  method: string,
  path: string,
  fields: object,
  show: (reply: Reply) => void,
): Promise<void> {
  const query = new URLSearchParams(
    Object.entries(method === "GET" ? (fields as Query) : {}).map(([name, value]) => [name, String(value ?? "")]),
  );
  const address = `/contexts/${segment(options.context ?? contextOfFolder(process.cwd()))}${path}?${query}`;
  const reply = await connect(["key", "token", "secret"], options)<Reply>(
    method,
    address,
    method === "POST" ? fields : undefined,
  );
  (options.json ? printJson : show)(reply);
}

function showSnapshot(snapshot: Snapshot): void {
  const {
    id,
    context,
    created_at,
    tokens,
    agent,
    phase,
    notes,
    revision,
    tasks,
    dependencies,
    variables,
    recent_outputs,
  } = maskState(snapshot);
  print(`${id}  ${context}  ${created_at}  ${plural(tokens, "token")}`);
  for (const [label, text] of Object.entries({ Agent: agent, Phase: phase, Notes: notes, Revision: revision }))
    if (text) print(`${label}: ${text}`);
  const lists = {
    Tasks: tasks.map((task) => `${TASK_STATUS_TEXT[task.status].padEnd(11)}  ${task.title} [${task.id}]`),
    Dependencies: dependencies.map(({ name, status }) => `${name}: ${status}`),
    Variables: Object.entries(variables).map(([name, value]) => `${name} = ${valueText(value)}`),
    "Recent outputs": recent_outputs,
  };
  for (const [label, lines] of Object.entries(lists))
    if (lines.length > 0) print(`${label}:\n${lines.join("\n").replace(/^/gm, "  ")}`);
}

/** Commander takes one value for an option, so each `--var NAME VALUE` has been joined into one. */
function variablesIn(pairs: string[] = []) {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, name, value] = /^([^=]+)=(.*)/s.exec(pair) ?? [];
      if (!name) throw new UsageError("--var takes a name and a value.");
      return [name, value];
    }),
  );
}

export async function now(
  options: ContextOptions & { notes?: string; phase?: string; var?: string[]; state?: string; run?: string },
) {
  // What `load --json` printed can be given back.
  const {
    id: _id,
    context: _context,
    created_at: _at,
    tokens: _tokens,
    ...state
  } = options.state ? await readFields(options.state) : {};
  const { notes = state.notes, phase = state.phase, run: run_id } = options;
  const revision = state.revision ?? git("rev-parse", "--verify", "HEAD");
  await call(
    options,
    "POST",
    "/snapshots",
    { ...state, notes, phase, revision, run_id, set_variables: variablesIn(options.var), request_id: randomUUID() },
    showSnapshot,
  );
}

export const load = (id: string | undefined, options: ContextOptions) =>
  call(options, "GET", `/snapshots/${segment(id ?? "latest")}`, {}, showSnapshot);

export const diff = (options: ContextOptions & { from?: string; to?: string }) =>
  call<SnapshotDiff>(options, "GET", "/diff", { from: options.from, to: options.to }, ({ from, to, changes }) => {
    print(`From ${from ?? "nothing"} to ${to}${changes.length > 0 ? ":" : ", nothing changed."}`);
    for (const each of changes) {
      const subject = [each.field, each.name].filter(Boolean).join(" ");
      print(`${{ added: "+", removed: "-", changed: "~" }[each.change]} ${subject}: ${changeText(each)}`);
    }
  });

function showPage<Item>(head: string[], empty: string, row: (item: Item) => string[]) {
  return ({ items, next_cursor }: Page<Item>) => {
    if (items.length === 0) say(empty);
    else printTable([head, ...items.map(row)]);
    if (next_cursor) say(`There are more: add --cursor ${next_cursor}`);
  };
}

type Paging = ContextOptions & { limit?: number; cursor?: string };

export const list = ({ limit, cursor, ...options }: Paging) =>
  call(
    options,
    "GET",
    "/snapshots",
    { limit, cursor },
    showPage<SnapshotLine>(["ID", "TIME", "TOKENS", "NOTES"], "This context has no snapshot yet.", (line) => [
      line.id,
      line.created_at,
      String(line.tokens),
      line.notes ?? "",
    ]),
  );

export const summary = (options: ContextOptions & { level: string }) =>
  call<Summary>(
    options,
    "GET",
    "/summary",
    { level: options.level },
    ({ text }) => void process.stdout.write(text + (process.stdout.isTTY ? "\n" : "")),
  );

const showRemoved =
  (noun: string) =>
  ({ removed }: Removed) =>
    print([`Removed ${plural(removed.length, noun)}.`, ...removed].join("\n"));

export const prune = (options: ContextOptions & { keep?: number }) =>
  call(options, "POST", "/prune", { keep: options.keep }, showRemoved("snapshot"));

export const listQueue = ({ limit, cursor, ...options }: Paging) =>
  call(
    options,
    "GET",
    "/instructions",
    { limit, cursor },
    showPage<Instruction>(["ID", "PRIORITY", "STATE", "INSTRUCTION"], "The queue is empty.", (item) => [
      item.id,
      String(item.priority),
      item.leased_until ? "under way" : "waiting",
      oneLine(item.instruction, 100),
    ]),
  );

export const add = ({
  instruction,
  priority,
  ...options
}: ContextOptions & { instruction: string; priority?: number }) =>
  call<Instruction>(options, "POST", "/instructions", { instruction, priority, request_id: randomUUID() }, ({ id }) =>
    print(`Queued ${id}.`),
  );

export const pop = (options: ContextOptions) =>
  call<Popped>(options, "POST", "/instructions/pop", { request_id: randomUUID() }, ({ item }) =>
    item ? print(item.instruction) : say("The queue is empty."),
  );

export const clear = (options: ContextOptions) =>
  call(options, "DELETE", "/instructions", {}, showRemoved("instruction"));
