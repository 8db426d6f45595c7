import { and, eq, inArray, lte, sql } from "drizzle-orm";
import { channels, deliveries, projects, reviews, runs, statementTime, tickets } from "@/db/schema";
import { handoffNotice, type Notice, noticeOf } from "@/lib/contract/notice";
import { paths } from "@/lib/contract/paths";
import { oneLine } from "@/lib/contract/text";
import { describeError } from "@/lib/server/errors";
import { secondsFromNow } from "@/lib/server/queries";
import { summaryColumns, toSummary } from "@/lib/server/reviews/shape";
import { runtime } from "@/lib/server/runtime";
import { decrypt } from "@/lib/server/secrets";
import { DeliveryError, tryAgain } from "@/lib/services/egress";
import { type Secrets, sendNotice } from "@/lib/services/send-notice";

type Row = typeof deliveries.$inferSelect;
type ChannelRow = typeof channels.$inferSelect;

const SEND_TIMEOUT_MS = 15_000;
/** Longer than any send. After it, a delivery whose replica died is sent again, under the same id. */
const LEASE_SECONDS = 30;
const BACKOFF_SECONDS = [5, 30, 120, 600, 1_800, 3_600];

export function claimDeliveries(room: number): Promise<Row[]> {
  const { db } = runtime();
  const isDue = and(eq(deliveries.status, "pending"), lte(deliveries.dueAt, statementTime));
  const next = db
    .select({ pk: deliveries.pk })
    .from(deliveries)
    .where(isDue)
    .orderBy(deliveries.dueAt)
    .limit(room)
    .for("update", { skipLocked: true });
  // Without its error it cannot be retried by hand, which would send it a second time.
  return db
    .update(deliveries)
    .set({ attempts: sql`${deliveries.attempts} + 1`, dueAt: secondsFromNow(LEASE_SECONDS), error: null })
    .where(inArray(deliveries.pk, next))
    .returning();
}

export async function sendTo(channel: ChannelRow, notice: Notice, message: Parameters<typeof sendNotice>[2]) {
  const { settings } = runtime();
  const secrets = decrypt<Secrets>(channel.encrypted, channel.id);
  if (!secrets)
    throw new DeliveryError(
      "Its settings cannot be decrypted, because HOLDPOINT_SECRET has changed. Add the channel again.",
    );
  const egress = {
    allowPrivate: settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS,
    slackApiUrl: settings.HOLDPOINT_SLACK_API_URL,
    signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
  };
  return sendNotice(secrets, notice, message, egress);
}

/** Nothing, if there is no longer anything to say. */
async function compose(delivery: Row, project: string): Promise<Notice | undefined> {
  if (delivery.ticketPk) {
    const [ticket] = await runtime()
      .db.select()
      .from(tickets)
      .where(and(eq(tickets.pk, delivery.ticketPk), eq(tickets.status, "WORK_STATUS_OPERATOR")));
    return ticket && handoffNotice(ticket, runtime().publicUrl + paths.ticket(ticket.id), project);
  }
  const rows = await runtime()
    .db.select({ review: summaryColumns, run: { id: runs.id, agent: runs.agent } })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(inArray(reviews.id, delivery.reviewIds))
    .orderBy(reviews.riskRank, reviews.pk);
  const all = rows.map(({ review, run }) => toSummary(review, run));
  const [waiting, ...more] = all.filter(({ status }) => status === "pending");
  if (waiting)
    return noticeOf(
      delivery.type === "review.reminder" ? delivery.type : "review.opened",
      waiting,
      project,
      more.map(({ id }) => id),
    );
  return delivery.type === "review.closed" && all[0] ? noticeOf("review.closed", all[0], project) : undefined;
}

async function send(delivery: Row, channel: ChannelRow, project: string): Promise<Partial<Row>> {
  const [earlier] = delivery.replacesPk
    ? await runtime().db.select().from(deliveries).where(eq(deliveries.pk, delivery.replacesPk))
    : [];
  if (earlier?.status === "pending") throw tryAgain("The message that it rewrites has not been sent yet.");
  const notice = await compose(delivery, project);
  if (!notice || (delivery.replacesPk && !earlier?.sentAs)) return { status: "skipped", error: null };
  const sentAs = await sendTo(channel, notice, { id: delivery.id, replacing: earlier?.sentAs ?? undefined });
  return { status: "sent", error: null, sentAs, sentAt: new Date() };
}

export async function deliver(delivery: Row): Promise<void> {
  const { db, bus } = runtime();
  const [found] = await db
    .select()
    .from(channels)
    .innerJoin(projects, eq(projects.pk, channels.projectPk))
    .where(eq(channels.pk, delivery.channelPk));
  if (!found) return;
  const thisTry = and(eq(deliveries.pk, delivery.pk), eq(deliveries.attempts, delivery.attempts));
  try {
    await db
      .update(deliveries)
      .set(await send(delivery, found.channels, found.projects.name))
      .where(thisTry);
  } catch (thrown) {
    const error = thrown instanceof DeliveryError ? thrown : tryAgain(describeError(thrown).error);
    const { retryAfterMs, gone } = error.advice;
    const backoff = retryAfterMs === undefined ? undefined : BACKOFF_SECONDS[delivery.attempts - 1];
    const wait =
      backoff &&
      Math.min(retryAfterMs && retryAfterMs > 0 ? retryAfterMs / 1_000 : backoff * (1 + Math.random() / 4), 86_400);
    await db
      .update(deliveries)
      .set({ error: oneLine(error.message, 400), ...(wait ? { dueAt: secondsFromNow(wait) } : { status: "failed" }) })
      .where(thisTry);
    if (gone) await db.update(channels).set({ disabled: true }).where(eq(channels.pk, delivery.channelPk));
  }
  bus.publish([{ project: found.projects.pk }]);
}
