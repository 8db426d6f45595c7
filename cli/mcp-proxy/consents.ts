import { digesting } from "@/lib/text/digest";
import { type JsonObject, stringifyExact } from "@/lib/text/json";
import { atOnce } from "@/lib/text/steps";
import { describeRefusal, hasCode, RefusedError } from "@/sdk/errors";
import type { Review, Routing } from "@/sdk/types";
import type { Heading, ProxyRun } from "./proxy-run";

export type Verdict =
  | { kind: "allowed"; heading: Heading; args: JsonObject; remark: string | undefined }
  | { kind: "refused"; message: string }
  /** The card stays open, and the identical call joins it. */
  | { kind: "waiting"; review: Review }
  | { kind: "replaced" }
  | { kind: "cancelled" };

export type Asking = {
  heading: Heading;
  args: JsonObject;
  /** Set for a later round of a call that has been allowed, which keeps its heading. */
  isRound: boolean;
  cancelled: AbortSignal;
  /** Aborted when the client must have an answer. */
  overdue: AbortSignal;
  onWaiting(review: Review): void;
};

export const digestOf = (...content: unknown[]): string => atOnce(digesting(content));

function verdictOf({ route, message, review }: Routing, heading: Heading, args: JsonObject): Verdict {
  if (route === "allow") return { kind: "allowed", heading, args, remark: undefined };
  if (route === "review" && review?.outcome === "proceed") {
    const { edits, note } = review.decision ?? {};
    const remark = edits ? `${review.message} The new arguments: ${stringifyExact(edits)}` : note && review.message;
    return { kind: "allowed", heading, args: edits ?? args, remark: remark || undefined };
  }
  if (!review || review.outcome === "proceed") return { kind: "refused", message };
  return {
    kind: "refused",
    message: describeRefusal(new RefusedError(review.status, review.message ?? message, review)),
  };
}

/** Gets Holdpoint's answer for each call, and keeps the cards of those that the agent has been told to make again. */
export class Consents {
  /** Calls that have a card, or may have one, and that no request waits for. */
  readonly #parked = new Map<string, Heading>();
  readonly #latest = new Map<string, { replaced: AbortController; settled: Promise<unknown> }>();

  constructor(private readonly run: ProxyRun) {}

  get hasUnanswered(): boolean {
    return this.#parked.size + this.#latest.size > 0;
  }

  /** Identical calls take turns. One that finds another waiting for a person takes its place, and its card. */
  async obtain(asking: Asking): Promise<Verdict> {
    const key = digestOf(asking.heading.tool, asking.args);
    const before = this.#latest.get(key);
    const replaced = new AbortController();
    before?.replaced.abort();
    const verdict = Promise.resolve(before?.settled).then(() => this.#join(key, asking, replaced.signal));
    const turn = { replaced, settled: verdict.catch(() => {}) };
    this.#latest.set(key, turn);
    return verdict.finally(() => this.#latest.get(key) === turn && this.#latest.delete(key));
  }

  async #join(key: string, asking: Asking, replaced: AbortSignal): Promise<Verdict> {
    const parked = asking.isRound ? undefined : this.#parked.get(key);
    if (parked) this.#parked.delete(key);
    const heading = parked ?? asking.heading;
    try {
      const routing = await this.#awaitAnswer(heading, asking, replaced);
      if (asking.cancelled.aborted) return await this.#withdraw(heading);
      // The agent came back too late for the approval, so this is a new call.
      if (parked && routing.reason === "approval_lapsed") return await this.#join(key, asking, replaced);
      if (routing.review?.status !== "pending") return verdictOf(routing, heading, asking.args);
      this.#parked.set(key, heading);
      return replaced.aborted ? { kind: "replaced" } : { kind: "waiting", review: routing.review };
    } catch (error) {
      // The proposal may have arrived, and only its reply been lost.
      if (hasCode(error, "unreachable") && !asking.cancelled.aborted) this.#parked.set(key, heading);
      throw error;
    }
  }

  /** The routing still has a pending review if the wait was cut short. Hanging up shows on the card that nobody waits. */
  async #awaitAnswer(heading: Heading, asking: Asking, replaced: AbortSignal): Promise<Routing> {
    const { args, cancelled, overdue, onWaiting } = asking;
    const signal = AbortSignal.any([cancelled, overdue, replaced]);
    for (;;) {
      // Only the reply to a proposal claims the one execution that an approval covers.
      const routing = await this.run.propose(heading, args);
      if (routing.review?.status !== "pending") return routing;
      try {
        await this.run.requests.reviews.wait(routing.review, { signal, onWaiting });
      } catch (error) {
        if (signal.aborted) return routing;
        throw error;
      }
    }
  }

  /** A result withdraws a card that is open, and records that an approval was not used. */
  async #withdraw({ call_id }: Heading): Promise<Verdict> {
    const err_summary = "The client gave the call up before it was sent to the MCP server.";
    await this.run.requests.observe({ call_id, success: false, cancelled: true, err_summary });
    return { kind: "cancelled" };
  }
}
