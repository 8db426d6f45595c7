// The ways in which a turn or a session ends other than by the agent finishing its work.

import { hasCode } from "@/sdk/errors";
import { segment } from "@/sdk/transport";
import type { Page, Review, Step } from "@/sdk/types";
import { forgetCalls } from "./call-ids";
import { PASS } from "./events";
import { forgetOldNotes } from "./notes";
import type { Handler, Session } from "./session";
import { evidenceWanted, sendSightings } from "./sightings";
import { forgetTurn } from "./turn-state";

const INTERRUPTED = "[The turn was interrupted.]";
const SEEN_LATE = "The turn was cut short, so its files were looked at later and may hold changes made since.";

const reviewsOf = async ({ run, transport }: Session, query: string) =>
  (await transport.request<Page<Review>>("GET", `/reviews?run=${segment(run.id)}&${query}`)).items;

const isSubAgents = ({ request }: Review) => (request.task_id ?? "root") !== "root";

async function reportUnfinished(session: Session, step: Step, cause?: string): Promise<void> {
  const { harness, origin, run } = session;
  const { apiErrorAtEnd } = await harness.loadTranscripts();
  // Hooks from an earlier `connect` are not told of a failed turn, and then only the transcript has the error.
  const error = cause ?? apiErrorAtEnd(origin.transcriptPath);
  const occasion = { wanted: await evidenceWanted(session), caveat: cause ? undefined : SEEN_LATE };
  const { interpretation, lastWords } = await sendSightings(session, step, occasion);
  await run
    .post({
      step_id: step.step_id,
      attempt: step.attempt,
      actual_output: [error ? `[The turn failed: ${error}]` : INTERRUPTED, lastWords].filter(Boolean).join("\n\n"),
      // `false` would open a card, and no agent is left to wait for it.
      met_commitment: null,
      interpretation: step.attempt === 1 ? interpretation : undefined,
      error,
    })
    .catch((refusal) => {
      // A harness may not wait for the hook of a failed turn, so the session's end may be reporting this turn too.
      if (!hasCode(refusal, "conflict") && !hasCode(refusal, "review_pending")) throw refusal;
    });
}

/** Reports a turn that was interrupted or failed, and withdraws its cards, for which nobody waits any longer. */
export async function closeUnfinishedTurn(session: Session, step: Step | null, error?: string): Promise<void> {
  if (!step || (step.post && step.outcome !== null)) return;
  if (!step.post) await reportUnfinished(session, step, error);
  // A sub-agent may be at work in the background. If it was interrupted too, its own hook has withdrawn its card.
  for (const review of await reviewsOf(session, "status=pending"))
    if (!isSubAgents(review)) await session.run.reviews.withdraw(review.id);
}

/** The run stays open, since a person at the terminal can try again. */
export const failTurn: Handler<"turnFailure"> = async (session, { cause }) => {
  // A sub-agent's failure is a result for the agent that started it, whose turn goes on.
  if (session.origin.subAgent) return PASS;
  await closeUnfinishedTurn(session, await session.run.latestStep(), cause);
  return PASS;
};

/** A session also ends when its harness gives up or is killed, so the last turn says how the session ended. */
async function statusAtEnd(session: Session): Promise<"completed" | "failed" | "aborted"> {
  const step = await session.run.latestStep();
  if (step?.post?.error !== undefined) return "failed";
  if (step && (step.outcome !== "proceed" || String(step.post?.actual_output).startsWith(INTERRUPTED)))
    return "aborted";
  const [waiting] = await reviewsOf(session, "status=pending&limit=1");
  // A hook that is killed withdraws its card, and may have done so a moment ago.
  const [closed] = await reviewsOf(session, "status=closed&limit=1");
  const wasCutShort =
    closed?.status === "withdrawn" && (!step || (isSubAgents(closed) && closed.request.task_scope_id === step.step_id));
  return waiting || wasCutShort ? "aborted" : "completed";
}

export const endSession: Handler<"sessionEnd"> = async (session) => {
  await closeUnfinishedTurn(session, await session.run.latestStep());
  await session.run.end(await statusAtEnd(session));
  forgetTurn(session.origin.sessionId);
  forgetOldNotes();
  forgetCalls(session.origin.sessionId);
  return PASS;
};
