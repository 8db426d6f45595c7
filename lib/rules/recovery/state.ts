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
  /** The number of the newest episode. A person's answer starts one for a single task, and any other cause starts one for all. */
  generation: number;
  /** The latest episode that began for all tasks. A task catches up with it when it is next looked at. */
  baseGeneration: number;
  tasks: [id: string, task: TaskState][];
  /** Set where `tasks` leaves out every task but this one. */
  onlyTask?: string;
  /** Each operation that a person refused, by fingerprint, with the review of the latest refusal. */
  refusals: Record<string, string>;
  /** Each operation about which a person has asked the agent and not yet decided, with the review of the question. */
  questions: Record<string, string>;
};

/** Something for the caller to count or record. */
export type Happening =
  | { type: "count"; counter: Counter }
  | { type: "stopped"; taskId: string; reason: StopReason }
  | { type: "rotated"; taskId?: string; cause: EpisodeCause; generation: number };

export const initialRecovery = (): RecoveryState => ({
  generation: 1,
  baseGeneration: 1,
  tasks: [],
  refusals: {},
  questions: {},
});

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

/** The task in a new episode, with its last failure kept as evidence. */
const restarted = ({ failure, failedCallId }: TaskState, generation: number): TaskState => ({
  ...freshTask(generation),
  failure,
  failedCallId,
});

/** A run's episodes. It works on its own copy of the state, and lists what happened for the caller to store. */
export class Recovery {
  readonly happenings: Happening[] = [];
  readonly refusals: RecoveryState["refusals"];
  readonly questions: RecoveryState["questions"];
  readonly #run: Omit<RecoveryState, "tasks" | "refusals" | "questions">;
  readonly #tasks: Map<string, TaskState>;

  constructor({ tasks, refusals, questions, ...run }: RecoveryState = initialRecovery()) {
    this.#run = run;
    this.refusals = { ...refusals };
    this.questions = { ...questions };
    this.#tasks = new Map(
      tasks.map(([id, task]) => [id, { ...task, operationFailures: { ...task.operationFailures } }]),
    );
  }

  get state(): RecoveryState {
    const { refusals, questions } = this;
    return { ...this.#run, refusals, questions, tasks: [...this.#tasks.keys()].map((id) => [id, this.task(id)]) };
  }

  task(id: string): TaskState {
    const { baseGeneration, onlyTask = id } = this.#run;
    if (id !== onlyTask) throw new Error("The episode of this task was not loaded.");
    const known = this.#tasks.get(id) ?? freshTask(baseGeneration);
    const task = known.generation < baseGeneration ? restarted(known, baseGeneration) : known;
    this.#tasks.set(id, task);
    return task;
  }

  /** A copy in which a route can be tried for one task. */
  copyOf(id: string): Recovery {
    const { refusals, questions } = this;
    return new Recovery({ ...this.#run, refusals, questions, tasks: [[id, this.task(id)]], onlyTask: id });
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
  startEpisode(cause: EpisodeCause, taskId?: string): void {
    const generation = ++this.#run.generation;
    if (taskId === undefined) this.#run.baseGeneration = generation;
    else this.#tasks.set(taskId, restarted(this.task(taskId), generation));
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
