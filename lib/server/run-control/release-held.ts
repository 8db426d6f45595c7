import { and, count, eq, not, type SQL } from "drizzle-orm";
import { calls, reviews, runs } from "@/db/schema";
import type { CallRequest } from "@/lib/contract/calls";
import type { Consent } from "@/lib/rules/policy/consent";
import { reasonInArguments } from "@/lib/rules/recovery/describe";
import { countsTowardsLimits, routeProposal, type Verdict } from "@/lib/rules/recovery/route";
import { Recovery } from "@/lib/rules/recovery/state";
import { resolveDecision } from "@/lib/rules/reviews";
import type { Identity } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { store } from "@/lib/server/base/executor";
import { only } from "@/lib/server/base/queries";
import type { Locked } from "@/lib/server/base/review-hooks";
import type { Tx } from "@/lib/server/base/transaction";
import { transact } from "@/lib/server/base/transaction";
import { reassess } from "@/lib/server/calls/answer-call";
import { grantsForCall, grantUses, heldGrants } from "@/lib/server/grants/store";
import { lockLimits } from "@/lib/server/limits/lock-limits";
import { loadRecovery } from "@/lib/server/recovery/load";
import { applyDecision } from "@/lib/server/reviews/apply-decision";
import { lockReview } from "@/lib/server/reviews/load";
import { modeInForce } from "@/lib/server/runs/load";
import { isBraked, isHeldByPauseAlone } from "@/lib/server/runs/paused";

/** How many cards a pause alone holds, for each key whose runs have no pause of their own. */
export function countHeldByKey(ctx: Services, projectPk: number): Promise<{ keyId: string; held: number }[]> {
  return ctx.db
    .select({ keyId: runs.creatorId, held: count() })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(and(eq(reviews.projectPk, projectPk), isHeldByPauseAlone, not(runs.paused)))
    .groupBy(runs.creatorId);
}

type Rerouted = { verdict: Verdict; consent: Consent };

/**
 * Routes a held call again, since the policy, its grants or its episode may have changed while it waited.
 * If it passes, it uses up its share of limits and grants.
 */
export async function passCall(tx: Tx, { run, review }: Locked, callPk: number, by: Identity): Promise<Rerouted> {
  const call = only(await tx.db.select().from(calls).where(eq(calls.pk, callPk)));
  const { classing, fingerprint, weigh } = (await reassess(tx, run, call, call.args)).assessment;
  const counted = call.grantIds ?? [];
  const held = grantsForCall(await heldGrants(tx, run, call), counted);
  const { consent, uses } = await lockLimits(tx, run, call.id, weigh(held));
  const { plan_before, plan_after } = review.request as CallRequest;
  const plan = { plan_before: plan_before ?? undefined, plan_after: plan_after ?? undefined };
  const mode = await modeInForce(tx, run);
  const verdict = routeProposal(
    new Recovery(await loadRecovery(tx.db, run, call.taskId)),
    { ...call.context, ...plan, taskId: call.taskId, fingerprint, classing, consent },
    { run: { ended: false, paused: false, mode }, stopCardExpired: false, hasModel: false },
  );
  if (countsTowardsLimits(verdict)) await store(tx, { changes: uses });
  if (verdict.reason === "grant")
    await store(
      tx,
      grantUses(
        { by, run, callId: call.id },
        held.filter(({ id }) => consent.grantIds.includes(id) && !counted.includes(id)),
      ),
    );
  return { verdict, consent };
}

/** Otherwise the card would name only a reason that has gone, and a person would pass the limit unawares. */
async function showFullLimit(tx: Tx, { run, review }: Locked, { verdict, consent }: Rerouted): Promise<void> {
  await tx.db
    .update(reviews)
    .set({
      reasons: ["over_limit", ...review.reasons],
      why: reasonInArguments(verdict, consent),
      request: { ...review.request, findings: consent.findings, limits: consent.totals },
    })
    .where(eq(reviews.pk, review.pk));
  const news = { project: run.projectPk, run: run.id, review: review.id };
  void tx.committed.then((committed) => committed && tx.bus.publish([news]));
}

async function passesNow(tx: Tx, locked: Locked, by: Identity): Promise<boolean> {
  const { callPk } = locked.review;
  if (!callPk) return (await modeInForce(tx, locked.run)) !== "human";
  const rerouted = await passCall(tx, locked, callPk, by);
  if (rerouted.verdict.reason === "over_limit") await showFullLimit(tx, locked, rerouted);
  return rerouted.verdict.route === "allow";
}

const GO_ON = { pause_lifted: "The pause was lifted. Go on.", budget_extended: "The budget was extended. Go on." };

/** Approves a card whose only reason has gone, unless something else would hold it now. */
export async function release(
  tx: Tx,
  locked: Locked,
  { by, cause }: { by: Identity; cause: keyof typeof GO_ON },
): Promise<boolean> {
  const { review, run } = locked;
  if (review.status !== "pending" || run.paused) return false;
  if (await tx.db.$count(runs, and(eq(runs.pk, run.pk), isBraked))) return false;
  if (!(await passesNow(tx, locked, by))) return false;
  const decision = { action: "continue" } as const;
  const resolution = { ...resolveDecision(review, decision), message: GO_ON[cause] };
  await applyDecision(tx, locked, { by, input: decision, resolution, cause });
  return true;
}

/**
 * Approves, in the actor's name, the cards that would have passed unasked but for a pause that has been lifted.
 * They take no second approval, since without the pause they would have taken none. Returns how many there were.
 */
export async function releaseHeld(ctx: Ctx, ofRuns: SQL | undefined): Promise<number> {
  const held = await ctx.db
    .select({ id: reviews.id })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(and(eq(reviews.projectPk, ctx.actor.project.pk), isHeldByPauseAlone, ofRuns))
    .orderBy(reviews.pk);
  let released = 0;
  for (const { id } of held) {
    const lifted = { by: ctx.actor, cause: "pause_lifted" } as const;
    if (await transact(ctx, async (tx) => release(tx, await lockReview(tx, id), lifted))) released++;
  }
  return released;
}
