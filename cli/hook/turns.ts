import { COMMITMENT_REQUEST } from "@/lib/rules/evidence/commitment-request";
import { head } from "@/lib/text/plain";
import { correctionOf } from "@/lib/wording/correction";
import { segment } from "@/sdk/transport";
import type { RunInfo, Step } from "@/sdk/types";
import { withCheckout } from "./checkout";
import { afterCompaction } from "./compaction";
import { closeUnfinishedTurn } from "./endings";
import { type Events, PASS } from "./events";
import { startInMode } from "./mode";
import type { Handler, Session } from "./session";
import { evidenceWanted, noteStartOfTurn, sendSightings } from "./sightings";

export { beforeCompaction } from "./compaction";
export { endSession, failTurn } from "./endings";

async function describeRun(session: Session, goal?: string) {
  const { harness, transport, run, workspace } = session;
  await startInMode(session);
  return withCheckout(session, (checkout) => {
    const body = { agent: harness.label, workspace, checkout, goal };
    return transport.request<RunInfo & { goal: string | null }>("PUT", `/runs/${segment(run.id)}`, { body });
  });
}

const STOPPED = "A supervisor stopped this session in Holdpoint. No tool will run until a person reopens it";

export const startSession: Handler<"sessionStart"> = async (session, { after }) => {
  const { run } = session;
  // Compaction does not restart the agent, so its grants and its counts of failures stay.
  if (after === "compaction") return afterCompaction(session);
  const { status, url } = await describeRun(session);
  if (after === "resume") {
    await closeUnfinishedTurn(session, await run.latestStep());
    await run.newEpisode("restore");
  }
  return {
    kind: "tell",
    person: status === "stopped" ? `${STOPPED}: ${url}` : `Holdpoint supervises this session: ${url}`,
  };
};

async function report(session: Session, step: Step, ending: Events["turnEnd"]): Promise<Step> {
  const { run, timeout_seconds } = session;
  const occasion = { wanted: await evidenceWanted(session), spent: ending.usage };
  const { interpretation, lastWords } = await sendSightings(session, step, occasion);
  return run.post({
    step_id: step.step_id,
    attempt: step.attempt,
    actual_output: ending.lastMessage ?? lastWords ?? ending.allMessages ?? "",
    met_commitment: null,
    // What the agent understood, it said before any correction.
    interpretation: step.attempt === 1 ? interpretation : undefined,
    timeout_seconds,
  });
}

/** Puts the messages that a new step brought before what the agent is told anyway. */
function withMessages({ run }: Session, step: Step, words: string | undefined) {
  run.inbox.keep(step.messages);
  const { text, confirm } = run.inbox.take({ guidance: words });
  return { text, onPrinted: confirm };
}

export const startTurn: Handler<"prompt"> = async (session, { text, notice }) => {
  const { origin, run } = session;
  const step_id = origin.turnId ?? `prompt-${crypto.randomUUID()}`;
  const { status, goal, url } = await describeRun(session);
  if (status === "stopped") return { kind: "tell", person: `${STOPPED}: ${url}`, agent: `${STOPPED}.` };
  if (goal === null) await describeRun(session, head(text.trim(), 2_000));

  const latest = await run.latestStep();
  // What arrives while the agent is at work comes under that turn's id.
  const joinsTurn = latest && !latest.post && (origin.turnId ? latest.step_id === step_id : notice !== undefined);
  if (!joinsTurn) await closeUnfinishedTurn(session, latest);
  // Only a person's prompt clears the counts of failures. Otherwise an agent could clear them with a background task.
  if (notice === undefined) await run.newEpisode("user_message");
  const request = session.commitment && notice === undefined ? COMMITMENT_REQUEST : undefined;
  if (joinsTurn) return request ? { kind: "tell", agent: request } : PASS;
  const attempt = ((await run.getStep(step_id))?.attempt ?? 0) + 1;
  const step = await run.pre({ step_id, attempt, instruction: notice ?? text, interpretation: null });
  await noteStartOfTurn(session, step_id);
  const { text: agent, onPrinted } = withMessages(session, step, request);
  return agent ? { kind: "tell", agent, onPrinted } : PASS;
};

export const stopTurn: Handler<"turnEnd"> = async (session, ending) => {
  const { run, onWaiting } = session;
  const latest = await run.latestStep();
  if (!latest || (latest.post && latest.outcome !== null)) return PASS;
  const step = latest.post ? latest : await report(session, latest, ending);
  if (!step.review) return PASS;

  const { outcome, message, status, decision } = await run.reviews.wait(step.review, { onWaiting });
  if (outcome === "proceed") return decision?.note ? { kind: "tell", person: `Holdpoint: ${message}` } : PASS;
  if (outcome === "stop" || status !== "decided") return { kind: "halt", reason: `Holdpoint: ${message}` };
  const instruction = step.pre?.instruction ?? "";
  const next = await run.pre({ step_id: step.step_id, attempt: step.attempt + 1, instruction, interpretation: null });
  await run.newEpisode("user_message");
  const { text, onPrinted } = withMessages(session, next, correctionOf(message ?? ""));
  return { kind: "keepWorking", reason: text, onPrinted };
};
