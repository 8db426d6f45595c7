import { insert, update } from "@/db/changes";
import { calls, type RunRow } from "@/db/schema";
import { isPast } from "@/lib/contract/budgets";
import type { ProposalInput, Routing } from "@/lib/contract/calls";
import { Problem } from "@/lib/contract/problem";
import { checkoutsFor } from "@/lib/rules/checkouts";
import { safeOffer } from "@/lib/rules/insights/safe-offer";
import { limitsToRead } from "@/lib/rules/policy/limits";
import { type Assessment, assess } from "@/lib/rules/recovery/assess";
import { messageFor, whyItWouldStop } from "@/lib/rules/recovery/describe";
import { passInPilot } from "@/lib/rules/recovery/pilot";
import { countsTowardsLimits, type Proposal, routeProposal, type Verdict } from "@/lib/rules/recovery/route";
import { Recovery, type RecoveryState } from "@/lib/rules/recovery/state";
import type { PlanCtx } from "@/lib/server/base/ctx";
import { type Plan, planAfter } from "@/lib/server/base/executor";
import type { NewEvent } from "@/lib/server/base/transaction";
import { type ActiveGrant, grantsForCall, grantUses } from "@/lib/server/grants/store";
import { type Counted, lockLimits } from "@/lib/server/limits/lock-limits";
import { alignWaitingCards, recoveryWrites } from "@/lib/server/recovery/store";
import { openReview } from "@/lib/server/reviews/open-review";
import { toReview } from "@/lib/server/reviews/shape";
import type { BudgetFacts } from "@/lib/server/runs/budgets";
import { isPaused } from "@/lib/server/runs/paused";
import { touchRun } from "@/lib/server/runs/write-to-run";
import { answerHeldRepeat, answerRepeat } from "./answer-repeat";
import { draftCallReview } from "./draft-call-review";
import { retireFollowed } from "./follow-review";
import { findHookApproval, type HookApproval } from "./hook-approval";
import { type KnownCall, storedCall } from "./load";
import { classedColumns, contextOf, type Described, describedColumns, type PreparedCall } from "./record";

export type ProposalFacts = {
  /** With the workspace that this proposal names, if it is the first to name one. */
  run: RunRow;
  learnsWorkspace: boolean;
  place: Pick<KnownCall, "taskId" | "taskScopeId" | "attemptPk">;
  /** What is stored under the same call id. */
  earlier: KnownCall | undefined;
  episodes: RecoveryState;
  grants: ActiveGrant[];
  budgets: BudgetFacts;
  stopCardExpired: boolean;
  /** Why no further card may wait for this run, if that is so. */
  noRoom: string | undefined;
};

type Proposed = PreparedCall & { input: ProposalInput; proposalDigest: string };

export function planProposal(ctx: PlanCtx, facts: ProposalFacts, proposed: Proposed): Plan<Routing> {
  const { run, earlier } = facts;
  const { input, proposalDigest } = proposed;
  if (earlier?.proposalDigest && earlier.proposalDigest !== proposalDigest)
    throw new Problem("conflict", "This call_id was used for another call. Give each call an id of its own.");
  if (earlier?.reviewId) return { finish: (tx) => answerHeldRepeat(tx, run, earlier, input.claim) };
  const reply = earlier && answerRepeat(run, earlier, input.claim);
  // A proposal that was allowed before is routed afresh, so that a pause or a revocation holds.
  return reply ? { reply } : planRouting(ctx, facts, proposed);
}

function route(
  ctx: PlanCtx,
  facts: ProposalFacts,
  recovery: Recovery,
  proposal: Proposal,
): Verdict & { message: string } {
  const { run, earlier, stopCardExpired, noRoom } = facts;
  const standing = { ended: run.status !== "running", paused: isPaused(ctx.actor, run), mode: run.mode };
  const ruled = routeProposal(recovery, proposal, {
    run: standing,
    stopCardExpired,
    overBudget: facts.budgets.standing.some(isPast),
    // A retry of a call that was allowed has already passed the model, and is not shown to it again.
    hasModel: ctx.model !== undefined && !earlier,
    wasAllowed: earlier?.route === "allow" && earlier.reason !== "pilot",
  });
  const verdict = ctx.actor.project.policy.pilot ? passInPilot(recovery, proposal, standing, ruled) : ruled;
  if (verdict.route === "review" && noRoom)
    return { route: "deny", reason: "too_many_waiting", message: `${noRoom} Then propose it under a new call_id.` };
  const keepsReason = ruled.route === "allow" && earlier?.reason === "safe_retry";
  return { ...verdict, message: messageFor(verdict, proposal.consent), ...(keepsReason && { reason: "safe_retry" }) };
}

function planRouting(ctx: PlanCtx, facts: ProposalFacts, proposed: Proposed): Plan<Routing> {
  const { input, fingerprint } = proposed;
  const { run } = facts;
  const placed = { ...input, checkouts: checkoutsFor(run.details, input.checkout) };
  const assessment = assess(input, contextOf(ctx, run, placed, ctx.actor.project.policy.rules), fingerprint);
  // A call that follows a card is shown as that card showed it, whatever grant the first answer made.
  const follows = input.follows ?? facts.episodes.questions[fingerprint];
  const consent = assessment.weigh(follows ? [] : grantsForCall(facts.grants, facts.earlier?.grantIds ?? []));

  function planWithinLimits(atHook?: HookApproval): Plan<Routing> {
    const planWith = (counted: Counted) =>
      planWeighed(ctx, facts, { ...proposed, ...counted, placed, assessment, atHook });
    if (limitsToRead(consent).length === 0) return planWith({ consent, uses: [] });
    return planAfter((tx) => lockLimits(tx, run, input.call_id, consent), planWith);
  }
  if (!input.proxy || (!consent.asking && consent.uncovered.length === 0)) return planWithinLimits();
  // Runs are locked before limits, here as everywhere.
  return planAfter((tx) => findHookApproval(tx, { run, input, consent }), planWithinLimits);
}

type Weighed = Proposed & Counted & { placed: Described; assessment: Assessment; atHook: HookApproval | undefined };

function planWeighed(ctx: PlanCtx, facts: ProposalFacts, weighed: Weighed): Plan<Routing> {
  const { input, proposalDigest, fingerprint, storedArgs, placed, assessment, consent, atHook } = weighed;
  const { run, place, earlier } = facts;
  const by = ctx.actor;
  const recovery = new Recovery(facts.episodes);
  const { generation } = recovery.task(place.taskId);
  const hold = input.hold || input.follows !== undefined;
  const { classing } = assessment;
  const proposal = { ...input, ...place, hold, fingerprint, classing, consent, approvedAtHook: atHook !== undefined };
  const verdict = route(ctx, facts, recovery, proposal);
  const { reason, message, wouldBe } = verdict;

  const grantIds = reason === "grant" ? consent.grantIds : [];
  const usedBefore = earlier?.grantIds ?? [];
  const newlyUsed = facts.grants.filter(({ id }) => grantIds.includes(id) && !usedBefore.includes(id));
  for (const _ of newlyUsed) recovery.count("grant_uses");
  const ofGrants = grantUses({ by, run, callId: input.call_id }, newlyUsed);

  const classed = classedColumns(run, input, assessment);
  const held =
    verdict.route === "review"
      ? draftCallReview(ctx, recovery, { input, proposal, verdict, budgets: facts.budgets.standing, ...classed })
      : undefined;
  // Kept as a card keeps it, so that erasing the call also removes a rule that was made of it.
  const suggested =
    reason === "pilot" && wouldBe ? { episodeStopped: false, offer: safeOffer(wouldBe, consent) } : undefined;
  const routed = {
    route: verdict.route,
    reason,
    message,
    generation,
    card: held?.card ?? suggested,
    grantIds: [...new Set([...usedBefore, ...grantIds])],
    tryId: verdict.route === "allow" ? (earlier?.tryId ?? input.claim ?? null) : null,
    wouldBe:
      wouldBe && wouldBe.route !== "allow"
        ? { route: wouldBe.route, reason: wouldBe.reason, why: whyItWouldStop(wouldBe, consent) }
        : null,
  };
  const ofCall = earlier
    ? update(calls, earlier, routed)
    : insert(calls, {
        ...describedColumns(run, placed),
        ...place,
        ...classed,
        ...routed,
        args: storedArgs,
        proposalDigest,
      });
  const taken = reason === "approved_at_hook" ? atHook : undefined;
  const ofHook = taken ? [update(calls, taken.call, { tryId: taken.tryId })] : [];
  const data = {
    call_id: input.call_id,
    route: verdict.route,
    reason,
    digest: proposalDigest,
    ...(taken && { approved_in: taken.reviewId }),
  };
  const stillAllowed = earlier?.route === "allow" && verdict.route === "allow";
  const proposedEvents: NewEvent[] = stillAllowed ? [] : [{ type: "call.proposed", by, run, data }];

  const { episodeChanges, ...ofEpisodes } = recoveryWrites({ by, run }, facts.episodes, recovery);
  const ofRun = touchRun(run, { ...facts.budgets.worked, ...(facts.learnsWorkspace && { details: run.details }) });
  const ofLimits = countsTowardsLimits(verdict) ? weighed.uses : [];
  const writes = {
    changes: [ofCall, ofRun, ...ofHook, ...ofLimits, ...ofGrants.changes, ...ofEpisodes.changes],
    events: [...proposedEvents, ...ofGrants.events, ...ofEpisodes.events],
  };
  const reply = { route: verdict.route, reason, message, generation, grant_ids: grantIds, review: null };
  if (!held && !input.follows && episodeChanges.length === 0) return { ...writes, reply };
  return {
    ...writes,
    async finish(tx) {
      await alignWaitingCards(tx, run, episodeChanges);
      if (input.follows) await retireFollowed(tx, run, input.follows);
      if (!held) return reply;
      const { pk: callPk } = await storedCall(tx.db, run, input.call_id);
      const storedRequest = { ...held.draft.request, ...("args" in held.draft.request && { args: storedArgs }) };
      const follows = input.follows ?? held.card.question;
      return {
        ...reply,
        review: toReview(tx, await openReview(tx, by, run, { ...held.draft, storedRequest, callPk, follows }), run),
      };
    },
  };
}
