import { and, eq, isNotNull } from "drizzle-orm";
import { calls, grants, type ReviewRow } from "@/db/schema";
import { YES_LASTS_SECONDS } from "@/lib/rules/reviews/kind";
import { only } from "@/lib/server/base/queries";
import type { Locked, ReviewHooks } from "@/lib/server/base/review-hooks";
import type { Tx } from "@/lib/server/base/transaction";
import { answerCall, reassess, requireNotDenied } from "@/lib/server/calls/answer-call";
import { scopesToGrant } from "@/lib/server/grants/scopes";
import { endGrants } from "@/lib/server/grants/store";
import { loadRecovery } from "@/lib/server/recovery/load";
import { budgetsToExtend, extendBudgets } from "@/lib/server/run-control/extend-budgets";
import { endRunIfTold } from "./end-run";

type AboutCall = { review: Pick<ReviewRow, "callPk"> };

const itsCall = ({ review }: AboutCall) => eq(calls.pk, review.callPk ?? 0);

const loadCall = async (tx: Tx, about: AboutCall) => only(await tx.db.select().from(calls).where(itsCall(about)));

const hasRun = async (tx: Tx, locked: Locked) =>
  (await tx.db.$count(calls, and(itsCall(locked), isNotNull(calls.observedAt)))) > 0;

/** For the kinds `tool` and `recovery`. */
export const call: Required<ReviewHooks> = {
  async onOpening(tx, locked) {
    await tx.db.update(calls).set({ reviewId: locked.review.id }).where(itsCall(locked));
  },
  async rulesMet(tx, about, edits) {
    const held = await loadCall(tx, about);
    const metBy = async (args: unknown) => (await reassess(tx, about.run, held, args)).consent.askingRules;
    return { proposed: await metBy(held.args), edited: edits ? await metBy(edits) : [] };
  },
  async beforeYes(tx, locked, { edits, extend, grant }) {
    const held = await loadCall(tx, locked);
    if (grant) scopesToGrant(held, grant, edits);
    if (extend) await budgetsToExtend(tx, locked, extend);
    // This is checked at each vote, so that the first voter already learns that a rule denies the call.
    const classed = await requireNotDenied(tx, locked.run, held, edits);
    return edits && classed.class === "risky" ? "high" : undefined;
  },
  async onDecision(tx, locked, decided) {
    await answerCall(tx, { ...locked, call: await loadCall(tx, locked) }, decided);
    const { by, resolution } = decided;
    if (resolution.outcome === "proceed" && by.type === "person") await extendBudgets(tx, locked, by, resolution);
    await endRunIfTold(tx, locked, decided);
  },
  yesLastsSeconds: () => YES_LASTS_SECONDS,
  // An agent may ask twice about a call that it has not run.
  wasActedOn: hasRun,
  async objectToYes(tx, locked) {
    const held = await loadCall(tx, locked);
    const { denying, asking } = (await reassess(tx, locked.run, held, held.editedArgs ?? held.args)).consent;
    if (denying)
      return { cause: "policy", why: `a rule of this project now forbids this call. ${denying.note ?? ""}`.trim() };
    if (asking && locked.review.decision?.decided_by.type !== "person")
      return { cause: "policy", why: "a rule of this project now asks a person about this call." };
    return undefined;
  },
  // Otherwise the same call, proposed again, would pass on the grant.
  onTakenBack: (tx, { run, review }, by) => endGrants(tx, by, run, "revoked", eq(grants.reviewId, review.id)),
  yesNeedsItsText: async (tx, locked) => !(await hasRun(tx, locked)),
  async objectToRenewal(tx, locked) {
    const { observedAt, taskId, fingerprint, card } = await loadCall(tx, locked);
    const { refusals } = await loadRecovery(tx.db, locked.run, taskId);
    return observedAt || refusals[fingerprint] !== card?.refusal
      ? "This call is over, or a person has answered for it since. Propose it again under a new call_id."
      : undefined;
  },
};
