// What a harness tells the hook, and what the hook answers, in terms that belong to no harness.

import type { ModelUsage } from "@/lib/contract/evidence";

/** What every event says of where it comes from. */
export type Origin = {
  sessionId: string;
  cwd?: string;
  /** The project's folder, for when the harness's environment does not name it. */
  workspace?: string;
  transcriptPath?: string;
  turnId?: string;
  /** Set when a sub-agent is the one at work. */
  subAgent?: { id: string; type?: string };
};

/** The tool's name and arguments are the ones that the risk rules read. */
export type ToolCall = { tool: string; args: unknown };

type IntendedCall = ToolCall & { rationale?: string };

export type Events = {
  sessionStart: { after?: "resume" | "compaction" };
  /** `notice` is what the harness itself said, if the prompt is not a person's. */
  prompt: { text: string; notice?: string };
  /** `plan` is set when the call asks to start on a plan. */
  call: IntendedCall & { callId: string; plan?: string; leavesSandbox: boolean };
  questions: { callId: string; questions: { text: string; multiple: boolean; options: string[] }[] };
  /** The harness is about to show its own permission prompt. */
  permission: IntendedCall;
  result: { callId: string; call?: ToolCall; cancelled: boolean } & (
    | { success: true; output: unknown }
    | { success: false; output: string }
  );
  compaction: object;
  /**
   * `allMessages` is the turn's messages run together. It serves only if the transcript does not give the last one.
   * `usage` is this attempt's, from a harness whose transcript has none.
   */
  turnEnd: { lastMessage?: string; allMessages?: string; usage?: ModelUsage[] };
  turnFailure: { cause: string };
  sessionEnd: object;
};

export type EventKind = keyof Events;

type IdOptional<Event> = Event extends unknown ? Omit<Event, "callId"> & { callId?: string } : never;

/** The events as an adapter gives them. If its harness sends no call ids, it leaves them out and gives a result's `call`. */
export type Decoded = { [Kind in EventKind]: Kind extends "call" | "result" ? IdOptional<Events[Kind]> : Events[Kind] };

export type Answer =
  /** Holdpoint has no objection, and leaves a call to the harness's own permission rules. */
  | { kind: "pass" }
  | { kind: "allow"; reason: string; args: unknown; edited: boolean; remark: string | null }
  | { kind: "deny"; reason: string }
  /** For each question, the options that were chosen or the text that was typed. */
  | { kind: "answers"; answers: string[][]; note?: string | null }
  /** `onPrinted` runs once the harness has the answer. */
  | { kind: "tell"; person?: string; agent?: string; onPrinted?(): Promise<void> }
  /** At the end of a turn: the agent must halt, or must work on. */
  | { kind: "halt" | "keepWorking"; reason: string; onPrinted?(): Promise<void> };

export const PASS: Answer = { kind: "pass" };

export const couldNotRecord = (cause: string): Answer => ({
  kind: "tell",
  person: `Holdpoint could not record this. ${cause}`,
});
