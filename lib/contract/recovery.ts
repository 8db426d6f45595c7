import { z } from "zod";
import { list, optional } from "./fields";
import { HandedMessage } from "./messages";
import { STOP_REASONS } from "./reviews";

const Text = optional(z.string());
const Flag = optional(z.boolean());

export const Failure = z
  .object({
    class: Text,
    tool: z.string(),
    args: z.unknown().optional(),
    args_summary: Text,
    subject: Text,
    err_summary: Text,
    output_excerpt: Text,
    source_agent: Text,
    task_id: Text,
    task_scope_id: Text,
    read_only: Flag,
    verification: Flag,
    mutates: Flag,
    repeat_count: optional(z.int()),
    created_at: Text,
    fingerprint: Text,
    safe_retry_left: optional(z.int()),
    diagnosis_notes: list(z.string()),
  })
  .meta({ id: "Failure" });
export type Failure = z.output<typeof Failure>;

const Phase = z.enum(["idle", "diagnosing", "awaiting_decision"]);
const StopReason = z.enum(STOP_REASONS).nullable();

export const Episode = z
  .object({
    id: z.string(),
    generation: z.int(),
    phase: Phase,
    failures: z.int(),
    stopped: z.boolean(),
    stop_reason: StopReason,
  })
  .meta({ id: "Episode" });
export type Episode = z.infer<typeof Episode>;

export const Observed = z.object({
  episode: Episode,
  guidance: z.string().nullable(),
  messages: z.array(HandedMessage).optional().describe("The supervisors' messages that `guidance` holds"),
  usage_due: z.literal(true).optional().describe("A budget depends on the step's usage, so send that now"),
});
export type Observed = z.infer<typeof Observed>;

const TaskView = z.object({
  phase: Phase,
  failure: Failure.nullable(),
  last_failure: Failure.nullable(),
  pending: z.object({ call_id: z.string(), tool: z.string(), summary: z.string() }).nullable(),
  approval_id: z.string().nullable(),
  consecutive_fails: z.int(),
  review_blocks: z.int(),
  tail_injected: z.boolean(),
  episode_id: z.string(),
  episode_stopped: z.boolean(),
  stop_reason: StopReason,
});

export const RecoveryView = z.object({ tasks: z.record(z.string(), TaskView) });
export type RecoveryView = z.infer<typeof RecoveryView>;

export const PersistedRecovery = z.object({
  tasks: z
    .record(
      z.string(),
      z.object({ phase: z.literal("idle"), last_failure: Failure.partial({ diagnosis_notes: true }) }),
    )
    .optional(),
});
export type PersistedRecovery = z.infer<typeof PersistedRecovery>;

export const COUNTERS = [
  "failure_events",
  "rule_continues",
  "reviewer_continues",
  "reviewer_errors",
  "reviewer_calls",
  "reviewer_latency_ms",
  "human_prompts",
  "repeat_prompts",
  "human_continues",
  "human_revises",
  "grants_made",
  "grant_uses",
  "operation_stops",
  ...STOP_REASONS.map((reason) => `episode_stops_${reason}` as const),
  "mode_resets",
  "episode_rotations",
  "stale_observations",
] as const;
export type Counter = (typeof COUNTERS)[number];

export const Counters = z.record(z.enum(COUNTERS), z.int());
export type Counters = z.infer<typeof Counters>;

/** Why a new episode starts. */
export const EPISODE_CAUSES = ["user_message", "restore", "mode_change", "revise", "continued", "pilot"] as const;
export type EpisodeCause = (typeof EPISODE_CAUSES)[number];
