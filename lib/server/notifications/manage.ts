import { randomBytes } from "node:crypto";
import { and, desc, eq, inArray, isNotNull } from "drizzle-orm";
import { channels, dbNow, deliveries } from "@/db/schema";
import type { Channel, ChannelInput, Delivery, Destination } from "@/lib/contract/channels";
import type { Page } from "@/lib/contract/fields";
import { testNotice } from "@/lib/contract/notice";
import { paths } from "@/lib/contract/paths";
import { Problem } from "@/lib/contract/problem";
import { oneLine } from "@/lib/contract/text";
import { type Actor, requireRole } from "@/lib/server/access/actor";
import { only } from "@/lib/server/queries";
import { runtime } from "@/lib/server/runtime";
import { encrypt } from "@/lib/server/secrets";
import { newId } from "@/lib/server/tokens";
import { transact } from "@/lib/server/transaction";
import { sendTo } from "./deliver";

function ofProject(actor: Actor) {
  requireRole(actor, "admin");
  return eq(channels.projectPk, actor.project.pk);
}

const noSuchChannel = () => new Problem("not_found", "This project has no channel with that id.");

function toChannel({ id, name, type, leadsTo, filter, escalation, disabled }: typeof channels.$inferSelect): Channel {
  return { id, name, type, leads_to: leadsTo, ...filter, escalation, disabled };
}

/** Only a host: the rest of a webhook's address is its secret. */
const hintOf = (to: Destination) =>
  oneLine(to.type === "slack_bot" ? to.channel : to.type === "email" ? to.to.join(", ") : new URL(to.url).host);

export async function listChannels(actor: Actor): Promise<Page<Channel>> {
  const rows = await runtime().db.select().from(channels).where(ofProject(actor)).orderBy(channels.pk);
  return { items: rows.map(toChannel), next_cursor: null };
}

export async function createChannel(
  actor: Actor,
  { name, destination, escalation, ...filter }: ChannelInput,
): Promise<Channel> {
  requireRole(actor, "admin");
  const [id, projectPk, { type }] = [newId("chan"), actor.project.pk, destination];
  const signingSecret = type === "webhook" ? `whsec_${randomBytes(32).toString("base64")}` : undefined;
  return transact(async (tx) => {
    const encrypted = encrypt({ ...destination, signingSecret }, id);
    const row = only(
      await tx.db
        .insert(channels)
        .values({ id, projectPk, name, type, leadsTo: hintOf(destination), encrypted, filter, escalation })
        .returning(),
    );
    tx.record({ type: "channel.created", by: actor, projectPk, data: { id, name, type, leads_to: row.leadsTo } });
    return { ...toChannel(row), signing_secret: signingSecret };
  });
}

export async function removeChannel(actor: Actor, id: string): Promise<Channel> {
  const named = and(ofProject(actor), eq(channels.id, id));
  return transact(async (tx) => {
    const [row] = await tx.db.delete(channels).where(named).returning();
    if (!row) throw noSuchChannel();
    tx.record({ type: "channel.removed", by: actor, projectPk: row.projectPk, data: { id, name: row.name } });
    return toChannel(row);
  });
}

/** Sent at once, past the outbox, so that the admin sees what came of it. */
export async function testChannel(actor: Actor, id: string): Promise<{ sent: boolean; error: string | null }> {
  const { db, publicUrl } = runtime();
  const [channel] = await db
    .select()
    .from(channels)
    .where(and(ofProject(actor), eq(channels.id, id)));
  if (!channel) throw noSuchChannel();
  try {
    await sendTo(channel, testNotice(actor.project.name, publicUrl + paths.queue(actor.project.slug)), {
      id: newId("msg"),
    });
  } catch (error) {
    if (error instanceof Error && error.name === "DeliveryError") return { sent: false, error: error.message };
    throw error;
  }
  await db.update(channels).set({ disabled: false }).where(eq(channels.pk, channel.pk));
  return { sent: true, error: null };
}

/** The latest deliveries that have failed, or are being tried again. */
export async function listTroubledDeliveries(actor: Actor): Promise<Page<Delivery>> {
  const rows = await runtime()
    .db.select({ delivery: deliveries, channel: channels.name })
    .from(deliveries)
    .innerJoin(channels, eq(channels.pk, deliveries.channelPk))
    .where(and(ofProject(actor), isNotNull(deliveries.error)))
    .orderBy(desc(deliveries.pk))
    .limit(50);
  const items = rows.map(({ channel, delivery: { id, status, reviewIds, attempts, error, createdAt, dueAt } }) => ({
    ...{ id, channel, status, attempts, error },
    review_ids: reviewIds,
    created_at: createdAt.toISOString(),
    next_try_at: status === "pending" ? dueAt.toISOString() : null,
  }));
  return { items, next_cursor: null };
}

export async function retryDelivery(actor: Actor, id: string): Promise<{ id: string }> {
  const mine = ofProject(actor);
  return transact(async (tx) => {
    const inProject = inArray(deliveries.channelPk, tx.db.select({ pk: channels.pk }).from(channels).where(mine));
    const [row] = await tx.db
      .update(deliveries)
      .set({ status: "pending", dueAt: dbNow })
      .where(and(eq(deliveries.id, id), isNotNull(deliveries.error), inProject))
      .returning();
    if (!row) throw new Problem("not_found", "This project has no failed delivery with that id.");
    tx.record({ type: "delivery.retried", by: actor, projectPk: actor.project.pk, data: { id } });
    return { id };
  });
}
