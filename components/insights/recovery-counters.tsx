import type { Filters } from "@/lib/client/queue-filter";
import { COUNTERS, type Counter, type Counters } from "@/lib/contract/recovery";
import { CountRows } from "./bars";
import { ALL_GRANTS } from "./figure";

const CALLS = { about: "calls" };

/** Each counter's label, and the reviews behind it where there are any. */
const MEANING: Record<Counter, [label: string, of?: Filters]> = {
  failure_events: ["Failures"],
  rule_continues: ["Calls let on after a failure"],
  reviewer_calls: ["Calls put to the model"],
  reviewer_continues: ["Calls that the model let on", { ...CALLS, result: "by_model" }],
  reviewer_errors: ["Errors of the model"],
  reviewer_latency_ms: ["The model's mean time, in ms"],
  human_prompts: ["Cards put to people", CALLS],
  repeat_prompts: ["Further cards in one episode"],
  human_continues: ["Calls that people let on", { ...CALLS, result: "approved" }],
  human_revises: ["Calls that people sent back", { ...CALLS, result: "refused" }],
  grants_made: ["Grants made", { about: "grants" }],
  grant_uses: ["Uses of grants", ALL_GRANTS],
  operation_stops: ["Calls barred after three failures"],
  episode_stops_episode_failures: ["Episodes stopped by six failures", { reason: "episode_failures" }],
  episode_stops_check_loop: ["Episodes stopped by failing checks", { reason: "check_loop" }],
  episode_stops_review_rejects: ["Episodes stopped by the model", { reason: "review_rejects" }],
  episode_stops_stopped_op_retries: ["Episodes stopped for insisting", { reason: "stopped_op_retries" }],
  mode_resets: ["Episodes ended by a change of mode"],
  episode_rotations: ["Episodes started afresh"],
  stale_observations: ["Results that came too late to count"],
};

export function RecoveryCounters({ counters }: { counters: Counters }) {
  const shown = {
    ...counters,
    reviewer_latency_ms: Math.round(counters.reviewer_latency_ms / (counters.reviewer_calls || 1)),
  };
  const rows = COUNTERS.filter((name) => shown[name] > 0 || name === "failure_events").map((name) => ({
    label: MEANING[name][0],
    count: shown[name],
    of: MEANING[name][1],
  }));
  return <CountRows rows={rows} />;
}
