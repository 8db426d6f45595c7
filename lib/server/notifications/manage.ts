import { and, eq } from "drizzle-orm";
import { channels, teams } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import type { Channel, ChannelChange } from "@/lib/contract/channels";
import type { Page } from "@/lib/contract/fields";
import { invalidField, Problem } from "@/lib/contract/problem";
import { type Actor, requireRole } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { lockName } from "@/lib/server/base/lock-name";
import { only } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import type { ActorTx } from "@/lib/server/base/transaction";
import { transact } from "@/lib/server/base/transaction";
import { announceChannelChanged } from "@/lib/server/outbox/announce";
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
import { sendTest } from "./send";

/** The condition for the channels of the actor's project. Only an admin gets it. */
export function channelsOf(actor: Actor) {
  requireRole(actor, "admin");
  return eq(channels.projectPk, actor.project.pk);
}

const noSuchChannel = () => new Problem("not_found", "This project has no channel with that id.");

function toChannel(ctx: Services, row: ChannelRow): Channel {
  const { id, name, type, leadsTo, filter, escalation, team, disabled, lastResult } = row;
  return {
    id,
    name,
    type,
    leads_to: leadsTo,
    ...shownOf(ctx, row),
    ...filter,
    escalation,
    team,
    disabled,
    last_result: lastResult,
  };
}

export async function listChannels(ctx: Ctx): Promise<Page<Channel>> {
  const rows = await ctx.db.select().from(channels).where(channelsOf(ctx.actor)).orderBy(channels.pk);
  return { items: rows.map((row) => toChannel(ctx, row)), next_cursor: null };
}

/** Locked, so that two admins cannot add the same channel at once, or undo each other's changes. */
async function lockChannels(tx: ActorTx): Promise<ChannelRow[]> {
  await lockName(tx, `channels of ${tx.actor.project.pk}`);
  return tx.db.select().from(channels).where(channelsOf(tx.actor));
}

/** Locked, so that the team cannot be removed before the channel is stored. */
async function requireTeam({ db, actor }: ActorTx, name: string | null | undefined): Promise<void> {
  if (!name) return;
  const named = and(eq(teams.projectPk, actor.project.pk), eq(teams.name, name));
  const [found] = await db.select({ name: teams.name }).from(teams).where(named).for("key share");
  if (!found) throw invalidField("team", "This project has no team with that name.");
}

function refuseDuplicate(ctx: Services, channel: ChannelRow, others: ChannelRow[]): void {
  const twin = others.find((other) => repeats(ctx, channel, other));
  if (twin)
    throw new Problem(
      "conflict",
      `The channel “${twin.name}” already sends these messages to the same place. Edit that one instead.`,
      { channel_id: twin.id },
    );
}

export async function createChannel(
  ctx: Ctx,
  { name, destination, escalation, team, ...filter }: ChannelInput,
): Promise<Channel> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  const [id, projectPk] = [newId("chan"), actor.project.pk];
  const { columns, newSecret } = storeDestination(ctx, id, destination);
  return transact(ctx, async (tx) => {
    const others = await lockChannels(tx);
    await requireTeam(tx, team);
    const row = only(
      await tx.db
        .insert(channels)
        .values({ id, projectPk, name, filter, escalation, team, ...columns })
        .returning(),
    );
    refuseDuplicate(tx, row, others);
    tx.record({
      type: "channel.created",
      by: actor,
      projectPk,
      data: { id, name, type: row.type, leads_to: row.leadsTo, team },
    });
    return { ...toChannel(tx, row), signing_secret: newSecret };
  });
}

export async function changeChannel(ctx: Ctx, id: string, change: ChannelChange): Promise<Channel> {
  requireRole(ctx.actor, "admin");
  return transact(ctx, async (tx) => {
    const all = await lockChannels(tx);
    const before = all.find((channel) => channel.id === id);
    if (!before) throw noSuchChannel();
    const { name = before.name, escalation = before.escalation, team = before.team } = change;
    const { kinds = before.filter.kinds, least_risk = before.filter.least_risk } = change;
    await requireTeam(tx, change.team);
    const basics = { name, escalation, team, filter: { kinds, least_risk } };
    const destination = change.destination && changedDestination(tx, before, change.destination);
    const moved =
      destination && !sameJson(destination, destinationOf(tx, before))
        ? storeDestination(tx, id, destination)
        : undefined;
    const changed = (["name", "escalation", "team", "filter"] as const).filter(
      (key) => !sameJson(basics[key], before[key]),
    );
    if (changed.length === 0 && !moved) return toChannel(tx, before);

    const [row] = await tx.db
      .update(channels)
      .set({ ...basics, ...(moved && { ...moved.columns, disabled: false, lastResult: null }) })
      .where(eq(channels.pk, before.pk))
      .returning();
    if (!row) throw noSuchChannel();
    // Earlier releases took duplicates, and such a channel must stay editable.
    refuseDuplicate(
      tx,
      row,
      all.filter((other) => !repeats(tx, before, other)),
    );
    if (moved) await announceChannelChanged(tx, row);
    tx.record({
      type: "channel.changed",
      by: ctx.actor,
      projectPk: ctx.actor.project.pk,
      data: { id, name, leads_to: row.leadsTo, changed: moved ? [...changed, "destination"] : changed },
    });
    return { ...toChannel(tx, row), signing_secret: moved?.newSecret };
  });
}

export async function removeChannel(ctx: Ctx, id: string): Promise<Channel> {
  const named = and(channelsOf(ctx.actor), eq(channels.id, id));
  return transact(ctx, async (tx) => {
    const [row] = await tx.db.delete(channels).where(named).returning();
    if (!row) throw noSuchChannel();
    tx.record({
      type: "channel.removed",
      by: ctx.actor,
      projectPk: ctx.actor.project.pk,
      data: { id, name: row.name },
    });
    return toChannel(tx, row);
  });
}

export async function testChannel(ctx: Ctx, id: string): Promise<{ sent: boolean; error: string | null }> {
  const { actor, db, bus, publicUrl } = ctx;
  const [channel] = await db
    .select()
    .from(channels)
    .where(and(channelsOf(actor), eq(channels.id, id)));
  if (!channel) throw noSuchChannel();
  const notice = testNotice(actor.project.name, publicUrl + paths.queue(actor.project.slug));
  return sendTest(ctx, channel, notice).finally(() => bus.publish([{ project: actor.project.pk }]));
}
