import { and, eq, gt } from "drizzle-orm";
import { dbNow, type RunRow, reviews } from "@/db/schema";
import { type Budgets, extendedLimit, isPast, MEASURES, stillToExtend } from "@/lib/contract/budgets";
import type { CallRequest } from "@/lib/contract/calls";
import { Problem } from "@/lib/contract/problem";
import type { Resolution } from "@/lib/rules/reviews/kind";
import { type Identity, SYSTEM } from "@/lib/server/base/actor";
import type { Locked } from "@/lib/server/base/review-hooks";
import type { Tx } from "@/lib/server/base/transaction";
import { currentPolicy } from "@/lib/server/reviews/demands";
import { loadBudgets } from "@/lib/server/runs/budgets";
import { updateRun } from "@/lib/server/runs/load";
import { passCall, release } from "./release-held";

async function currentStanding(tx: Tx, run: RunRow) {
  const { budgets } = await currentPolicy(tx, run);
  return (await loadBudgets(tx.db, run, budgets)).standing;
}

/** The budgets that a yes to this card would extend now. It refuses an amount that would not be applied. */
export async function budgetsToExtend(tx: Tx, { run, review }: Locked, amounts: Budgets | undefined) {
  const { over_budget: shown } = review.request as CallRequest;
  const due = shown ? stillToExtend(shown, await currentStanding(tx, run)) : [];
  if (MEASURES.some((measure) => amounts?.[measure] && !due.some((budget) => budget.measure === measure)))
    throw new Problem("conflict", "This budget was extended or changed meanwhile. Answer again without an amount.");
  return due;
}

/**
 * Holdpoint lets these go in its own name. Nobody has read them, and a person's yes would make a hook skip its
 * harness's own prompt.
 */
async function releaseHeldByBudget(tx: Tx, run: RunRow): Promise<void> {
  const held = await tx.db
    .select()
    .from(reviews)
    .where(
      and(
        eq(reviews.runPk, run.pk),
        eq(reviews.status, "pending"),
        gt(reviews.deadline, dbNow),
        eq(reviews.reasons, ["over_budget"]),
      ),
    )
    .orderBy(reviews.pk)
    .for("update");
  for (const review of held) await release(tx, { run, review }, { by: SYSTEM, cause: "budget_extended" });
}

/** Carries out a person's yes to a call that was past a budget, and frees the calls that only that budget held. */
export async function extendBudgets(
  tx: Tx,
  locked: Locked,
  by: Identity,
  { extend: amounts, edits }: Resolution,
): Promise<void> {
  const { reasons, callPk } = locked.review;
  // Its card named no limit, so the call uses up its share of limits and grants as if it had passed unasked.
  if (callPk && !edits && reasons.join() === "over_budget") await passCall(tx, locked, callPk, by);
  const due = await budgetsToExtend(tx, locked, amounts);
  if (due.length === 0) return;
  const limits = Object.fromEntries(due.map((each) => [each.measure, extendedLimit(each, amounts?.[each.measure])]));
  const run = await updateRun(tx, locked.run, { extendedBudgets: { ...locked.run.extendedBudgets, ...limits } });
  for (const { measure, spent, limit } of due) {
    const data = { measure, spent, previous_limit: limit, limit: limits[measure] };
    tx.record({ type: "run.budget_extended", by, run, reviewId: locked.review.id, data });
  }
  if (!(await currentStanding(tx, run)).some(isPast)) await releaseHeldByBudget(tx, run);
}
