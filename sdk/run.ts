import { StoppedError } from "./errors.ts";
import { type Gate, type GateResult, runStages, type Stage, type StagesOptions, settleGate } from "./gates.ts";
import { type Consent, type GuardOptions, guardFunction } from "./guard.ts";
import type { WaitOptions } from "./reviews.ts";
import { RunRequests } from "./run-requests.ts";
import { type CommitmentSource, type StepOptions, superviseStep, type Work } from "./step.ts";
import type { Transport } from "./transport.ts";
import type { CallOptions, ModelUsage, Page, Proposal, Question, Review, Routing, RunInfo } from "./types.ts";
import type { UsageOptions, UsageTally } from "./usage.ts";
import { readable } from "./values.ts";

export class Run extends RunRequests {
  readonly #transport: Transport;
  #tally: Promise<UsageTally> | undefined;
  #usageSent: Promise<void> = Promise.resolve();

  constructor(transport: Transport, info: Pick<RunInfo, "id" | "url">) {
    super(transport, info);
    this.#transport = transport;
  }

  /**
   * Commits, does the work, reports it, and waits if a person must look. On a reorient it does the work again with
   * the correction. Resolves to the accepted attempt's `actual_output`; anything else throws.
   */
  step<Output>(commitment: CommitmentSource, work: Work<Output>, options: StepOptions = {}): Promise<Output> {
    return superviseStep(this, commitment, work, { ...options, signal: this.#transport.signalFor(options) });
  }

  /**
   * Proposes a tool call, waits if a person must look, executes it at most once with the approved arguments, and
   * reports the result. Throws `RefusedError` if this call may not run, and `StoppedError` if no more may.
   */
  guard<Args, Result>(
    tool: string,
    args: Args,
    execute: (args: Args, consent: Consent) => Result | Promise<Result>,
    options: GuardOptions<Result> = {},
  ): Promise<Result> {
    return guardFunction(this, tool, args, execute, options);
  }

  /**
   * Adds tokens to the usage of the latest step, or of the one named. Resolves to false if they could not be recorded
   * because there is no such step, or because the server is too old to take usage.
   */
  async addUsage(usage: ModelUsage | ModelUsage[], options: UsageOptions = {}): Promise<boolean> {
    // Loaded on demand, since the hook makes a run for every tool call and never needs this.
    this.#tally ??= import("./usage.ts").then(({ UsageTally }) => new UsageTally(this, this.#transport));
    const added = this.#tally.then((tally) => tally.add([usage].flat(), options));
    this.#usageSent = Promise.allSettled([this.#usageSent, added]).then(() => {});
    return added;
  }

  /** Resolves when all the usage that was added so far has been sent, or could not be. */
  usageSent(): Promise<void> {
    return this.#usageSent;
  }

  /** A budget must be judged on all that was spent, also where a framework does not wait for its callbacks. */
  override async propose(proposal: Proposal, options: CallOptions = {}): Promise<Routing> {
    await this.#usageSent;
    return super.propose(proposal, options);
  }

  /** Asks a person, and resolves to one list of answers for each question. Throws `StoppedError` without an answer. */
  async ask(
    request: { request_id: string; questions: Question[]; timeout_seconds?: number },
    options: WaitOptions = {},
  ): Promise<{ answers: string[][]; note: string | null; message: string }> {
    const asked = await this.send<Review>("POST", "/questions", request, options);
    // Already expired: an earlier process asked this, and nobody answered.
    const review = await this.reviews.wait(
      asked.status === "expired" ? await this.reviews.renew(asked.id, options) : asked,
      options,
    );
    if (review.outcome !== "proceed") throw new StoppedError(review);
    const answers = review.decision?.answers ?? request.questions.map(() => []);
    return { answers, note: review.decision?.note ?? null, message: review.message ?? "" };
  }

  /** Shows a stage's artifact to a person, and waits. Throws `StoppedError` on an abort, or without an answer. */
  async gate(request: Gate, options: WaitOptions = {}): Promise<GateResult> {
    const asked = await this.send<Review>(
      "POST",
      "/gates",
      { ...request, facts: readable(request.facts), request_id: request.request_id ?? crypto.randomUUID() },
      options,
    );
    return settleGate(this, asked, { ...options, timeout_seconds: request.timeout_seconds });
  }

  /**
   * Runs stages in order with a gate after each, and resolves to their approved artifacts. Called again after an abort or a
   * crash, it repeats no approved stage.
   */
  stages(stages: Stage[], options: StagesOptions = {}): Promise<string[]> {
    return runStages(this, stages, options);
  }

  /** A stage's latest gate. `null` if it has had none. */
  async latestGate({ stage, phase }: Pick<Gate, "stage" | "phase">, options: CallOptions = {}): Promise<Review | null> {
    const query = new URLSearchParams({ stage, phase: String(phase ?? ""), limit: "1" });
    return (await this.send<Page<Review>>("GET", `/gates?${query}`, undefined, options)).items[0] ?? null;
  }
}
