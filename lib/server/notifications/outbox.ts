import { and, desc, eq, gt, inArray, sql } from "drizzle-orm";
import { prepared } from "@/db/prepared";
import { channels, dbNow, deliveries, type ReviewRow, reviews } from "@/db/schema";
import { passesFilter } from "@/lib/contract/channels";
import { RISKS } from "@/lib/contract/reviews";
import { secondsFromNow } from "@/lib/server/queries";
import { newId } from "@/lib/server/tokens";
import type { Tx } from "@/lib/server/transaction";

/** After a message about a run, further reviews that it opens within this time share one more. */
const BURST_SECONDS = 10;
const MAX_REMINDER_LEAD_MS = 15 * 60_000;

async function channelsFor(tx: Tx, projectPk: number, subject: Parameters<typeof passesFilter>[1]) {
  // Locked, so that a channel which is being removed cannot fail the agent's write.
  const all = await tx.db
    .select()
    .from(channels)
    .where(and(eq(channels.projectPk, projectPk), eq(channels.disabled, false)))
    .for("key share");
  return all.filter(({ filter }) => passesFilter(filter, subject));
}

/** A handoff has no deadline, and so no reminder. */
export async function announceHandoff(tx: Tx, ticket: { pk: number; projectPk: number }): Promise<void> {
  for (const { pk, escalation } of await channelsFor(tx, ticket.projectPk, { kind: "handoff", risk: "medium" })) {
    if (!escalation)
      await tx.db
        .insert(deliveries)
        .values({ id: newId("msg"), channelPk: pk, ticketPk: ticket.pk, type: "handoff.operator", reviewIds: [] });
  }
}

/** Queues the messages for a review that now waits for people. The caller holds the run's lock. */
export async function announce(tx: Tx, review: ReviewRow): Promise<void> {
  for (const channel of await channelsFor(tx, review.projectPk, {
    kind: review.kind,
    risk: RISKS[review.riskRank] ?? "high",
  })) {
    const type = channel.escalation ? "review.reminder" : "review.opened";
    const row = { id: newId("msg"), channelPk: channel.pk, runPk: review.runPk, type } as const;
    const ofRun = and(
      eq(deliveries.runPk, review.runPk),
      eq(deliveries.channelPk, channel.pk),
      eq(deliveries.type, type),
    );
    const recent = and(ofRun, gt(deliveries.createdAt, secondsFromNow(-BURST_SECONDS)));
    const [last] = await tx.db.select().from(deliveries).where(recent).orderBy(desc(deliveries.pk)).limit(1);
    const inBurst =
      last &&
      (await tx.db.$count(reviews, and(inArray(reviews.id, last.reviewIds), eq(reviews.status, "pending")))) > 0;

    const span = review.deadline.getTime() - review.createdAt.getTime();
    const reminderAt = new Date(review.deadline.getTime() - Math.min(span / 4, MAX_REMINDER_LEAD_MS));
    const joinable =
      inBurst &&
      (!channel.escalation || Math.abs(last.dueAt.getTime() - reminderAt.getTime()) <= BURST_SECONDS * 1_000);
    const unsent = joinable && and(eq(deliveries.pk, last.pk), eq(deliveries.attempts, 0), gt(deliveries.dueAt, dbNow));
    const joined = unsent
      ? await tx.db
          .update(deliveries)
          .set({ reviewIds: sql`array_append(review_ids, ${review.id})` })
          .where(unsent)
          .returning({ pk: deliveries.pk })
      : [];
    if (joined.length > 0) continue;

    const dueAt = channel.escalation ? reminderAt : secondsFromNow(inBurst ? Math.min(BURST_SECONDS, span / 4_000) : 0);
    await tx.db.insert(deliveries).values({ ...row, reviewIds: [review.id], dueAt });
  }
}

const selectRewritable = prepared((db) =>
  db
    .select({ replacesPk: deliveries.pk, channelPk: deliveries.channelPk, reviewIds: deliveries.reviewIds })
    .from(deliveries)
    .innerJoin(channels, and(eq(channels.pk, deliveries.channelPk), eq(channels.type, "slack_bot")))
    .where(
      and(
        eq(deliveries.runPk, sql.placeholder("runPk")),
        sql`${sql.placeholder("id")} = any(${deliveries.reviewIds})`,
        gt(deliveries.attempts, 0),
        sql`${deliveries.replacesPk} is null`,
      ),
    )
    .for("key share", { of: channels }),
);

/** Queues the rewriting of messages about a review that has closed, where a channel can do that. */
export async function announceClosed(tx: Tx, review: { id: string; runPk: number }): Promise<void> {
  const posted = await selectRewritable(tx.db, review);
  for (const row of posted)
    await tx.db.insert(deliveries).values({ ...row, id: newId("msg"), runPk: review.runPk, type: "review.closed" });
}
