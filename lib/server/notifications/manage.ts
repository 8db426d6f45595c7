import { and, eq } from "drizzle-orm";
import { channels } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import type { Channel, ChannelChange } from "@/lib/contract/channels";
import type { Page } from "@/lib/contract/fields";
import { Problem } from "@/lib/contract/problem";
import { type Actor, requireRole } from "@/lib/server/base/actor";
import { lockName } from "@/lib/server/base/lock-name";
import { only } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { runtime } from "@/lib/server/runtime";
import { DeliveryError } from "@/lib/services/egress";
import { sameJson } from "@/lib/text/json";
import { testNotice } from "@/lib/wording/notice";
import {
  type ChannelInput,
  type ChannelRow,
  changedDestination,
  destinationOf,
  repeats,
  shownOf,
  storeDestination,
} from "./destinations";
import { sendTo } from "./send";

/** The condition for the channels of the actor's project. Only an admin gets it. */
export function channelsOf(actor: Actor) {
  requireRole(actor, "admin");
  return eq(channels.projectPk, actor.project.pk);
}

const noSuchChannel = () => new Problem("not_found", "This project has no channel with that id.");

function toChannel(row: ChannelRow): Channel {
  const { id, name, type, leadsTo, filter, escalation, disabled, lastResult } = row;
  return {
    id,
    name,
    type,
    leads_to: leadsTo,
    ...shownOf(row),
    ...filter,
    escalation,
    disabled,
    last_result: lastResult,
  };
}

export async function listChannels(actor: Actor): Promise<Page<Channel>> {
  const rows = await runtime().db.select().from(channels).where(channelsOf(actor)).orderBy(channels.pk);
  return { items: rows.map(toChannel), next_cursor: null };
}

/** Locked, so that two admins cannot add the same channel at once, or undo each other's changes. */
async function lockChannels(tx: Tx, actor: Actor): Promise<ChannelRow[]> {
  await lockName(tx, `channels of ${actor.project.pk}`);
  return tx.db.select().from(channels).where(channelsOf(actor));
}

function refuseDuplicate(channel: ChannelRow, others: ChannelRow[]): void {
  const twin = others.find((other) => repeats(channel, other));
  if (twin)
    throw new Problem(
      "conflict",
      `The channel “${twin.name}” already sends these messages to the same place. Edit that one instead.`,
      { channel_id: twin.id },
    );
}

export async function createChannel(
  actor: Actor,
  { name, destination, escalation, ...filter }: ChannelInput,
): Promise<Channel> {
  requireRole(actor, "admin");
  const [id, projectPk] = [newId("chan"), actor.project.pk];
  const { columns, newSecret } = storeDestination(id, destination);
  return transact(async (tx) => {
    const others = await lockChannels(tx, actor);
    const row = only(
      await tx.db
        .insert(channels)
        .values({ id, projectPk, name, filter, escalation, ...columns })
        .returning(),
    );
    refuseDuplicate(row, others);
    tx.record({
      type: "channel.created",
      by: actor,
      projectPk,
      data: { id, name, type: row.type, leads_to: row.leadsTo },
    });
    return { ...toChannel(row), signing_secret: newSecret };
  });
}

export async function changeChannel(actor: Actor, id: string, change: ChannelChange): Promise<Channel> {
  requireRole(actor, "admin");
  return transact(async (tx) => {
    const all = await lockChannels(tx, actor);
    const before = all.find((channel) => channel.id === id);
    if (!before) throw noSuchChannel();
    const { name = before.name, escalation = before.escalation } = change;
    const { kinds = before.filter.kinds, least_risk = before.filter.least_risk } = change;
    const basics = { name, escalation, filter: { kinds, least_risk } };
    const destination = change.destination && changedDestination(before, change.destination);
    const moved =
      destination && !sameJson(destination, destinationOf(before)) ? storeDestination(id, destination) : undefined;
    const changed = (["name", "escalation", "filter"] as const).filter((key) => !sameJson(basics[key], before[key]));
    if (changed.length === 0 && !moved) return toChannel(before);

    const [row] = await tx.db
      .update(channels)
      .set({ ...basics, ...(moved && { ...moved.columns, disabled: false, lastResult: null }) })
      .where(eq(channels.pk, before.pk))
      .returning();
    if (!row) throw noSuchChannel();
    // Earlier releases took duplicates, and such a channel must stay editable.
    refuseDuplicate(
      row,
      all.filter((other) => !repeats(before, other)),
    );
    tx.record({
      type: "channel.changed",
      by: actor,
      projectPk: row.projectPk,
      data: { id, name, leads_to: row.leadsTo, changed: moved ? [...changed, "destination"] : changed },
    });
    return { ...toChannel(row), signing_secret: moved?.newSecret };
  });
}

export async function removeChannel(actor: Actor, id: string): Promise<Channel> {
  const named = and(channelsOf(actor), eq(channels.id, id));
  return transact(async (tx) => {
    const [row] = await tx.db.delete(channels).where(named).returning();
    if (!row) throw noSuchChannel();
    tx.record({ type: "channel.removed", by: actor, projectPk: row.projectPk, data: { id, name: row.name } });
    return toChannel(row);
  });
}

/** Sent at once, past the outbox, so that the admin sees what came of it. */
export async function testChannel(actor: Actor, id: string): Promise<{ sent: boolean; error: string | null }> {
  const { db, bus, publicUrl } = runtime();
  const [channel] = await db
    .select()
    .from(channels)
    .where(and(channelsOf(actor), eq(channels.id, id)));
  if (!channel) throw noSuchChannel();
  const notice = testNotice(actor.project.name, publicUrl + paths.queue(actor.project.slug));
  try {
    await sendTo(channel, { id: newId("msg"), notice });
    return { sent: true, error: null };
  } catch (error) {
    if (error instanceof DeliveryError) return { sent: false, error: error.message };
    throw error;
  } finally {
    bus.publish([{ project: channel.projectPk }]);
  }
}
