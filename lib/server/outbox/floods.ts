import { and, desc, eq, isNull, ne, sql } from "drizzle-orm";
import { deliveries, reviews } from "@/db/schema";
import type { Cause } from "@/lib/contract/personal-notices";
import { secondsFromNow } from "@/lib/server/base/queries";
import { digest } from "@/lib/server/base/tokens";
import type { Tx } from "@/lib/server/base/transaction";

/** Only a key's latest messages are looked at, so that the check costs the same however many reviews are waiting. */
const LATEST = 40;
const MOST_UNANSWERED = 20;
const WINDOW_MS = 5 * 60_000;
/** The first summary waits this long, so that its count says how large the flood is. */
const GATHER_MS = 10_000;

/** A channel's own messages, or those that it carries for one person. */
export type Recipient = { channelPk: number; personId?: string; cause?: Cause };
type Source = Recipient & { keyId: string; runPk: number };

export const sentTo = ({ channelPk, personId }: Recipient) =>
  and(eq(deliveries.channelPk, channelPk), personId ? eq(deliveries.personId, personId) : isNull(deliveries.personId));

/** Whether too many of a key's latest messages in a channel are unanswered, or all were queued in the last minute. */
export async function isFlooding(tx: Tx, source: Source): Promise<boolean> {
  const latest = await tx.db
    .select({
      recent: sql<boolean>`${deliveries.createdAt} > ${secondsFromNow(-60)}`,
      status: sql<string>`(select own.status from ${reviews} own where own.id = deliveries.review_ids[1])`,
    })
    .from(deliveries)
    .where(and(sentTo(source), eq(deliveries.keyId, source.keyId), ne(deliveries.type, "key.flood")))
    .orderBy(desc(deliveries.pk))
    .limit(LATEST);
  const unanswered = latest.filter(({ status }) => status === "pending");
  return unanswered.length >= MOST_UNANSWERED || Boolean(latest[LATEST - 1]?.recent);
}

/**
 * Queues summaries in place of a review's own message, or of its reminder if `remindAt` is given. A summary's id follows
 * from its window of time, so runs and replicas that share no lock still queue only one for each window.
 */
export async function announceFlood(tx: Tx, source: Source, remindAt?: Date): Promise<void> {
  const now = Date.now();
  const window = Math.floor((remindAt?.getTime() ?? now) / WINDOW_MS);
  // This window's summary may have gone out already, and then the next one counts the review.
  const rows = (remindAt ? [window] : [window, window + 1]).map((each) => ({
    ...source,
    id: `msg_${digest([source.channelPk, source.keyId, each, ...(source.personId ? [source.personId] : [])]).slice(0, 22)}`,
    type: "key.flood" as const,
    reviewIds: [],
    dueAt: new Date(Math.max(each * WINDOW_MS, now + GATHER_MS)),
  }));
  await tx.db.insert(deliveries).values(rows).onConflictDoNothing();
}
