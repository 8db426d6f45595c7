import type { Insights } from "@/lib/contract/insights";
import { COUNTERS, type Counter } from "@/lib/contract/recovery";
import { CountRows } from "./bars";
import { allOf, type Counted, withResult } from "./figure";

const LABELS: Record<Counter, string> = {
  failure_events: "Failures",
  rule_continues: "Calls allowed after a failure",
  reviewer_calls: "Calls that the model judged",
  reviewer_continues: "Calls that the model allowed",
  reviewer_errors: "Errors of the model",
  reviewer_latency_ms: "The model's mean time, in ms",
  human_prompts: "Cards opened for people",
  repeat_prompts: "Repeated cards within one episode",
  human_continues: "Calls that people allowed",
  human_revises: "Calls that people sent back",
  grants_made: "Grants made",
  grant_uses: "Uses of grants",
  operation_stops: "Calls denied after three failures",
  episode_stops_episode_failures: "Episodes stopped by six failures",
  episode_stops_check_loop: "Episodes stopped by failing checks",
  episode_stops_review_rejects: "Episodes stopped by the model",
  episode_stops_stopped_op_retries: "Episodes stopped for repeating a denied call",
  mode_resets: "Episodes ended by a change of mode",
  episode_rotations: "New episodes",
  stale_observations: "Results that arrived after their episode",
};

/** A counter counts events and outlives their reviews, so its own number never stands for a list. */
function reviewsRelatedTo(name: Counter, { call_reviews, by_reason }: Insights): Counted | undefined {
  const calls = { tally: call_reviews, of: { about: "calls" } };
  if (name === "reviewer_continues") return withResult(calls, "by_model");
  if (name === "human_continues") return withResult(calls, "approved");
  if (name === "human_revises") return withResult(calls, "refused");
  const stops = by_reason.find(({ reason }) => name === `episode_stops_${reason}`);
  return stops && allOf({ tally: stops.tally, of: { reason: stops.reason } });
}

export function RecoveryCounters({ insights }: { insights: Insights }) {
  const { counters } = insights;
  const shown = {
    ...counters,
    reviewer_latency_ms: Math.round(counters.reviewer_latency_ms / (counters.reviewer_calls || 1)),
  };
  const rows = COUNTERS.filter((name) => shown[name] > 0 || name === "failure_events").map((name) => ({
    label: LABELS[name],
    count: shown[name],
    related: reviewsRelatedTo(name, insights),
  }));
  return <CountRows rows={rows} />;
}
