// What a hook keeps for the time when the server is away, and what it reports afterwards.
// The kept schemas are strict, so that a hook denies every call under terms that it does not understand in full.

import { z } from "zod";
import { ObservationInput, ProposalInput } from "./calls";
import { integer, MAX_INTEGER, optional } from "./fields";
import { MODES } from "./modes";
import { Rule } from "./policy";
import { STOP_REASONS } from "./reviews";
import { Checkout } from "./runs";

export const OfflineTerms = z.strictObject({
  rules: z.array(Rule).describe("Without their notes, approvers and the amounts of their limits"),
  least_mode: z.enum(MODES),
  has_budgets: z.boolean(),
  has_model: z.boolean(),
  braked: z.boolean().describe("Whether the emergency brake is on for the project or the key"),
  key_name: z.string().describe("The agent's name in a run that gives none"),
  holdpoint: z.strictObject({ url: z.string(), dataFolder: z.string().optional() }),
});
export type OfflineTerms = z.output<typeof OfflineTerms>;

export const OfflinePolicy = z.object({
  policy: z
    .object({ stamp: z.string(), terms: z.custom<OfflineTerms>().meta({ type: "object" }) })
    .nullable()
    .describe("null unless the project's `offline` is `routine`"),
});
export type OfflinePolicy = z.infer<typeof OfflinePolicy>;

const TaskStanding = z.strictObject({
  id: z.string(),
  failures: z.int(),
  failed_checks: z.int(),
  operation_failures: z.record(z.string(), z.int()),
  last_failed: z.string().optional().describe("The fingerprint of the failure that it is recovering from"),
  stop: z.enum(STOP_REASONS).optional(),
});
export type TaskStanding = z.infer<typeof TaskStanding>;

/** What the routing of a run's next call depends on, besides the policy. */
export const RunStanding = z.strictObject({
  status: z.enum(["running", "paused", "stopped", "ended"]),
  mode: z.enum(MODES),
  agent: z.string(),
  workspace: z.string().optional(),
  checkout: Checkout.optional(),
  contested: z.array(z.string()).describe("Fingerprints of calls that a person refused or asked about, or that wait"),
  reads_only: z.boolean().describe("A recovery card waits, or the run has too many tasks to list"),
  tasks: z.array(TaskStanding).describe("Those with failures"),
});
export type RunStanding = z.output<typeof RunStanding>;

const OfflineNews = z
  .object({
    stamp: z.string().describe("Changes whenever the reply of `GET /offline-policy` does"),
    run: z.custom<RunStanding>().meta({ type: "object" }),
  })
  .meta({ id: "OfflineNews" });
export type OfflineNews = z.infer<typeof OfflineNews>;

/** For the reply to a write from which a hook learns how its run stands. */
export const WithOfflineNews = z.object({
  offline: OfflineNews.optional().describe("Only for a key, and only while the project's `offline` is `routine`"),
});
export type WithOfflineNews = z.infer<typeof WithOfflineNews>;

export const PassedCall = ProposalInput.pick({
  call_id: true,
  tool: true,
  args: true,
  cwd: true,
  task_id: true,
  task_scope_id: true,
  step_id: true,
  source_agent: true,
  workspace: true,
  checkout: true,
  absent_files: true,
}).extend({
  agent: optional(z.string().max(256)).describe("The agent's name, if the run has none yet"),
  seconds_ago: integer(0, MAX_INTEGER).describe("When the hook passed it"),
});
export type PassedCall = z.output<typeof PassedCall>;

export const OfflineReport = z
  .strictObject({ call: optional(PassedCall), result: optional(ObservationInput) })
  .refine(({ call, result }) => call || result, "Give a call, a result or both.");
export type OfflineReport = z.output<typeof OfflineReport>;
