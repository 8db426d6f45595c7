import type { Counter, EpisodeCause, Failure } from "@/lib/contract/recovery";
import type { StopReason } from "@/lib/contract/reviews";

export const LIMITS = {
  operation_failures: 3,
  episode_failures: 6,
  check_loop: 12,
  review_rejects: 3,
  stopped_op_retries: 3,
};

/** One task's share of the episode. */
export type TaskState = {
  generation: number;
  /** The newest failure. Once its episode is over it is only evidence, and `active` is false. */
  failure?: Failure;
  failedCallId?: string;
  active: boolean;
  guided: boolean;
  /** By fingerprint, since the last progress. */
  operationFailures: Record<string, number>;
  failures: number;
  failedChecks: number;
  rejects: number;
  stoppedProposals: number;
  prompts: number;
  stop?: StopReason;
};

export type RecoveryState = {
  /** The highest so far. A person's answer starts a new episode for one task; anything else, for all. */
  generation: number;
  /** That of a task which has not been seen yet. */
  baseGeneration: number;
  tasks: [id: string, task: TaskState][];
  /** Each operation that a person refused, by fingerprint, with the review of the latest refusal. */
  refusals: Record<string, string>;
};

/** Something for the caller to count or record. */
export type Happening =
  | { type: "count"; counter: Counter }
  | { type: "stopped"; taskId: string; reason: StopReason }
  | { type: "rotated"; taskId?: string; cause: EpisodeCause; generation: number };

const MAX_IDLE_TASKS = 100;

export const initialRecovery = (): RecoveryState => ({ generation: 1, baseGeneration: 1, tasks: [], refusals: {} });

const freshTask = (generation: number): TaskState => ({
  generation,
  active: false,
  guided: false,
  operationFailures: {},
  failures: 0,
  failedChecks: 0,
  rejects: 0,
  stoppedProposals: 0,
  prompts: 0,
});

/** A run's episodes. It works on its own copy of the state, and lists what happened for the caller to store. */
export class Recovery {
  readonly state: RecoveryState;
  readonly happenings: Happening[] = [];

  constructor(stored: RecoveryState = initialRecovery()) {
    const tasks = stored.tasks.map(([id, task]): [string, TaskState] => [
      id,
      { ...task, operationFailures: { ...task.operationFailures } },
    ]);
    this.state = { ...stored, tasks, refusals: { ...stored.refusals } };
  }

  task(id: string): TaskState {
    const { tasks, baseGeneration } = this.state;
    const known = tasks.find(([name]) => name === id)?.[1];
    if (known) return known;
    // Each sub-agent is a task, and one with nothing to its name need not be remembered.
    const blank = tasks.findIndex(
      ([, task]) => !task.failure && !task.failedChecks && !task.stop && task.generation === baseGeneration,
    );
    if (tasks.length >= MAX_IDLE_TASKS && blank !== -1) tasks.splice(blank, 1);
    const task = freshTask(baseGeneration);
    tasks.push([id, task]);
    return task;
  }

  count(counter: Counter): void {
    this.happenings.push({ type: "count", counter });
  }

  stop(taskId: string, reason: StopReason): void {
    const task = this.task(taskId);
    if (task.stop) return;
    task.stop = reason;
    this.count(`episode_stops_${reason}`);
    this.happenings.push({ type: "stopped", taskId, reason });
  }

  /** Starts a new episode for one task, or for all. */
  rotate(cause: EpisodeCause, taskId?: string): void {
    const generation = ++this.state.generation;
    if (taskId === undefined) this.state.baseGeneration = generation;
    else this.task(taskId);
    for (const entry of this.state.tasks) {
      const [id, { failure, failedCallId }] = entry;
      if (taskId === undefined || id === taskId) entry[1] = { ...freshTask(generation), failure, failedCallId };
    }
    this.count("episode_rotations");
    if (cause === "mode_change") this.count("mode_resets");
    this.happenings.push({ type: "rotated", taskId, cause, generation });
  }

  /** The recovery reviewer turned a proposal down. */
  reject(taskId: string): void {
    if (++this.task(taskId).rejects >= LIMITS.review_rejects) this.stop(taskId, "review_rejects");
  }
}

export const isOperationStopped = (task: TaskState, fingerprint: string) =>
  (task.operationFailures[fingerprint] ?? 0) >= LIMITS.operation_failures;
