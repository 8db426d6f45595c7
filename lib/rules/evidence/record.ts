import type { CallClass } from "@/lib/contract/calls";
import type { Sightings } from "@/lib/contract/evidence";
import { MAX_WORKTREES } from "@/lib/contract/limits";

/** A tool call as evidence reads it, whether it was live, imported or replayed. */
export type RecordedCall = {
  id: string;
  tool: string;
  /** Those with which it ran, which are a supervisor's after an edit. */
  args: unknown;
  /** The call in one line. */
  summary: string;
  class: CallClass;
  cwd?: string;
  /** The further folders that belonged to the workspace when it was made. */
  checkouts?: string[];
  /** The caller's hint that this call is a check. */
  verification?: boolean;
  /** Null if it has no result: it waits, was refused, or is still running. */
  success: boolean | null;
  /** It was blocked, rejected or cancelled. */
  interrupted: boolean;
  /** Text, or whatever JSON the tool returned. Absent if none was sent, and for most calls that only read. */
  output?: unknown;
  error?: string;
  /** Its arguments or its output were too large to load, or were erased. */
  cut?: boolean;
  /** Equal for two calls with the same tool, arguments and result. */
  sameness: string;
  /** A person's name, or words such as "A rule". Null if nothing allowed it. */
  allowedBy: string | null;
  /** It was proposed, was not allowed, and ran all the same. */
  unpermitted: boolean;
};

/** All that is on record of a step, from which its evidence is worked out. */
export type StepRecord = Omit<Sightings, "usage"> & {
  workspace?: string;
  /** Oldest first. After a step was sent back, these are the calls of both attempts. */
  calls: RecordedCall[];
  /** The agent's final report. Absent while the step is under way. */
  report?: string;
};

/** Every checkout that any of the calls had. */
export const checkoutsIn = (calls: readonly RecordedCall[]) =>
  [...new Set(calls.flatMap(({ checkouts = [] }) => checkouts))].slice(0, 2 * MAX_WORKTREES);
