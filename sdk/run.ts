import { hasCode, StoppedError } from "./errors.ts";
import { type Gate, type GateResult, runStages, type Stage, type StagesOptions, settleGate } from "./gates.ts";
import { type Consent, type GuardOptions, guardFunction } from "./guard.ts";
import { Reviews, type WaitOptions } from "./reviews.ts";
import { shortenOutput } from "./shorten.ts";
import { type CommitmentSource, type StepOptions, superviseStep, type Work } from "./step.ts";
import { segment, type Transport } from "./transport.ts";
import type {
  CallOptions,
  Commitment,
  Episode,
  Observation,
  Page,
  Proposal,
  Question,
  Review,
  Routing,
  RunInfo,
  Step,
  StoredReport,
} from "./types.ts";
import { copyArguments, readable } from "./values.ts";

type OfAttempt = { step_id: string; attempt: number };

export class Run {
  readonly reviews: Reviews;
  readonly id: string;
  /** The run's page in the dashboard. */
  readonly url: string;
  readonly #transport: Transport;

  constructor(transport: Transport, info: Pick<RunInfo, "id" | "url">) {
    this.#transport = transport;
    this.reviews = new Reviews(transport);
    this.id = info.id;
    this.url = info.url;
  }

  #send<Result>(method: string, path: string, body: unknown, { signal }: CallOptions): Promise<Result> {
    return this.#transport.request(method, `/runs/${segment(this.id)}${path}`, { body, signal });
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

  /** Throws `RefusedError` for arguments that a card would show as something else, such as a Set or NaN. */
  async propose(proposal: Proposal, options: CallOptions = {}): Promise<Routing> {
    return this.#send("POST", "/proposals", { ...proposal, args: copyArguments(proposal.args).args }, options);
  }

  observe(observation: Observation, options: CallOptions = {}): Promise<{ episode: Episode; guidance: string | null }> {
    const err_summary = observation.err_summary && shortenOutput(observation.err_summary, 512 * 1024).output;
    return this.#send(
      "POST",
      "/observations",
      { ...observation, err_summary, output: shortenOutput(observation.output).output },
      options,
    );
  }

  /** Clears the counts of failures: when the user writes, or (`restore`) when the agent has restarted. */
  newEpisode(
    reason: "user_message" | "restore",
    options: CallOptions & { request_id?: string } = {},
  ): Promise<Episode> {
    return this.#send("POST", "/episodes", { request_id: options.request_id ?? crypto.randomUUID(), reason }, options);
  }

  /** Asks a person, and resolves to one list of answers for each question. Throws `StoppedError` without an answer. */
  async ask(
    request: { request_id: string; questions: Question[]; timeout_seconds?: number },
    options: WaitOptions = {},
  ): Promise<{ answers: string[][]; note: string | null; message: string }> {
    const asked = await this.#send<Review>("POST", "/questions", request, options);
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
    const asked = await this.#send<Review>(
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
    return (await this.#send<Page<Review>>("GET", `/gates?${query}`, undefined, options)).items[0] ?? null;
  }

  end(status: "completed" | "failed" | "aborted" = "completed", options: CallOptions = {}): Promise<RunInfo> {
    return this.#send("POST", "/end", { status }, options);
  }

  info(options: CallOptions = {}): Promise<RunInfo> {
    return this.#send("GET", "", undefined, options);
  }

  pre(commitment: Commitment & OfAttempt, options: CallOptions = {}): Promise<Step> {
    return this.#send("POST", "/steps/pre", commitment, options);
  }

  post(report: StoredReport & OfAttempt & { timeout_seconds?: number }, options: CallOptions = {}): Promise<Step> {
    const { output, cut } = shortenOutput(report.actual_output);
    return this.#send(
      "POST",
      "/steps/post",
      { ...report, actual_output: output, output_cut: cut || undefined },
      options,
    );
  }

  reconcile(
    findings: OfAttempt & { triggers: string[]; supervise: boolean },
    options: CallOptions = {},
  ): Promise<Step> {
    return this.#send("POST", "/steps/reconcile", findings, options);
  }

  supervise(
    verdict: OfAttempt & { verdict: "CONTINUE" | "REORIENT" | "PAUSE"; correction?: string; question?: string },
    options: CallOptions = {},
  ): Promise<Step> {
    return this.#send("POST", "/steps/supervise", verdict, options);
  }

  /** The step's latest attempt, or the one asked for. `null` if there is none. */
  getStep(stepId: string, options: CallOptions & { attempt?: number } = {}): Promise<Step | null> {
    return this.#findStep(`/steps/${segment(stepId)}${options.attempt ? `?attempt=${options.attempt}` : ""}`, options);
  }

  /** The newest attempt of any step. `null` if there is none. */
  latestStep(options: CallOptions = {}): Promise<Step | null> {
    return this.#findStep("/trail/latest", options);
  }

  #findStep(path: string, options: CallOptions): Promise<Step | null> {
    return this.#send<Step>("GET", path, undefined, options).catch((error) => {
      if (hasCode(error, "not_found")) return null;
      throw error;
    });
  }

  /** Every attempt, oldest first. */
  async *trail(options: CallOptions = {}): AsyncGenerator<Step> {
    for (let cursor: string | null = ""; cursor !== null; ) {
      const page: Page<Step> = await this.#send("GET", `/trail?cursor=${cursor}`, undefined, options);
      yield* page.items;
      cursor = page.next_cursor ?? null;
    }
  }
}
