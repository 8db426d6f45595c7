import { oneLine } from "@/lib/text/plain";
import { segment } from "@/sdk/transport";
import type { RunInfo, Step } from "@/sdk/types";
import { afterCompaction } from "./compaction";
import { closeUnfinishedTurn } from "./endings";
import { fit, type Handler, type HookEvent, type Session, specific } from "./events";
import { wordsOfTurn } from "./turn-words";

export { beforeCompaction } from "./compaction";
export { endSession, failTurn } from "./endings";

function describeRun({ transport, run, workspace }: Session, goal?: string) {
  const body = { agent: "Claude Code", workspace, goal };
  return transport.request<RunInfo & { goal: string | null }>("PUT", `/runs/${segment(run.id)}`, { body });
}

const STOPPED = "A supervisor stopped this session in Holdpoint. No tool will run until a person reopens it";

export const startSession: Handler = async (session) => {
  const { event, run } = session;
  // Compaction is the same process with a shorter memory, so its grants and counts stand.
  if (event.source === "compact") return afterCompaction(session);
  const { status, url } = await describeRun(session);
  if (event.source === "resume") {
    await closeUnfinishedTurn(session, await run.latestStep());
    await run.newEpisode("restore");
  }
  return { systemMessage: status === "stopped" ? `${STOPPED}: ${url}` : `Holdpoint supervises this session: ${url}` };
};

function report({ event, run, timeout_seconds }: Session, step: Step): Promise<Step> {
  const { first, last } = wordsOfTurn(event.transcript_path, step.pre?.instruction ?? "");
  return run.post({
    step_id: step.step_id,
    attempt: step.attempt,
    actual_output: event.last_assistant_message ?? last ?? "",
    met_commitment: null,
    // The turn's first words came before any correction.
    interpretation: step.attempt === 1 ? first : undefined,
    timeout_seconds,
  });
}

/** What Claude Code itself said, if this prompt is not a person's. */
function noticeIn({ prompt = "", source = "" }: HookEvent): string | undefined {
  if (prompt.trimStart().startsWith("<task-notification>"))
    return /<summary>([^<]*)/.exec(prompt)?.[1] ?? "A background task ended";
  return /^system$|_wakeup$|_event$/.test(source) ? prompt : undefined;
}

export const startTurn: Handler = async (session) => {
  const { event, run } = session;
  const { prompt = "", prompt_id: step_id = `prompt-${crypto.randomUUID()}` } = event;
  const { status, goal, url } = await describeRun(session);
  if (status === "stopped")
    return {
      systemMessage: `${STOPPED}: ${url}`,
      ...specific("UserPromptSubmit", { additionalContext: `${STOPPED}.` }),
    };
  if (goal === null) await describeRun(session, oneLine(prompt, 2_000));

  const notice = noticeIn(event);
  const latest = await run.latestStep();
  // What arrives while the agent is at work comes under that turn's id.
  const joinsTurn = latest && !latest.post && (event.prompt_id ? latest.step_id === step_id : notice !== undefined);
  if (!joinsTurn) await closeUnfinishedTurn(session, latest);
  // Only a person's word clears the counts of failures, or an agent could clear them with a background task.
  if (notice === undefined) await run.newEpisode("user_message");
  if (joinsTurn) return undefined;
  const attempt = ((await run.getStep(step_id))?.attempt ?? 0) + 1;
  await run.pre({ step_id, attempt, instruction: notice ?? prompt, interpretation: null });
  return undefined;
};

export const stopTurn: Handler = async (session) => {
  const { run, onWaiting } = session;
  const latest = await run.latestStep();
  if (!latest || (latest.post && latest.outcome !== null)) return undefined;
  const step = latest.post ? latest : await report(session, latest);
  if (!step.review) return undefined;

  const { outcome, message, status, decision } = await run.reviews.wait(step.review, { onWaiting });
  if (outcome === "proceed") return decision?.note ? { systemMessage: fit(`Holdpoint: ${message}`) } : undefined;
  if (outcome === "stop" || status !== "decided") return { continue: false, stopReason: fit(`Holdpoint: ${message}`) };
  const instruction = step.pre?.instruction ?? "";
  await run.pre({ step_id: step.step_id, attempt: step.attempt + 1, instruction, interpretation: null });
  await run.newEpisode("user_message");
  return { decision: "block", reason: fit(`Your work was not accepted. Keep working, and do this: ${message}`) };
};
