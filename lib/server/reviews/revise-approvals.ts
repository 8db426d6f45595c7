import { and, eq, isNotNull, type SQL } from "drizzle-orm";
import { type ReviewRow, type RunRow, reviews, runs } from "@/db/schema";
import type { StoredPolicy } from "@/lib/contract/policy";
import { namesApprovers } from "@/lib/rules/reviews/approvers";
import type { Services } from "@/lib/server/base/ctx";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { announceNewApprovers } from "@/lib/server/outbox/announce";
import { sameJson } from "@/lib/text/json";
import { tellAddressees } from "./addressees";
import { currentPolicy, demandsOn } from "./demands";
import { type SummaryRow, summaryColumns } from "./shape";
import { recheckApprovals } from "./take-back";
import { approvalAfter } from "./who-may-approve";

/** Returns whether anything changed. The caller holds the locks of run and review. */
async function revise(tx: Tx, policy: StoredPolicy, run: RunRow, review: SummaryRow): Promise<boolean> {
  const demands = await demandsOn(tx, { policy, run, review, edits: review.votes.at(-1)?.edits });
  const voterIds = review.votes.map(({ by }) => by.id);
  const approval = await approvalAfter(tx.db, { policy, run, review: { ...review, ...demands } }, voterIds);
  if (sameJson(approval, review.approval)) return false;
  await tx.db.update(reviews).set({ approval }).where(eq(reviews.pk, review.pk));
  if (!review.modelUntil) {
    await announceNewApprovers(tx, { ...review, approval }, review.approval);
    await tellAddressees(tx, run, { ...review, approval });
  }
  return true;
}

async function reviseRun(tx: Tx, runPk: number, concerned: SQL | undefined): Promise<Pick<ReviewRow, "id">[]> {
  const [run] = await tx.db.select().from(runs).where(eq(runs.pk, runPk)).for("no key update");
  if (!run) return [];
  const policy = await currentPolicy(tx, run);
  const waiting = await tx.db
    .select(summaryColumns)
    .from(reviews)
    .where(and(eq(reviews.runPk, runPk), concerned))
    .orderBy(reviews.pk)
    .for("update");
  const changed = [];
  for (const review of waiting) if (await revise(tx, policy, run, review)) changed.push(review);
  return changed;
}

/**
 * After a change to the policy, a team or a role: takes back each uncollected yes that no longer holds, and brings up to
 * date whom each waiting card says that it waits for.
 */
export async function reviseApprovals(ctx: Services, projectPk: number): Promise<void> {
  await recheckApprovals(ctx, projectPk);
  const { rules } = await currentPolicy(ctx, { projectPk });
  const concerned = and(
    eq(reviews.status, "pending"),
    isNotNull(rules.some(namesApprovers) ? reviews.callPk : reviews.approval),
  );
  const waiting = await ctx.db
    .selectDistinct({ runPk: reviews.runPk })
    .from(reviews)
    .where(and(eq(reviews.projectPk, projectPk), concerned));
  for (const { runPk } of waiting) {
    const changed = await transact(ctx, (tx) => reviseRun(tx, runPk, concerned));
    ctx.bus.publish(changed.map(({ id }) => ({ project: projectPk, review: id })));
  }
}
