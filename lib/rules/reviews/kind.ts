import type { Action, DecisionInput, Outcome } from "@/lib/contract/reviews";
import type { JsonObject } from "@/lib/text/json";

/** What a decision does besides answering. The review core carries these out in the decision's transaction. */
export type Effect = { type: "end_run"; status: "stopped" | "aborted" } | CallAnswer;

export type CallAnswer = { type: "answer_call"; allowed: boolean; grant?: boolean; edits?: JsonObject };

/** A yes to a tool call that is not collected in this time is no longer one. */
export const YES_LASTS_SECONDS = 3_600;

export type Resolution = { outcome: Outcome; message: string; effects?: Effect[] };

export type KindRules = {
  actions: readonly Action[];
  /** The outcome when nobody answers. Never `proceed`. */
  unanswered: Exclude<Outcome, "proceed">;
  /** It can be asked again after any outcome `stop`, and not only after an expiry. */
  resumable?: boolean;
  /** Its yes lets the agent start something, so a brake or a stop takes that yes back until the agent has it. */
  startsWork?: boolean;
  /** What an edit replaces, and the plain yes that an edit which changes nothing comes to. */
  editing?: { original(request: JsonObject): unknown; unchanged: Action };
  /** Called only with an action that the review offers. Throws a Problem when the answer is incomplete. */
  resolve(decision: DecisionInput, request: JsonObject): Resolution;
};

export function withNote(message: string, note: string | undefined): string {
  return note ? `${message} The supervisor's note: ${note}` : message;
}

export function stopRun(note: string | undefined): Resolution {
  return {
    outcome: "stop",
    message: withNote("A supervisor stopped this run. Do no more work; summarise where things stand.", note),
    effects: [{ type: "end_run", status: "stopped" }],
  };
}

/** Adds what an answer means for the call that it is about. Stopping the run refuses the call too. */
export function aboutCall(resolution: Resolution, more: Partial<CallAnswer> = {}): Resolution {
  const answer: CallAnswer = { type: "answer_call", allowed: resolution.outcome === "proceed", ...more };
  return { ...resolution, effects: [answer, ...(resolution.effects ?? [])] };
}
