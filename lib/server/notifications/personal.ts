import { and, arrayContains, eq, inArray, isNull, ne, or } from "drizzle-orm";
import { channels, deliveries, people } from "@/db/schema";
import type { Services } from "@/lib/server/base/ctx";
import { readersOf } from "@/lib/server/outbox/people";
import { PLACE_ROUTES, placeOf } from "@/lib/server/outbox/places";
import { channelTypeNamed } from "@/lib/services/channels";
import { leadFor } from "@/lib/wording/personal-notices";
import { type ChannelRow, destinationOf } from "./destinations";

type Row = typeof deliveries.$inferSelect;

/**
 * Where a message for one person goes, or nothing if they have since left the project or lost their address. A device
 * needs no address.
 */
export async function recipientOf(
  { db }: Services,
  personId: string,
  channel: ChannelRow,
  projectPk: number,
): Promise<{ address?: string } | undefined> {
  if ((await readersOf(db, projectPk, [personId])).length === 0) return undefined;
  const place = placeOf(channel);
  const addresses = place && (await PLACE_ROUTES[place].addresses?.(db, [personId]));
  if (!addresses) return {};
  return addresses.has(personId) ? { address: addresses.get(personId) } : undefined;
}

/** Whether the project's own channels bring word of the same new reviews to this address. */
export async function isToldAnyway(
  ctx: Services,
  { type, keyId, runPk, reviewIds, cause }: Row,
  {
    carrier,
    address,
    approvers,
  }: { carrier: ChannelRow; address: string; approvers: (of: ChannelRow) => Promise<string[]> },
): Promise<boolean> {
  const { reaches } = channelTypeNamed(carrier.type);
  if (!reaches || !runPk || (cause !== "for_me" && cause !== "every")) return false;
  const aboutTheSame =
    type === "key.flood" && keyId
      ? and(eq(deliveries.keyId, keyId), eq(deliveries.status, "pending"))
      : and(eq(deliveries.runPk, runPk), or(...reviewIds.map((id) => arrayContains(deliveries.reviewIds, [id]))));
  const carrying = ctx.db
    .select({ pk: deliveries.channelPk })
    .from(deliveries)
    .where(and(aboutTheSame, eq(deliveries.type, type), isNull(deliveries.personId), ne(deliveries.status, "failed")));
  const others = await ctx.db
    .select()
    .from(channels)
    .where(and(eq(channels.type, carrier.type), inArray(channels.pk, carrying)));
  for (const other of others) {
    const destination = destinationOf(ctx, other);
    if (destination && reaches(destination, await approvers(other), address)) return true;
  }
  return false;
}

export async function leadOf({ db }: Services, { cause, byId }: Row): Promise<string | undefined> {
  const [by] = byId ? await db.select({ name: people.name }).from(people).where(eq(people.id, byId)) : [];
  return cause ? leadFor(cause, by?.name) : undefined;
}
