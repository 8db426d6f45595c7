import { and, between, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { attempts, type CallRecord, calls, type ReviewRow, type RunRow } from "@/db/schema";
import type { CallRequest } from "@/lib/contract/calls";
import { boundFiles } from "@/lib/rules/evidence/bound";
import { messageOf, tooLong, type Withheld } from "@/lib/rules/model/prompt";
import type { Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { digest } from "@/lib/server/base/tokens";
import { evidenceOfReview } from "@/lib/server/evidence/of-review";
import { selectAttemptRows } from "@/lib/server/timeline/attempt-rows";

const TRAIL_LENGTH = 15;

/** The calls that a review rests on: those of its step, or the failed one of which its request has only an excerpt. */
function callsBehind(review: ReviewRow): SQL | undefined {
  if (review.kind === "step") return eq(calls.attemptPk, review.attemptPk ?? 0);
  const failedId = (review.request as CallRequest).failure?.call_id;
  return and(eq(calls.runPk, review.runPk), eq(calls.id, failedId ?? ""));
}

/** What a successful read returned is left out: it is long, and shows nothing that the agent did. */
const isPlainRead = sql`${calls.class} = 'read' and ${calls.success}`;
const shownOutput = sql`case when ${isPlainRead} then null else ${calls.output} end`.mapWith(calls.output);
const shownArgs = sql`coalesce(${calls.editedArgs}, ${calls.args})`.mapWith(calls.args);

function resultOf({ success, interrupted }: Pick<CallRecord, "success" | "interrupted">): string {
  if (interrupted) return "did not run to its end";
  return success === null ? "none was reported" : success ? "succeeded" : "failed";
}

/** Changes when a call is added to them, or reports its result. */
export async function digestOfCalls(db: Db, review: ReviewRow): Promise<string> {
  const columns = { pk: calls.pk, observation: calls.observationDigest };
  return digest(await db.select(columns).from(calls).where(callsBehind(review)).orderBy(calls.pk));
}

/** Measured in the database, so that a step with gigabytes of output is never loaded. */
async function sizeOfCalls(ctx: Services, review: ReviewRow): Promise<number> {
  const size = sql`coalesce(sum(length(concat(${calls.tool}, ${shownArgs}, ${calls.error}, ${shownOutput}))), 0)`;
  return only(
    await ctx.db
      .select({ size: size.mapWith(Number) })
      .from(calls)
      .where(callsBehind(review)),
  ).size;
}

async function observedCalls(ctx: Services, review: ReviewRow): Promise<object[]> {
  const { tool, success, interrupted, error } = calls;
  const rows = await ctx.db
    .select({ tool, args: shownArgs, success, interrupted, error, output: shownOutput })
    .from(calls)
    .where(callsBehind(review))
    .orderBy(calls.pk);
  return rows.map((call) => ({
    tool: call.tool,
    args: call.args,
    result: resultOf(call),
    error: call.error ?? undefined,
    output: call.output ?? undefined,
  }));
}

async function stepEvidence(ctx: Services, run: RunRow, review: ReviewRow) {
  const itsAttempt = eq(attempts.pk, review.attemptPk ?? 0);
  const { position, pre, post } = only(await ctx.db.select().from(attempts).where(itsAttempt));
  const trail = await selectAttemptRows(ctx, run, between(attempts.position, position - TRAIL_LENGTH, position - 1));
  return {
    flagged_because: review.reasons,
    commitment: pre,
    report: post,
    earlier_steps: trail.map(({ title, attempt, state }) => ({ title, attempt, state })),
  };
}

/** The message that the model is sent about a review, or the reason why it cannot be sent whole. */
export async function messageAbout(
  ctx: Services,
  run: RunRow,
  review: ReviewRow,
): Promise<{ message: string; callsDigest: string } | Withheld> {
  const { db, settings } = ctx;
  const limit = settings.HOLDPOINT_MODEL_MAX_CHARACTERS;
  // Taken first, so that a call which arrives during the reads below counts as unseen.
  const callsDigest = await digestOfCalls(db, review);
  if ((await sizeOfCalls(ctx, review)) > limit) return tooLong(limit);
  const step = review.kind === "step" ? await stepEvidence(ctx, run, review) : undefined;
  if (step?.report?.output_cut) return { withheld: "The step's output was shortened before it was reported." };
  const { files, checks, effects, claims, findings, missing } = await evidenceOfReview(ctx, run, review);
  if (
    boundFiles(files).missing.length > 0 ||
    files.some(({ source, diff, diff_note }) => source === "tree" && diff && diff_note)
  )
    return { withheld: "A diff was too long to be kept whole." };
  const evidence = {
    // Files that were worked out from calls would only repeat those calls' arguments.
    observed: {
      files: files.filter(({ source }) => source === "tree"),
      checks,
      effects,
      claims,
      findings: findings.map(({ text }) => text),
      missing,
    },
    goal: run.details.goal,
    ...(step ?? review.request),
    observed_calls: await observedCalls(ctx, review),
  };
  return { ...messageOf(evidence, limit), callsDigest };
}
