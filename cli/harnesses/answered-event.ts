import type { EventKind } from "@/cli/hook/events";

const USUAL_LOSSES = {
  sessionStart: "a resumed session keeps its old grants",
  prompt: "prompts do not become steps",
  call: "no call is held",
  result: "results are not recorded",
  compaction: "no snapshot is saved before compaction",
  turnEnd: "a turn's work is not reviewed",
  turnFailure: "an API error is noticed only at the next prompt or the session's end",
  sessionEnd: "runs never end",
  permission: "the agent's own permission prompts do not reach the queue",
} satisfies Partial<Record<EventKind, string>>;

/** An event that the hook answers. It has a `loss` only where the usual one for its kind would be wrong. */
export type AnsweredEvent = { kind: keyof typeof USUAL_LOSSES; loss?: string };

/** What is lost if the harness's settings lack the event. */
export const lossWithout = ({ kind, loss }: AnsweredEvent): string => loss ?? USUAL_LOSSES[kind];
