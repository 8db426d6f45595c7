import { z } from "zod";
import { Sightings } from "./evidence";
import { AnyJson, AnyObject, anyCase, Id, list, optional, Timestamp } from "./fields";
import { Failure } from "./recovery";
import { RunDetails } from "./runs";

export const IMPORT_SOURCES = ["step_files", "transcript", "recovery_file"] as const;
export type ImportSource = (typeof IMPORT_SOURCES)[number];

export const ImportedAttempt = z.strictObject({
  step_id: Id,
  pre: optional(AnyObject),
  post: optional(AnyObject),
  reconcile: optional(AnyObject),
  supervise: optional(AnyObject),
  sightings: optional(z.strictObject(Sightings.shape)),
});
export type ImportedAttempt = z.output<typeof ImportedAttempt>;

export const ImportedCall = z.strictObject({
  call_id: Id,
  step_id: optional(Id),
  tool: z.string().min(1).max(256),
  args: AnyJson,
  success: optional(z.boolean()).describe("Absent when the recording holds no result"),
  output: optional(z.string()),
  source_agent: optional(z.string().max(256)),
  cwd: optional(z.string().max(4_096)),
  timestamp: optional(Timestamp),
});
export type ImportedCall = z.output<typeof ImportedCall>;

export const MAX_IMPORT_ITEMS = 500;
const batch = <Item extends z.ZodType>(item: Item) =>
  list(item).refine((items) => items.length <= MAX_IMPORT_ITEMS, `At most ${MAX_IMPORT_ITEMS} in a batch.`);

export const ImportInput = z.strictObject({
  source: anyCase(IMPORT_SOURCES),
  run: z.strictObject({ id: Id, ...RunDetails.shape }),
  attempts: batch(ImportedAttempt),
  calls: batch(ImportedCall),
  failures: batch(z.strictObject({ task_id: Id, failure: Failure })),
});
export type ImportInput = z.output<typeof ImportInput>;

export const ImportResult = z.object({
  run_id: z.string(),
  url: z.string(),
  attempts_added: z.int(),
  attempts_extended: z.int(),
  calls_added: z.int(),
  failures_added: z.int(),
  copied_from: z
    .string()
    .optional()
    .describe("Another session's run, which already holds part of this batch. If it holds all, it is also `run_id`."),
});
export type ImportResult = z.infer<typeof ImportResult>;
