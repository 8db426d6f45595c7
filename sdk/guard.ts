import { HoldpointError, hasCode, messageOf, RefusedError, StoppedError } from "./errors.ts";
import type { Confirm } from "./inbox.ts";
import { stringify } from "./json.ts";
import { knownOutcome, type WaitOptions } from "./reviews.ts";
import type { RunRequests } from "./run-requests.ts";
import type { Observation, Proposal, Review } from "./types.ts";
import { copyArguments, describeDifferences, withTypesOf } from "./values.ts";

export type GuardOptions<Result> = WaitOptions &
  Partial<Omit<Proposal, "tool" | "args" | "claim">> & {
    /** For a tool that returns its failures instead of throwing them: the error, or nothing if it worked. */
    failure?: (result: Result) => string | undefined;
    /** Gets what the model should hear: advice after a first failure, and supervisors' messages. */
    onGuidance?: (guidance: string, confirm: Confirm) => void;
  };

/** Permission to run a call. */
export type Consent = {
  /** The arguments that may be run. */
  args: unknown;
  edited: boolean;
  /** `pilot` is nobody's yes: the call would have been held, so an approval of your own should still be asked for. */
  by: "rules" | "grant" | "pilot" | "model" | "person";
  /** What the model should hear, if a person edited the call or left a note. */
  remark: string | null;
};

/** Turns a person's edit into what the tool takes. It throws if the tool could not run the edit as it was written. */
type EditReader = (edits: Record<string, unknown>) => unknown;

type ConsentOptions = WaitOptions & { readEdit: EditReader };

async function consentIn(
  run: RunRequests,
  review: Review,
  proposal: Proposal,
  options: ConsentOptions,
): Promise<Consent> {
  const { decision, message } = review;
  const edits = decision?.edits ?? undefined;
  const type = decision?.decided_by.type;
  let { args } = proposal;
  try {
    if (edits) args = await options.readEdit(edits);
  } catch (error) {
    const err_summary = `The supervisor's edit does not fit the tool, so nothing ran. ${messageOf(error)}`;
    // The supervisor gave a yes, and would otherwise believe that the call ran.
    await run.observe({ call_id: proposal.call_id, success: false, blocked: true, err_summary }, options);
    const note = decision?.note ? ` Their note: ${decision.note}` : "";
    throw new RefusedError("edit_does_not_fit", `${err_summary} The edit was: ${stringify(edits)}${note}`);
  }
  return {
    args,
    edited: edits !== undefined,
    by: type === "person" || type === "model" ? type : "rules",
    remark: edits ? `${message} The new arguments: ${stringify(edits)}` : decision?.note ? message : null,
  };
}

/** Resolves once the call is allowed, and throws for any other answer. */
export async function obtainConsent(run: RunRequests, proposal: Proposal, options: ConsentOptions): Promise<Consent> {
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
      return {
        args: proposal.args,
        edited: false,
        by: reason === "grant" || reason === "pilot" ? reason : "rules",
        remark: null,
      };
    if (route === "deny") throw new RefusedError(reason, message);
    if (route !== "review" || !review) throw new StoppedError(review ?? null, message);

    // After the wait the proposal is sent again, because only that reply claims the one execution that an approval covers.
    if (review.status === "pending") await run.reviews.wait(review, options);
    else if (knownOutcome(review.outcome) === "proceed") return consentIn(run, review, proposal, options);
    else
      throw review.outcome === "revise"
        ? new RefusedError(review.status, review.message ?? message, review)
        : new StoppedError(review);
  }
}

/** One call, as a card shows it and as its tool takes it. */
export type GuardedCall<Value> = {
  tool: string;
  /** The arguments on the card. */
  args: unknown;
  /** What the tool gets unless a person edits the call. */
  value: Value;
  readEdit: EditReader;
};

/** The caller's own preview, and then what the tool gets where that is not what the arguments say. */
export const previewOf = (own: string | undefined, args: unknown, value: unknown): string | undefined =>
  [own, describeDifferences(args, value)].filter(Boolean).join("\n\n") || undefined;

export async function guardFunction<Args, Result>(
  run: RunRequests,
  tool: string,
  given: Args,
  execute: (args: Args, consent: Consent) => Result | Promise<Result>,
  options: GuardOptions<Result>,
): Promise<Result> {
  // A copy, so that nothing can change the arguments while a person reads them.
  const { args, value } = copyArguments(given);
  return guardCall(
    run,
    { tool, args, value: value as Args, readEdit: (edits) => withTypesOf(value, edits) },
    execute,
    // A function that takes no arguments cannot apply an edit.
    { editable: execute.length > 0, ...options, preview: previewOf(options.preview, args, value) },
  );
}

export async function guardCall<Value, Result>(
  run: RunRequests,
  { tool, args, value, readEdit }: GuardedCall<Value>,
  execute: (value: Value, consent: Consent) => Result | Promise<Result>,
  options: GuardOptions<Result>,
): Promise<Result> {
  const { signal, onWaiting, failure, onGuidance, call_id = crypto.randomUUID(), ...described } = options;
  const proposal = { ...described, call_id, tool, args, claim: crypto.randomUUID() };
  const given = await obtainConsent(run, proposal, { signal, onWaiting, readEdit });
  const consent = given.edited ? given : { ...given, args: value };

  const report = async (observation: Omit<Observation, "call_id">) => {
    const observed = await run.observe(
      { call_id, ...observation },
      { signal: signal?.aborted ? AbortSignal.timeout(5_000) : signal },
    );
    if (!onGuidance) return run.inbox.keep(observed.messages);
    const { text, confirm } = run.inbox.take(observed);
    if (text) onGuidance(text, confirm);
  };
  let result: Result;
  try {
    result = await execute(consent.args as Value, consent);
  } catch (error) {
    // The tool's own error matters more to the caller than one in reporting it.
    await report({
      success: false,
      cancelled: signal?.aborted,
      err_summary: messageOf(error),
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
