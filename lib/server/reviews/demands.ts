import { eq } from "drizzle-orm";
import { projects, type ReviewRow, type RunRow } from "@/db/schema";
import type { Rule, StoredPolicy } from "@/lib/contract/policy";
import { RISKS, type Risk } from "@/lib/contract/reviews";
import { riskUnderRules } from "@/lib/rules/recovery/describe";
import { approvalUnder, namesApprovers } from "@/lib/rules/reviews/approvers";
import { approvalsRequired } from "@/lib/rules/reviews/votes";
import { projectRef } from "@/lib/server/access/enter-project";
import type { Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import type { Tx } from "@/lib/server/base/transaction";
import type { JsonObject } from "@/lib/text/json";

/** What a yes to a review takes, before any vote is counted. */
export type Demands = Pick<ReviewRow, "approvalsRequired" | "approval">;

type Judged = {
  policy: StoredPolicy;
  run: RunRow;
  review: Pick<ReviewRow, "kind" | "riskRank"> & Partial<Pick<ReviewRow, "callPk" | "approvalsRequired">>;
  /** The arguments that the yes would put in place of the proposed ones. */
  edits?: JsonObject | null;
  /** In place of the card's own, where the edit has raised it. */
  risk?: Risk;
};

export async function currentPolicy({ db }: Services, { projectPk }: { projectPk: number }): Promise<StoredPolicy> {
  return only(await db.select({ policy: projectRef.policy }).from(projects).where(eq(projects.pk, projectPk))).policy;
}

/** A model is not one of two people, and is in no team. */
export const takesPeople = ({ approvalsRequired, approval }: Demands): boolean =>
  approvalsRequired > 1 || approval !== null;

const bearsOnApproval = (rule: Rule) => namesApprovers(rule) || rule.risk === "high";

/** Judges a review afresh, since the policy may have changed after its card was opened. */
export async function demandsOn(tx: Tx, { policy, run, review, edits, risk }: Judged): Promise<Demands> {
  const { kind, riskRank, callPk = null } = review;
  const met = policy.rules.some(bearsOnApproval)
    ? await tx.reviewHooks[kind].rulesMet?.(tx, { run, review: { callPk } }, edits ?? undefined)
    : undefined;
  const riskNow = riskUnderRules(risk ?? RISKS[riskRank] ?? "high", met ? [...met.proposed, ...met.edited] : []);
  const people = Math.max(review.approvalsRequired ?? 1, approvalsRequired(policy, { kind, risk: riskNow }));
  return { approvalsRequired: people, approval: met ? approvalUnder(met, people) : null };
}
