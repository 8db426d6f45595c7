import { HoldpointError, hasCode, RefusedError, StoppedError } from "./errors.ts";
import { parse, stringify } from "./json.ts";
import { knownOutcome, type WaitOptions } from "./reviews.ts";
import type { Run } from "./run.ts";
import type { Observation, Proposal, Review } from "./types.ts";

export type GuardOptions<Result> = WaitOptions &
  Partial<Omit<Proposal, "tool" | "args" | "claim">> & {
    /** For a tool that returns its failures instead of throwing them: the error, or nothing if it worked. */
    failure?: (result: Result) => string | undefined;
    /** Gets advice for the model after a first failure. */
    onGuidance?: (guidance: string) => void;
  };

/** A yes to a call. */
export type Consent = {
  /** The arguments that may be run. */
  args: unknown;
  edited: boolean;
  by: "rules" | "grant" | "model" | "person";
  /** What the model should hear, if a person edited the call or left a note. */
  remark: string | null;
};

function consentIn({ decision, message }: Review, proposal: Proposal): Consent {
  const edits = decision?.edits ?? undefined;
  return {
    args: edits ?? proposal.args,
    edited: edits !== undefined,
    by: decision?.decided_by.type === "person" ? "person" : "model",
    remark: edits ? `${message} The new arguments: ${stringify(edits)}` : decision?.note ? message : null,
  };
}

/** Anything but a yes throws. */
export async function obtainConsent(run: Run, proposal: Proposal, options: WaitOptions): Promise<Consent> {
  const propose = () =>
    run.propose(proposal, options).catch((error) => {
      // Arguments are never shortened, so what cannot be shown cannot be allowed.
      throw hasCode(error, "too_big")
        ? new RefusedError("too_big", `The call is too large to be reviewed. ${error.message}`)
        : error;
    });
  for (let routing = await propose(); ; routing = await propose()) {
    const { route, reason, message, review } = routing;
    if (route === "allow")
      return { args: proposal.args, edited: false, by: reason === "grant" ? "grant" : "rules", remark: null };
    if (route === "deny") throw new RefusedError(reason, message);
    if (route !== "review" || !review) throw new StoppedError(review ?? null, message);

    // After the wait the proposal is sent again: only that reply claims the one execution that a yes is good for.
    if (review.status === "pending") await run.reviews.wait(review, options);
    else if (knownOutcome(review.outcome) === "proceed") return consentIn(review, proposal);
    else
      throw review.outcome === "revise"
        ? new RefusedError(review.status, review.message ?? message, review)
        : new StoppedError(review);
  }
}

export async function guardCall<Args, Result>(
  run: Run,
  tool: string,
  args: Args,
  execute: (args: Args, consent: Consent) => Result | Promise<Result>,
  options: GuardOptions<Result>,
): Promise<Result> {
  const { signal, onWaiting, failure, onGuidance, call_id = crypto.randomUUID(), ...described } = options;
  // A copy through JSON, so that what runs is what a person read.
  // A function that takes none cannot apply an edit.
  const proposal = {
    editable: execute.length > 0,
    ...described,
    call_id,
    tool,
    args: parse(stringify(args ?? null)),
    claim: crypto.randomUUID(),
  };
  const consent = await obtainConsent(run, proposal, { signal, onWaiting });

  const report = async (observation: Omit<Observation, "call_id">) => {
    const { guidance } = await run.observe(
      { call_id, ...observation },
      { signal: signal?.aborted ? AbortSignal.timeout(5_000) : signal },
    );
    if (guidance) onGuidance?.(guidance);
  };
  let result: Result;
  try {
    result = await execute(consent.args as Args, consent);
  } catch (error) {
    // The tool's own error matters more to the caller than one in reporting it.
    await report({
      success: false,
      cancelled: signal?.aborted,
      err_summary: error instanceof Error ? error.message : String(error),
    }).catch(() => {});
    throw error;
  }
  const err_summary = failure?.(result);
  await report({ success: err_summary === undefined, err_summary, output: result }).catch((cause: Error) => {
    throw new HoldpointError(
      "unreported",
      `The call ran, but its result could not be reported. Do not run it again. ${cause.message}`,
      { cause, result },
    );
  });
  return result;
}
