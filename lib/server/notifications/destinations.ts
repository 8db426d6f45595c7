import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { channels } from "@/db/schema";
import { type Channel, ChannelBasics, type ChannelForms } from "@/lib/contract/channels";
import { invalidField, parseInput } from "@/lib/contract/problem";
import type { Services } from "@/lib/server/base/ctx";
import { decrypt, encrypt } from "@/lib/server/base/secrets";
import { CHANNEL_TYPES, channelTypeNamed } from "@/lib/services/channels";
import type { ChannelType } from "@/lib/services/channels/channel-type";
import type { JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";

export type ChannelRow = typeof channels.$inferSelect;
type Stored = Pick<ChannelRow, "id" | "type" | "encrypted">;
type Destination = JsonObject & { signingSecret?: string };

type Schema = ChannelType["schema"];
const schemas = Object.values(CHANNEL_TYPES).map(({ schema }) => schema) as [Schema, ...Schema[]];

export const ChannelInput = ChannelBasics.extend({ destination: z.discriminatedUnion("type", schemas) });
export type ChannelInput = z.output<typeof ChannelInput>;

export function channelForms(): ChannelForms {
  return Object.fromEntries(
    Object.entries(CHANNEL_TYPES).map(([name, { label, form }]) => [name, { label, fields: form }]),
  );
}

const upgraded = (type: string, fields: JsonObject) => channelTypeNamed(type).upgrade?.(fields) ?? fields;

/** Nothing, if it was stored under another HOLDPOINT_SECRET. */
export function destinationOf(ctx: Services, { id, type, encrypted }: Stored): Destination | undefined {
  const stored = decrypt<Destination>(ctx, encrypted, id);
  return stored && upgraded(type, stored);
}

/** The columns that hold a destination, and the signing secret if one had to be made. */
export function storeDestination(ctx: Services, id: string, given: Destination) {
  const type = String(given.type);
  const { signs, leadsTo } = channelTypeNamed(type);
  const newSecret = signs && !given.signingSecret ? `whsec_${randomBytes(32).toString("base64")}` : undefined;
  const destination = { ...upgraded(type, given), signingSecret: given.signingSecret ?? newSecret };
  return {
    columns: { type, leadsTo: oneLine(leadsTo(destination)), encrypted: encrypt(ctx, destination, id) },
    newSecret,
  };
}

/** A channel's destination with some fields replaced, checked as a whole. */
export function changedDestination(ctx: Services, channel: Stored, given: JsonObject): Destination {
  const { schema, form } = channelTypeNamed(channel.type);
  const change = upgraded(channel.type, given);
  if ((change.type ?? channel.type) !== channel.type)
    throw invalidField("destination.type", "A channel's type cannot be changed. Add a new channel instead.");
  const { signingSecret, ...stored } = destinationOf(ctx, channel) ?? {};
  const merged = { ...stored, ...change, type: channel.type };
  const { destination } = parseInput(z.object({ destination: schema }), { destination: merged });
  // Otherwise any admin could read a stored password, by pointing the channel at a server of their own.
  for (const { name, onlyFor } of form) {
    if (onlyFor && stored[name] && !(name in change) && destination[onlyFor] !== stored[onlyFor])
      throw invalidField(`destination.${name}`, `Enter the ${name} again: the stored one was for another ${onlyFor}.`);
  }
  return { ...destination, signingSecret };
}

/** What an admin may see of a destination. */
export function shownOf(ctx: Services, channel: Stored): Pick<Channel, "settings" | "stored_secrets"> {
  const destination = destinationOf(ctx, channel) ?? {};
  const filled = channelTypeNamed(channel.type).form.filter(({ name }) => destination[name] !== undefined);
  return {
    settings: Object.fromEntries(filled.filter(({ secret }) => !secret).map(({ name }) => [name, destination[name]])),
    stored_secrets: filled.filter(({ secret }) => secret).map(({ name }) => name),
  };
}

/** Whether some review would reach the same readers through both channels. Any two filters share the high risks. */
export function repeats(ctx: Services, one: ChannelRow, other: ChannelRow): boolean {
  if (one.id === other.id || one.type !== other.type || one.escalation !== other.escalation) return false;
  if (one.team !== other.team) return false;
  const [these, those] = [one.filter.kinds, other.filter.kinds];
  if (these.length > 0 && those.length > 0 && !these.some((kind) => those.includes(kind))) return false;
  const [here, there] = [destinationOf(ctx, one), destinationOf(ctx, other)];
  const { identity } = channelTypeNamed(one.type);
  return here !== undefined && there !== undefined && identity(here) === identity(there);
}
