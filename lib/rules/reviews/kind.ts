import type { Budgets } from "@/lib/contract/budgets";
import type { GrantTerms } from "@/lib/contract/grants";
import type { Action, DecisionInput, Outcome } from "@/lib/contract/reviews";
import type { JsonObject } from "@/lib/text/json";

/** An approval of a tool call lapses if the agent does not collect it in this time. */
export const YES_LASTS_SECONDS = 3_600;

/** What an answer comes to. The kind's hooks carry out the optional parts, in the decision's transaction. */
export type Resolution = {
  outcome: Outcome;
  message: string;
  endsRun?: "stopped" | "aborted";
  /** It is a question to the agent, and neither a yes nor a no. */
  asks?: true;
  /** The yes also covers calls like this one, on these terms. */
  grant?: GrantTerms;
  /** The arguments with which the call runs instead. */
  edits?: JsonObject;
  /** What the yes adds to the budgets that the run is past, where that is not the default. */
  extend?: Budgets;
};

export type KindRules = {
  actions: readonly Action[];
  /** The outcome when nobody answers. Never `proceed`. */
  unanswered: Exclude<Outcome, "proceed">;
  /** It can be asked again after any outcome `stop`, and not only after an expiry. */
  resumable?: boolean;
  /** Its yes lets the agent start something, so a brake or a stop takes that yes back until the agent has it. */
  startsWork?: boolean;
  /** Its answer is information and no approval, so one person gives it, even the one for whom the run acts. */
  approvesNothing?: boolean;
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
    endsRun: "stopped",
  };
}
