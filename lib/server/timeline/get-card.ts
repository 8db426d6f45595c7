import { and, between, desc, eq, inArray, isNull, lt } from "drizzle-orm";
import { attempts, calls, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import type { Run } from "@/lib/contract/runs";
import type { CallRow, Card } from "@/lib/contract/timeline";
import { standsAsRule } from "@/lib/rules/policy/match";
import type { Ctx } from "@/lib/server/base/ctx";
import { peopleOnCard } from "@/lib/server/collaboration/colleagues";
import { mayReadEvidence } from "@/lib/server/evidence/of-attempt";
import { boundReviewEvidence, evidenceOfReview } from "@/lib/server/evidence/of-review";
import { getGateContext } from "@/lib/server/gates/read-gates";
import { isAmongVoters, isBarred } from "@/lib/server/reviews/cast-vote";
import { readReview } from "@/lib/server/reviews/load";
import { summaryColumns, toSummary } from "@/lib/server/reviews/shape";
import { findRun } from "@/lib/server/runs/load";
import { getRun, withShortGoal } from "@/lib/server/runs/read-runs";
import { stringifyExact } from "@/lib/text/json";
import { selectAttemptRows } from "./attempt-rows";
import { approvalOnCard } from "./card-approval";
import { exchangeBefore } from "./exchange";
import { viewAttempt } from "./get-attempt";
import { selectCallRows } from "./read-calls";

const EARLIER_STEPS = 3;
const RECENT_CALLS = 4;

function whyAgentIsGone(review: ReviewRow, run: Run): Card["agent_gone"] {
  if (run.key_revoked) return "key_revoked";
  if (run.status !== "running") return "run_ended";
  // Holdpoint opened this card by itself, about a call that is over.
  return review.kind === "step" && !review.attemptPk ? "not_waiting" : null;
}

async function evidenceOnCard(ctx: Ctx, run: RunRow, review: ReviewRow): Promise<Card["evidence"]> {
  // A step review without an attempt is about one call that is over, which its card shows whole.
  const hasRecord = review.kind === "step" ? review.attemptPk !== null : review.callPk !== null;
  if (!hasRecord || review.erasedAt || !mayReadEvidence(ctx.actor, run)) return null;
  return boundReviewEvidence(await evidenceOfReview(ctx, run, review));
}

async function callsBefore(ctx: Ctx, run: RunRow, callPk: number): Promise<CallRow[]> {
  const [held] = await ctx.db.select({ attemptPk: calls.attemptPk }).from(calls).where(eq(calls.pk, callPk));
  const ofItsStep = held?.attemptPk ? eq(calls.attemptPk, held.attemptPk) : isNull(calls.attemptPk);
  const latest = ctx.db
    .select({ pk: calls.pk })
    .from(calls)
    .where(and(eq(calls.runPk, run.pk), ofItsStep, lt(calls.pk, callPk)))
    .orderBy(desc(calls.pk))
    .limit(RECENT_CALLS);
  return (await selectCallRows(ctx, run, inArray(calls.pk, latest), RECENT_CALLS)).map(({ row }) => row);
}

async function offerIsRule({ db, actor }: Ctx, { callPk, actions }: ReviewRow): Promise<boolean> {
  if (!callPk || !actions.includes("continue_task")) return false;
  const [held] = await db.select({ card: calls.card }).from(calls).where(eq(calls.pk, callPk));
  return held?.card?.offer.every((scope) => standsAsRule(scope, actor.project.policy.rules)) ?? false;
}

export async function getCard(ctx: Ctx, id: string): Promise<Card> {
  const { db } = ctx;
  const {
    review,
    run: { id: runId },
  } = await readReview(ctx, id);
  const run = await findRun(ctx, runId);
  const attempt = review.attemptPk ? await viewAttempt(ctx, run, eq(attempts.pk, review.attemptPk)) : null;
  const [call] = review.callPk ? await selectCallRows(ctx, run, eq(calls.pk, review.callPk), 1) : [];
  const edits = (review.decision ?? review.votes.at(-1))?.edits;
  const before = attempt?.position ?? run.attemptCount + 1;

  const [shownRun, earlierSteps, feedback, [renewal], [followed], evidence, recentCalls] = await Promise.all([
    getRun(ctx, runId),
    selectAttemptRows(ctx, run, between(attempts.position, before - EARLIER_STEPS, before - 1)),
    attempt
      ? db
          .select(summaryColumns)
          .from(reviews)
          .innerJoin(attempts, eq(attempts.pk, reviews.attemptPk))
          .where(
            and(
              eq(attempts.runPk, run.pk),
              eq(attempts.stepId, attempt.step_id),
              lt(reviews.pk, review.pk),
              eq(reviews.status, "decided"),
            ),
          )
          .orderBy(reviews.pk)
          .limit(50)
      : [],
    db.select({ id: reviews.id }).from(reviews).where(eq(reviews.renewedFrom, id)),
    review.follows
      ? db
          .select(summaryColumns)
          .from(reviews)
          .where(and(eq(reviews.id, review.follows), eq(reviews.runPk, run.pk)))
      : [],
    evidenceOnCard(ctx, run, review),
    review.callPk ? callsBefore(ctx, run, review.callPk) : [],
  ]);
  return {
    review: toSummary(ctx, review, run),
    request_json: stringifyExact(review.request),
    edits_json: edits ? stringifyExact(edits) : null,
    erased: review.erasedAt !== null,
    agent_gone: whyAgentIsGone(review, shownRun),
    you: { voted: await isAmongVoters(db, ctx.actor, review), barred: await isBarred(db, ctx.actor, run, review) },
    approval: await approvalOnCard(ctx, run, review),
    people: await peopleOnCard(ctx, run, review),
    call: call?.row ?? null,
    offer_is_rule: await offerIsRule(ctx, review),
    run: withShortGoal(shownRun),
    attempt,
    earlier_feedback: feedback.map((row) => toSummary(ctx, row, run)),
    earlier_steps: earlierSteps,
    gate: await getGateContext(ctx, run, review),
    renewed_as: renewal?.id ?? null,
    evidence,
    recent_calls: recentCalls,
    exchange: await exchangeBefore(ctx, run, review),
    followed: followed ? toSummary(ctx, followed, run) : null,
  };
}
