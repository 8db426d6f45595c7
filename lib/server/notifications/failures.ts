import { and, desc, eq, inArray, isNotNull } from "drizzle-orm";
import { channels, dbNow, deliveries } from "@/db/schema";
import type { Delivery } from "@/lib/contract/channels";
import type { Page } from "@/lib/contract/fields";
import { Problem } from "@/lib/contract/problem";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { channelsOf } from "./manage";

/** The latest deliveries that have failed, or are being tried again. */
export async function listTroubledDeliveries(ctx: Ctx): Promise<Page<Delivery>> {
  const rows = await ctx.db
    .select({ delivery: deliveries, channel: channels.name })
    .from(deliveries)
    .innerJoin(channels, eq(channels.pk, deliveries.channelPk))
    .where(and(channelsOf(ctx.actor), isNotNull(deliveries.error)))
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

export async function retryDelivery(ctx: Ctx, id: string): Promise<{ id: string }> {
  const { actor } = ctx;
  const mine = channelsOf(actor);
  return transact(ctx, async (tx) => {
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
