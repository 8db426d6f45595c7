import { and, eq, gt, ne, sql, sum } from "drizzle-orm";
import { type Change, insert } from "@/db/changes";
import { limitUses, type RunRow, statementTime } from "@/db/schema";
import type { Consent } from "@/lib/rules/policy/consent";
import { type CallLimit, limitsToRead, withTotals } from "@/lib/rules/policy/limits";
import { lockName } from "@/lib/server/base/lock-name";
import { only } from "@/lib/server/base/queries";
import type { Tx } from "@/lib/server/base/transaction";
import { keyedDigest, ruleDigestOf } from "./digests";

/** A consent with its totals, and the rows to store if the call is to count. */
export type Counted = { consent: Consent; uses: Change[] };

type Digests = { ruleDigest: string; tallyDigest: string; callDigest: string };

/** The call's own use is left out, so that a retry is not set against itself. */
async function usedInWindow(tx: Tx, { limit, tallyDigest, callDigest }: CallLimit & Digests): Promise<string> {
  const start = sql`${statementTime} - make_interval(secs => ${limit.window_seconds})`;
  const inWindow = and(eq(limitUses.tallyDigest, tallyDigest), gt(limitUses.createdAt, start));
  const rows = await tx.db
    .select({ used: sum(limitUses.amount) })
    .from(limitUses)
    .where(and(inWindow, ne(limitUses.callDigest, callDigest)));
  return only(rows).used ?? "0";
}

function toUse({ projectPk }: RunRow, each: CallLimit & Digests): Change {
  const { ruleDigest, tallyDigest, callDigest, amount, limit } = each;
  const sweepAt = new Date(Date.now() + limit.window_seconds * 1_000);
  // A retry finds its row there, which keeps its time.
  return insert(
    limitUses,
    { projectPk, ruleDigest, tallyDigest, callDigest, amount, sweepAt },
    { key: ["callDigest", "tallyDigest"] },
  );
}

/**
 * Reads the totals of a call's limits, which no other run or replica can add to until this transaction ends.
 * The caller holds the run's lock, and is in no batch: the writes of a batch share its locks, and do not see each other.
 */
export async function lockLimits(tx: Tx, run: RunRow, callId: string, consent: Consent): Promise<Counted> {
  const callDigest = keyedDigest(tx, run.pk, callId);
  const withDigests = (each: CallLimit) => {
    const ruleDigest = ruleDigestOf(tx, each.rule);
    return { ...each, ruleDigest, callDigest, tallyDigest: keyedDigest(tx, run.projectPk, ruleDigest, each.per) };
  };
  // Rules that share a count get one use, which lasts for the longest of their windows.
  const longestLast = consent.limits.toSorted((a, b) => a.limit.window_seconds - b.limit.window_seconds);
  const tallies = new Map(longestLast.map(withDigests).map((each) => [each.tallyDigest, each]));
  // In one order everywhere, which rules out deadlocks.
  for (const tallyDigest of [...tallies.keys()].sort()) await lockName(tx, `limit ${tallyDigest}`);

  const used = new Map<CallLimit, string>();
  for (const each of limitsToRead(consent)) used.set(each, await usedInWindow(tx, withDigests(each)));
  return {
    consent: withTotals(consent, (each) => used.get(each) as string),
    // A limit bounds the rows in its window only if each of them adds to it.
    uses: [...tallies.values()].filter(({ amount }) => amount !== "0").map((each) => toUse(run, each)),
  };
}
