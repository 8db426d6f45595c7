import { and, eq, lte, ne, or } from "drizzle-orm";
import { attempts, type CallRecord, calls, dbNow, type RunRow, reviews } from "@/db/schema";
import { type ProposalInput, ROOT_TASK, type Routing } from "@/lib/contract/calls";
import { Problem } from "@/lib/contract/problem";
import { assess } from "@/lib/rules/recovery/assess";
import { messageFor } from "@/lib/rules/recovery/describe";
import { routeProposal } from "@/lib/rules/recovery/route";
import type { Recovery } from "@/lib/rules/recovery/state";
import { canBeWorkspace } from "@/lib/rules/workspace";
import type { Ctx } from "@/lib/server/base/ctx";
import type { ActorTx } from "@/lib/server/base/transaction";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { heldGrants, logGrantUses } from "@/lib/server/grants/store";
import { withRecovery } from "@/lib/server/recovery/store";
import { toReview } from "@/lib/server/reviews/shape";
import { claimRun, updateRun } from "@/lib/server/runs/load";
import { isPaused } from "@/lib/server/runs/paused";
import { answerRepeat } from "./answer-repeat";
import { openCallReview } from "./open-call-review";
import { classedColumns, contextOf, findCall, insertCall, proposalDigestOf, proposedEvent, updateCall } from "./record";
import { proposeRoutinely } from "./routine-calls";

export async function proposeCall(ctx: Ctx, runId: string, input: ProposalInput): Promise<Routing> {
  const routine = await proposeRoutinely(ctx, runId, input);
  if (routine) return routine;

  const proposalDigest = proposalDigestOf(input);
  return transact(ctx, async (tx) => {
    const claimed = await claimRun(tx, runId);
    const earlier = await findCall(tx, claimed, input.call_id);
    if (earlier?.proposalDigest && earlier.proposalDigest !== proposalDigest) {
      throw new Problem("conflict", "This call_id was used for another call. Give each call an id of its own.");
    }
    const stored = earlier && (await answerRepeat(tx, claimed, earlier, input.claim));
    if (stored) return stored;

    const workspace = input.workspace ?? input.cwd;
    const learnsWorkspace = !claimed.details.workspace && workspace && canBeWorkspace(workspace);
    const run = await updateRun(tx, claimed, learnsWorkspace ? { details: { ...claimed.details, workspace } } : {});
    const task_scope_id = input.task_scope_id ?? (input.scope_to_step ? await latestStepId(tx, run) : undefined);
    return withRecovery(tx, ctx.actor, run, (recovery) =>
      route(tx, run, recovery, { ...input, task_scope_id }, { proposalDigest, earlier }),
    );
  });
}

async function latestStepId(tx: Tx, run: RunRow): Promise<string | undefined> {
  const [latest] = await tx.db
    .select({ id: attempts.stepId })
    .from(attempts)
    .where(and(eq(attempts.runPk, run.pk), eq(attempts.position, run.attemptCount)));
  return latest?.id;
}

/** `earlier` is this same proposal, allowed before. It is routed afresh, so that a pause or a revocation holds. */
async function route(
  tx: ActorTx,
  run: RunRow,
  recovery: Recovery,
  input: ProposalInput,
  { proposalDigest, earlier }: { proposalDigest: string; earlier?: CallRecord },
): Promise<Routing> {
  const { actor } = tx;
  const place = { taskId: input.task_id ?? ROOT_TASK, taskScopeId: input.task_scope_id ?? null };
  const assessment = assess(input, contextOf(tx, run, input.cwd, actor.project.policy.rules));
  const { classing, fingerprint, weigh } = assessment;
  const consent = weigh(classing.parts.some(({ scope }) => scope) ? await heldGrants(tx, run, place) : []);
  const task = recovery.task(place.taskId);
  const proposal = { ...input, ...place, fingerprint, classing, consent };

  const counted = recovery.happenings.length;
  const verdict = routeProposal(recovery, proposal, {
    run: { ended: run.status !== "running", paused: isPaused(actor, run), mode: run.mode },
    stopCardExpired: task.stop !== undefined && (await stopCardExpired(tx, run, place.taskId, task.generation)),
    // A retry of what was allowed has been past the model's questions already.
    hasModel: tx.model !== undefined && !earlier,
  });
  const stillAllowed = earlier?.route === "allow" && verdict.route === "allow";
  if (stillAllowed) recovery.happenings.length = counted;
  const reason = stillAllowed && earlier.reason === "safe_retry" ? "safe_retry" : verdict.reason;
  const grantIds = verdict.reason === "grant" ? consent.grantIds : [];
  const { wouldBe } = verdict;
  const routed = {
    route: verdict.route,
    reason,
    message: messageFor(verdict, consent),
    generation: task.generation,
    grantIds,
    claim: verdict.route === "allow" ? (earlier?.claim ?? input.claim) : null,
    wouldBe:
      wouldBe && wouldBe.route !== "allow"
        ? { route: wouldBe.route, reason: wouldBe.reason, why: consent.concerns[0]?.sentence }
        : null,
  };

  if (earlier) await updateCall(tx, earlier, routed);
  const call =
    earlier ??
    (await insertCall(tx, run, input, { ...classedColumns(run, input, assessment), ...routed, proposalDigest }));
  if (!stillAllowed) tx.record(proposedEvent(actor, run, { id: call.id, ...routed, proposalDigest }));
  const newUses = grantIds.filter((id) => !earlier?.grantIds?.includes(id));
  await logGrantUses(tx, actor, run, newUses, call.id);
  for (const _ of newUses) recovery.count("grant_uses");

  const review =
    verdict.route === "review" ? await openCallReview(tx, run, recovery, { call, input, proposal, verdict }) : null;
  return {
    route: verdict.route,
    reason,
    message: routed.message,
    generation: task.generation,
    grant_ids: grantIds,
    review: review && toReview(tx, review, run),
  };
}

async function stopCardExpired(tx: Tx, run: RunRow, taskId: string, generation: number): Promise<boolean> {
  const unanswered = or(
    eq(reviews.status, "expired"),
    and(eq(reviews.status, "pending"), lte(reviews.deadline, dbNow)),
  );
  const cards = await tx.db
    .select({ card: calls.card })
    .from(reviews)
    .innerJoin(calls, eq(calls.reviewId, reviews.id))
    .where(
      and(
        eq(reviews.runPk, run.pk),
        eq(calls.pk, reviews.callPk),
        eq(calls.taskId, taskId),
        eq(calls.generation, generation),
        ne(reviews.kind, "plan"),
        unanswered,
      ),
    );
  return cards.some(({ card }) => card?.episodeStopped);
}
