// A call that passes a harness's hook and then the MCP proxy is proposed twice. The proxy's proposal can take over the
// approval that the hook was given. Only stored facts decide that, and whatever is in doubt leaves the call to a new card.
import { and, asc, eq, gt, isNull, or, sql } from "drizzle-orm";
import { type CallRecord, calls, type RunRow, reviews, runs } from "@/db/schema";
import type { ProposalInput } from "@/lib/contract/calls";
import { namesSameTool } from "@/lib/rules/calls/proxied-names";
import type { Consent } from "@/lib/rules/policy/consent";
import { only } from "@/lib/server/base/queries";
import type { Tx } from "@/lib/server/base/transaction";
import { currentReview } from "@/lib/server/reviews/load";
import { recheckApproval } from "@/lib/server/reviews/take-back";
import { sameJson } from "@/lib/text/json";
import { reassess } from "./answer-call";

/** A harness makes a call as soon as its hook has allowed it. */
const HANDOVER_SECONDS = 120;
const MAX_CANDIDATES = 100;

/** Storing `tryId` on the hook's call uses its approval up. */
export type HookApproval = { call: CallRecord; reviewId: string; tryId: string };

type Proxied = { run: RunRow; input: ProposalInput; consent: Consent };

function findCandidates(tx: Tx, { run }: Proxied, tryId: string) {
  const isFresh = gt(reviews.collectedAt, sql`now() - make_interval(secs => ${HANDOVER_SECONDS})`);
  return tx.db
    .select({ callPk: calls.pk, runPk: runs.pk, tool: calls.tool })
    .from(runs)
    .innerJoin(reviews, eq(reviews.runPk, runs.pk))
    .innerJoin(calls, and(eq(calls.pk, reviews.callPk), eq(calls.reviewId, reviews.id)))
    .where(
      and(
        eq(runs.projectPk, run.projectPk),
        eq(runs.status, "running"),
        or(eq(runs.creatorId, run.creatorId), run.ownerId ? eq(runs.ownerId, run.ownerId) : undefined),
        eq(reviews.outcome, "proceed"),
        isNull(calls.observedAt),
        or(and(isNull(calls.tryId), isFresh), eq(calls.tryId, tryId)),
      ),
    )
    .orderBy(asc(calls.tryId), asc(runs.pk), asc(calls.pk))
    .limit(MAX_CANDIDATES);
}

const isRisky = ({ uncovered }: Consent) => uncovered.some((part) => part.class === "risky");

/** Under another name a call can meet fewer rules, and so have needed fewer or other approvers. */
function askedAsMuch(atHook: Consent, atProxy: Consent): boolean {
  const wasMet = (rule: unknown) => atHook.askingRules.some((met) => sameJson(met, rule));
  return atProxy.askingRules.every(wasMet) && (isRisky(atHook) || !isRisky(atProxy));
}

/** A person's approval of this very call at a hook, if it still holds and is unused. It locks the hook's run. */
export async function findHookApproval(tx: Tx, proxied: Proxied): Promise<HookApproval | undefined> {
  const { input, consent } = proxied;
  const tryId = `proxy ${proxied.run.pk} ${input.call_id}`;
  for (const { callPk, runPk, tool } of await findCandidates(tx, proxied, tryId)) {
    if (!namesSameTool(tool, input.tool, input.proxy?.name_guessed === true)) continue;
    const run = only(await tx.db.select().from(runs).where(eq(runs.pk, runPk)).for("no key update"));
    const call = only(await tx.db.select().from(calls).where(eq(calls.pk, callPk)));
    const isUnused = call.route === "review" && !call.observedAt && !call.erased && (call.tryId ?? tryId) === tryId;
    const isSameFolder =
      Boolean(input.workspace) && [run.details.workspace, call.context.cwd].includes(input.workspace);
    if (!isUnused || !isSameFolder || !sameJson(call.editedArgs ?? call.args, input.args)) continue;

    const review = await recheckApproval(tx, run, await currentReview(tx, call.reviewId ?? ""));
    if (review.outcome !== "proceed" || review.decision?.decided_by.type !== "person") continue;
    if (askedAsMuch((await reassess(tx, run, call, input.args)).consent, consent))
      return { call, reviewId: review.id, tryId };
  }
  return undefined;
}
