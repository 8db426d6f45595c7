import { HoldpointError, StoppedError } from "./errors.ts";
import type { WaitOptions } from "./reviews.ts";
import type { RunRequests } from "./run-requests.ts";
import type { Review } from "./types.ts";

type Place = { stage: string; phase?: number | string };

type Artifact = {
  /** Markdown. */
  stage_output: string;
  facts?: Record<string, unknown>;
  warnings?: string[];
};

type Terms = { actions?: ("approve" | "reject" | "edit" | "abort")[]; timeout_seconds?: number };

export type Gate = Place &
  Artifact &
  Terms & {
    /** Give one so that a replay rejoins its review. A new one is the stage's next attempt. */
    request_id?: string;
    /** The whole pipeline, for the card's strip. */
    stages?: Place[];
  };

export type GateResult = {
  approved: boolean;
  /** As the person edited it, if they did. */
  stage_output: string;
  /** Why it was rejected, or the note that came with the approval. */
  feedback: string | null;
  review: Review;
};

export type StageContext = {
  /** The approved artifact of the stage before. */
  input: string | undefined;
  /** Those of all stages so far. */
  outputs: readonly string[];
  /** Counts from 1. */
  attempt: number;
  /** The attempt before, and why it was rejected. */
  previous: string | null;
  feedback: string | null;
  signal: AbortSignal | undefined;
};

export type Stage = Place & Terms & { work(context: StageContext): string | Artifact | Promise<string | Artifact> };

export type StagesOptions = WaitOptions & {
  /** How often one call works on one stage. Default 5. */
  maxAttempts?: number;
};

/** `asked` may be an earlier process's. If that ended without an answer, or in an abort, the gate is asked again. */
export async function awaitGate(run: RunRequests, asked: Review, options: WaitOptions & Terms) {
  const { signal, timeout_seconds } = options;
  const current = asked.outcome === "stop" ? await run.reviews.renew(asked.id, { signal, timeout_seconds }) : asked;
  // Reading it by its id is what collects an answer.
  const review = await run.reviews.wait(current.id, options);
  // An approval that was given before a person stopped the run must not start the next stage.
  if (review.outcome !== "stop" && (await run.info({ signal })).status === "stopped") throw new StoppedError(null);
  return review;
}

export async function settleGate(run: RunRequests, asked: Review, options: WaitOptions & Terms): Promise<GateResult> {
  const review = await awaitGate(run, asked, options);
  if (review.outcome === "stop") throw new StoppedError(review);
  const { decision, request } = review;
  const stage_output = decision?.action === "edit" ? decision.edits?.stage_output : request.stage_output;
  if (typeof stage_output !== "string")
    throw new HoldpointError(
      "output_not_kept",
      "An admin erased this stage's artifact. Use a new run id to make it again.",
    );
  const approved = review.outcome === "proceed";
  return { approved, stage_output, feedback: approved ? (decision?.note ?? null) : review.message, review };
}

type PipelineRun = RunRequests & {
  gate(request: Gate, options: WaitOptions): Promise<GateResult>;
  latestGate(place: Place, options: WaitOptions): Promise<Review | null>;
};

/** Where an earlier process left this stage. */
async function rejoin(
  run: PipelineRun,
  stage: Stage,
  previousGateAt: string,
  options: WaitOptions,
): Promise<GateResult | undefined> {
  const last = await run.latestGate(stage, options);
  // A gate that is older than the previous stage's gate was about a different input, so it does not count.
  if (!last || last.created_at < previousGateAt) return undefined;
  return settleGate(run, last, { ...options, timeout_seconds: stage.timeout_seconds });
}

export async function runStages(run: PipelineRun, stages: Stage[], options: StagesOptions): Promise<string[]> {
  const { maxAttempts = 5, signal } = options;
  const places = stages.map(({ stage, phase }) => ({ stage, phase }));
  if (new Set(places.map(({ stage, phase }) => `${stage}\0${phase}`)).size < places.length)
    throw new HoldpointError("invalid", "Two stages have one name, and would share an approval. Give them phases.");
  const outputs: string[] = [];
  let previousGateAt = "";
  for (const stage of stages) {
    const { work, ...terms } = stage;
    let result = await rejoin(run, stage, previousGateAt, options);
    for (let worked = 0; !result?.approved; worked++) {
      if (worked === maxAttempts)
        throw new HoldpointError(
          "attempts_exhausted",
          `Stage "${stage.stage}" was rejected ${maxAttempts} times. The last reason: ${result?.feedback}`,
        );
      const made = await work({
        input: outputs.at(-1),
        outputs: [...outputs],
        attempt: Number(result?.review.request.attempt ?? 0) + 1,
        previous: result?.stage_output ?? null,
        feedback: result?.feedback ?? null,
        signal,
      });
      result = await run.gate(
        { ...terms, ...(typeof made === "string" ? { stage_output: made } : made), stages: places },
        options,
      );
    }
    outputs.push(result.stage_output);
    previousGateAt = result.review.created_at;
  }
  return outputs;
}
