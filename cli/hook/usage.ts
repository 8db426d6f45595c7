import type { ModelUsage } from "@/lib/contract/evidence";
import { segment } from "@/sdk/transport";
import type { Session } from "./session";
import { loadTurn, type TurnState } from "./turn-state";

const COUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"] as const;

/** A transcript's turn spans all of a step's attempts, and each attempt must report only its own share. */
export function shareOfAttempt(state: TurnState | undefined, attempt: number, totals: ModelUsage[]) {
  if (!state) return attempt === 1 ? totals : undefined;
  const earlier = Object.entries(state.spent).findLast(([number]) => Number(number) < attempt)?.[1] ?? [];
  return totals.map((total) => {
    const before = earlier.find(({ model }) => model === total.model);
    const own = { ...total };
    for (const count of COUNTS) own[count] = Math.max(0, total[count] - (before?.[count] ?? 0));
    return own;
  });
}

/** Sends what the turn and its sub-agents have spent so far. These are totals, which the end of the turn replaces. */
export async function sendUsage({ harness, origin, run, transport }: Session): Promise<void> {
  const [step, { readTurn }] = await Promise.all([run.latestStep(), harness.loadTranscripts()]);
  if (!step) return;
  const state = loadTurn(origin.sessionId, step.step_id);
  const turn = readTurn(origin.transcriptPath, { prompt: step.pre?.instruction ?? "", since: state?.startedAt });
  const usage = turn.sightings.usage && shareOfAttempt(state, step.attempt, turn.sightings.usage);
  if (!usage?.length) return;
  await transport.request("PUT", `/runs/${segment(run.id)}/steps/${segment(step.step_id)}/sightings`, {
    body: { attempt: step.attempt, usage },
  });
}
