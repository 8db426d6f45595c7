import { hasCode } from "./errors.ts";
import { Inbox } from "./inbox.ts";
import { Reviews } from "./reviews.ts";
import { shortenOutput } from "./shorten.ts";
import { segment, type Transport } from "./transport.ts";
import type {
  CallOptions,
  Commitment,
  Episode,
  Message,
  Observation,
  Page,
  Proposal,
  Routing,
  RunInfo,
  Step,
  StoredReport,
} from "./types.ts";
import { copyArguments } from "./values.ts";

const RECEIPT_MS = 2_000;

type OfAttempt = { step_id: string; attempt: number };

/** The methods of a run that are one request each. `Run` adds those that wait for people, which are built on these. */
export class RunRequests {
  readonly reviews: Reviews;
  /** Supervisors' messages that `step` and `guard` have received, and that the model has not heard yet. */
  readonly inbox: Inbox = new Inbox((ids) => this.confirmMessages(ids, { signal: AbortSignal.timeout(RECEIPT_MS) }));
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

  protected send<Result>(method: string, path: string, body: unknown, { signal }: CallOptions): Promise<Result> {
    return this.#transport.request(method, `/runs/${segment(this.id)}${path}`, { body, signal });
  }

  /** Throws `RefusedError` for arguments that a card would show as something else, such as a Set or NaN. */
  async propose(proposal: Proposal, options: CallOptions = {}): Promise<Routing> {
    return this.send("POST", "/proposals", { ...proposal, args: copyArguments(proposal.args).args }, options);
  }

  observe(
    observation: Observation,
    options: CallOptions = {},
  ): Promise<{ episode: Episode; guidance: string | null; messages?: Message[]; usage_due?: true }> {
    const err_summary = observation.err_summary && shortenOutput(observation.err_summary, 512 * 1024).output;
    return this.send(
      "POST",
      "/observations",
      { ...observation, err_summary, output: shortenOutput(observation.output).output },
      options,
    );
  }

  /** Says that the model has got these `messages` of an observation or a step. They then show as delivered. */
  confirmMessages(ids: string[], options: CallOptions = {}): Promise<{ confirmed: number }> {
    return this.send("POST", "/receipts", { ids }, options);
  }

  /** Clears the counts of failures: when the user writes, or (`restore`) when the agent has restarted. */
  newEpisode(
    reason: "user_message" | "restore",
    options: CallOptions & { request_id?: string } = {},
  ): Promise<Episode> {
    return this.send("POST", "/episodes", { request_id: options.request_id ?? crypto.randomUUID(), reason }, options);
  }

  end(status: "completed" | "failed" | "aborted" = "completed", options: CallOptions = {}): Promise<RunInfo> {
    return this.send("POST", "/end", { status }, options);
  }

  info(options: CallOptions = {}): Promise<RunInfo> {
    return this.send("GET", "", undefined, options);
  }

  pre(commitment: Commitment & OfAttempt, options: CallOptions = {}): Promise<Step> {
    return this.send("POST", "/steps/pre", commitment, options);
  }

  post(report: StoredReport & OfAttempt & { timeout_seconds?: number }, options: CallOptions = {}): Promise<Step> {
    const { output, cut } = shortenOutput(report.actual_output);
    return this.send(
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
    return this.send("POST", "/steps/reconcile", findings, options);
  }

  supervise(
    verdict: OfAttempt & { verdict: "CONTINUE" | "REORIENT" | "PAUSE"; correction?: string; question?: string },
    options: CallOptions = {},
  ): Promise<Step> {
    return this.send("POST", "/steps/supervise", verdict, options);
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
    return this.send<Step>("GET", path, undefined, options).catch((error) => {
      if (hasCode(error, "not_found")) return null;
      throw error;
    });
  }

  /** Every attempt, oldest first. */
  async *trail(options: CallOptions = {}): AsyncGenerator<Step> {
    for (let cursor: string | null = ""; cursor !== null; ) {
      const page: Page<Step> = await this.send("GET", `/trail?cursor=${cursor}`, undefined, options);
      yield* page.items;
      cursor = page.next_cursor ?? null;
    }
  }
}
