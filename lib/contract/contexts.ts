import { z } from "zod";
import { isExactNumber, stringifyExact } from "@/lib/text/json";
import { AnyObject, anyCase, array, Id, integer, MAX_INTEGER, optional } from "./fields";

export const TASK_STATUSES = ["pending", "in_progress", "completed", "blocked"] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

/** YAML makes a number of `id: 1` or `phase: 2`. */
const asWritten = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((input) => (typeof input === "number" || isExactNumber(input) ? stringifyExact(input) : input), schema);

const Text = asWritten(z.string());

const Task = z.strictObject({
  id: asWritten(Id),
  title: Text,
  status: z.preprocess(
    (input) => (typeof input === "string" ? input.trim().replace(/[ -]/, "_") : (input ?? "pending")),
    anyCase(TASK_STATUSES),
  ),
});
export type Task = z.output<typeof Task>;

const Dependency = z.strictObject({ name: asWritten(Id), status: Text });

const distinct =
  <Item>(nameOf: (item: Item) => string) =>
  (items: Item[]) =>
    new Set(items.map(nameOf)).size === items.length;

/** What is absent or `null` carries over from the snapshot before, notes aside. An empty value clears it. */
export const SnapshotInput = z.strictObject({
  agent: optional(z.string().max(256)),
  notes: optional(Text),
  phase: optional(Text),
  tasks: optional(
    array(Task).refine(
      distinct(({ id }: Task) => id),
      "Two tasks have one id.",
    ),
  ),
  dependencies: optional(
    array(Dependency).refine(
      distinct(({ name }: { name: string }) => name),
      "Two dependencies have one name.",
    ),
  ),
  variables: optional(AnyObject).describe("Replaces them all"),
  set_variables: optional(AnyObject).describe("Changes these and keeps the rest; null removes one"),
  recent_outputs: optional(array(Text)),
  revision: optional(asWritten(z.string().max(256))),
  run_id: optional(Id).describe("Take tasks and outputs from this run"),
  keep_tasks: optional(z.boolean()).describe("With `run_id`: keep the earlier tasks that came from no run"),
  request_id: optional(Id).describe("Makes a retry safe"),
});
export type SnapshotInput = z.output<typeof SnapshotInput>;

export const SnapshotState = z.object({
  agent: z.string().nullable(),
  notes: z.string().nullable(),
  phase: z.string().nullable(),
  tasks: z.array(z.object({ id: z.string(), title: z.string(), status: z.enum(TASK_STATUSES) })),
  dependencies: z.array(z.object({ name: z.string(), status: z.string() })),
  variables: AnyObject,
  recent_outputs: z.array(z.string()),
  revision: z.string().nullable(),
});
export type SnapshotState = z.infer<typeof SnapshotState>;

const Stamp = z.object({
  id: z.string(),
  context: z.string(),
  created_at: z.string(),
  tokens: z.int().describe("Of its state as JSON, by o200k"),
});

export const Snapshot = Stamp.extend(SnapshotState.shape).meta({ id: "Snapshot" });
export type Snapshot = z.infer<typeof Snapshot>;

/** For lists: its texts are one short line each. */
export const SnapshotLine = Stamp.extend(SnapshotState.pick({ agent: true, notes: true, phase: true }).shape).meta({
  id: "SnapshotLine",
});
export type SnapshotLine = z.infer<typeof SnapshotLine>;

export const Context = z.object({
  name: z.string(),
  updated_at: z.string(),
  snapshot_count: z.int(),
  instruction_count: z.int(),
});
export type Context = z.infer<typeof Context>;

export const Change = z.object({
  field: z.enum(["phase", "tasks", "variables", "dependencies"]),
  name: z.string().nullable().describe("The task's id, or the variable's or dependency's name"),
  change: z.enum(["added", "removed", "changed"]),
  before: z.unknown(),
  after: z.unknown(),
});
export type Change = z.infer<typeof Change>;

export const SnapshotDiff = z.object({
  from: z.string().nullable().describe("null if there is no earlier snapshot"),
  to: z.string(),
  changes: z.array(Change),
});
export type SnapshotDiff = z.infer<typeof SnapshotDiff>;

export const SUMMARY_LIMITS = { minimal: 500, compact: 1_000, standard: 2_000, full: 4_000 } as const;
export type SummaryLevel = keyof typeof SUMMARY_LIMITS;
export const SUMMARY_LEVELS = Object.keys(SUMMARY_LIMITS) as [SummaryLevel, ...SummaryLevel[]];

export const SnapshotId = Id.describe('A snapshot\'s id, or "latest"');

export const DiffQuery = z.object({ from: SnapshotId.optional(), to: SnapshotId.default("latest") });
export type DiffQuery = z.output<typeof DiffQuery>;

export const SummaryQuery = z.object({
  level: anyCase(SUMMARY_LEVELS).default("compact"),
  snapshot: SnapshotId.default("latest"),
  run: Id.optional().describe("The latest snapshot of this run"),
});
export type SummaryQuery = z.output<typeof SummaryQuery>;

export const Summary = z.object({
  snapshot_id: z.string(),
  level: z.enum(SUMMARY_LEVELS),
  text: z.string(),
  tokens: z.int(),
  limit: z.int(),
  left_out: z.record(z.string(), z.int()).describe("How many of each kind of item did not fit"),
});
export type Summary = z.infer<typeof Summary>;

export const PruneInput = z.strictObject({ keep: optional(integer(0, MAX_INTEGER)).describe("Default 50") });
export const Removed = z.object({ removed: z.array(z.string()) });
export type Removed = z.infer<typeof Removed>;

export const InstructionChange = z.strictObject({
  priority: integer(-MAX_INTEGER, MAX_INTEGER).describe("The highest goes first"),
});
export type InstructionChange = z.output<typeof InstructionChange>;

export const InstructionInput = z.strictObject({
  instruction: z.string().max(20_000).regex(/\S/, "It cannot be blank."),
  priority: optional(integer(-MAX_INTEGER, MAX_INTEGER)).describe("The highest goes first. Default 0."),
  request_id: optional(Id).describe("Makes a retry safe"),
});
export type InstructionInput = z.output<typeof InstructionInput>;

export const Instruction = z
  .object({
    id: z.string(),
    instruction: z.string(),
    priority: z.int(),
    added_by: z.string(),
    created_at: z.string(),
    leased_until: z
      .string()
      .nullable()
      .describe("Someone is at work on it. If they do not finish or renew by then, it waits again."),
  })
  .meta({ id: "Instruction" });
export type Instruction = z.infer<typeof Instruction>;

export const PopInput = z.strictObject({
  request_id: optional(Id).describe("Makes a retry safe, and names the holder of a lease"),
  lease_seconds: optional(integer(1, 86_400)).describe(
    "Keep it in the queue until it is removed, so that a crash does not lose it",
  ),
});
export type PopInput = z.output<typeof PopInput>;

export const Popped = z.object({ item: Instruction.nullable() });
export type Popped = z.infer<typeof Popped>;

export const LeaseInput = z.strictObject({
  request_id: Id,
  lease_seconds: integer(0, 86_400).describe("0 gives it back"),
});
export type LeaseInput = z.output<typeof LeaseInput>;
