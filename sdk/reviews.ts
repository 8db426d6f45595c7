import { setTimeout as sleep } from "node:timers/promises";
import { HoldpointError } from "./errors.ts";
import { segment, type Transport } from "./transport.ts";
import type { CallOptions, Outcome, Review } from "./types.ts";

const WAIT_SECONDS = 25;
const MIN_POLL_MS = 250;

export type SettledReview = Review & { outcome: Outcome };

export type WaitOptions = CallOptions & {
  /** Called when the agent starts to wait for a person, for example to print the review's link. */
  onWaiting?: (review: Review) => void;
};

/** An outcome that this version does not know is treated as a stop. */
export function knownOutcome(outcome: unknown): Outcome {
  return outcome === "proceed" || outcome === "revise" ? outcome : "stop";
}

export class Reviews {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  get(id: string, options: CallOptions = {}): Promise<Review> {
    return this.#transport.request("GET", `/reviews/${segment(id)}`, options);
  }

  /** Resolves when the review is decided, expired or withdrawn. It rides out restarts until the review's deadline. */
  async wait(which: string | Review, options: WaitOptions = {}): Promise<SettledReview> {
    let review = typeof which === "string" ? await this.get(which, options) : which;
    const { id } = review;
    if (review.status === "pending") options.onWaiting?.(review);
    while (review.status === "pending") {
      const began = Date.now();
      review = await this.#transport.request<Review>("GET", `/reviews/${segment(id)}?wait=${WAIT_SECONDS}`, {
        signal: options.signal,
        holdMs: WAIT_SECONDS * 1_000,
        retryUntil: Date.parse(review.deadline) || undefined,
      });
      // A server that is shutting down answers at once.
      if (review.status === "pending" && Date.now() - began < MIN_POLL_MS) await sleep(MIN_POLL_MS);
    }
    if (!review.status || review.id !== id)
      throw new HoldpointError("unreadable_reply", "The reply was not this review.");
    return { ...review, outcome: knownOutcome(review.outcome) };
  }

  withdraw(id: string, options: CallOptions = {}): Promise<Review> {
    return this.#transport.request("POST", `/reviews/${segment(id)}/withdraw`, options);
  }

  /** Asks an expired review again, or a gate that was aborted or withdrawn, as a new one. */
  renew(id: string, { signal, timeout_seconds }: CallOptions & { timeout_seconds?: number } = {}): Promise<Review> {
    return this.#transport.request("POST", `/reviews/${segment(id)}/renew`, { signal, body: { timeout_seconds } });
  }
}
