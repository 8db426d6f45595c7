import { HoldpointError, hasCode, StoppedError } from "./errors.ts";
import { knownOutcome, type WaitOptions } from "./reviews.ts";
import type { RunRequests } from "./run-requests.ts";
import type { Commitment, Outcome, Report, Review, Step } from "./types.ts";

export type AttemptContext = {
  /** Counts from 1. */
  attempt: number;
  /** What the supervisor said of the attempt before. */
  correction: string | null;
  signal: AbortSignal | undefined;
};

/** A function lets each attempt say afresh what it understood. It must keep the `step_id`. */
export type CommitmentSource = Commitment | ((context: AttemptContext) => Commitment | Promise<Commitment>);

export type Work<Output> = (context: AttemptContext) => Report<Output> | Promise<Report<Output>>;

export type StepOptions = WaitOptions & {
  /** Default 3. */
  maxAttempts?: number;
};

type Verdict = { outcome: Outcome; review: Review | null };
type Position = { attempt: number; correction: string | null };

export async function superviseStep<Output>(
  run: RunRequests,
  source: CommitmentSource,
  work: Work<Output>,
  options: StepOptions,
): Promise<Output> {
  const { signal, maxAttempts = 3 } = options;
  const commitAt = (position: Position) => (typeof source === "function" ? source({ ...position, signal }) : source);
  const first = await commitAt({ attempt: 1, correction: null });
  const resumed = await resume(run, first, options);
  if ("output" in resumed) return resumed.output as Output;

  let position: Position = resumed;
  for (let lastAttempt = resumed.firstCounted + maxAttempts - 1; position.attempt <= lastAttempt; ) {
    const { attempt } = position;
    const commitment = attempt === 1 ? first : { ...(await commitAt(position)), step_id: first.step_id };
    const committed = await run.pre({ ...commitment, attempt }, { signal }).catch(async (error) => {
      // A crash left this attempt with a different commitment. The reworded one must not inherit its approval.
      if (!hasCode(error, "conflict") || resumed.unfinished?.attempt !== attempt) throw error;
      if (resumed.unfinished.review) await run.reviews.withdraw(resumed.unfinished.review.id, { signal });
    });
    if (!committed) {
      position = { ...position, attempt: attempt + 1 };
      lastAttempt++;
      continue;
    }

    run.inbox.keep(committed.messages);
    let verdict = await settle(run, committed, options);
    // The run may have been stopped since its plan was approved, which only the step itself says.
    if (committed.outcome === null && verdict.outcome === "proceed") {
      const approved = await run.pre({ ...commitment, attempt }, { signal });
      run.inbox.keep(approved.messages);
      verdict = await settle(run, approved, options);
    }
    if (verdict.outcome === "proceed") {
      const { report, thrown } = await attemptWork(work, { ...position, signal });
      const { step_id, timeout_seconds } = commitment;
      verdict = await settle(
        run,
        await run.post({ ...report, step_id, attempt, timeout_seconds }, { signal }),
        options,
      );
      if (verdict.outcome === "proceed" && thrown) throw thrown.error;
      if (verdict.outcome === "proceed") return report.actual_output as Output;
    }
    position = { attempt: attempt + 1, correction: correctionFrom(verdict) };
  }
  throw new HoldpointError(
    "attempts_exhausted",
    `Step "${first.step_id}" was sent back ${maxAttempts} times. The last correction: ${position.correction}`,
  );
}

/** An error is reported like any other result, so that a person sees it. */
async function attemptWork<Output>(work: Work<Output>, context: AttemptContext) {
  try {
    return { report: await work(context) };
  } catch (error) {
    if (context.signal?.aborted || error instanceof StoppedError) throw error;
    const message = error instanceof Error ? error.message : String(error);
    return {
      report: { actual_output: `The work threw: ${message}`, met_commitment: false, error: message },
      thrown: { error },
    };
  }
}

async function settle(run: RunRequests, step: Step, options: WaitOptions): Promise<Verdict> {
  if (step.outcome !== null || !step.review)
    return { outcome: knownOutcome(step.outcome), review: step.review ?? null };
  const review = await run.reviews.wait(step.review, options);
  return { outcome: review.outcome, review };
}

/** Only a person's decision starts another attempt. After an expiry, another attempt would most likely expire too. */
function correctionFrom({ outcome, review }: Verdict): string | null {
  if (outcome !== "revise" || review?.status !== "decided") throw new StoppedError(review);
  return review.message;
}

type Resumed = Position & { firstCounted: number; unfinished?: Step };

/** Where an earlier process left this step. */
async function resume(
  run: RunRequests,
  commitment: Commitment,
  options: WaitOptions,
): Promise<Resumed | { output: unknown }> {
  const { signal } = options;
  let last = await run.getStep(commitment.step_id, { signal });
  if (!last) return { attempt: 1, correction: null, firstCounted: 1 };
  if (last.post?.erased)
    throw new HoldpointError(
      "output_not_kept",
      `Step "${last.step_id}" was erased by an admin. Use a new step id to do it again.`,
    );
  const afresh = { attempt: last.attempt + 1, correction: null, firstCounted: last.attempt + 1 };
  const series = await currentSeries(run, last, options);
  if (series.first.pre?.instruction !== commitment.instruction) return afresh;
  const again = { ...afresh, correction: series.correction };

  if (last.review?.status === "expired")
    last = { ...last, outcome: null, review: await run.reviews.renew(last.review.id, { signal }) };
  // The run was reopened since, or the next `pre` will say that it was not.
  if (last.outcome === "stop" || last.review?.status === "withdrawn") return again;

  if (!last.post && last.outcome !== "revise") {
    return { attempt: last.attempt, correction: series.correction, firstCounted: last.attempt, unfinished: last };
  }
  const verdict = await settle(run, last, options);
  if (verdict.outcome !== "proceed")
    return { ...afresh, correction: correctionFrom(verdict), firstCounted: series.first.attempt };
  if (last.post?.error !== undefined) return again;
  if (last.post?.output_cut) {
    throw new HoldpointError(
      "output_not_kept",
      `Step "${last.step_id}" is done, but its output was too large to keep whole. Use a new step id to do it again.`,
    );
  }
  return { output: last.post?.actual_output };
}

/**
 * The attempts since the step was last accepted. The first has the instruction as it was before any correction,
 * and the latest correction among them still applies.
 */
async function currentSeries(run: RunRequests, last: Step, { signal }: WaitOptions) {
  let first = last;
  let correction: string | null = null;
  while (first.attempt > 1) {
    const before = await run.getStep(last.step_id, { signal, attempt: first.attempt - 1 });
    const sentBack = before?.outcome === "revise" && before.review?.status === "decided";
    const finished = before?.outcome === "proceed" && before.post && before.post.error === undefined;
    if (!before || finished || (!sentBack && before.pre?.instruction !== first.pre?.instruction)) break;
    if (sentBack) correction ??= before.review?.message ?? null;
    first = before;
  }
  return { first, correction };
}
