import { ECDH } from "node:crypto";
import { and, eq, ne } from "drizzle-orm";
import { channels } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import type { DeviceInput, Subscription } from "@/lib/contract/personal-notices";
import { invalidField, Problem } from "@/lib/contract/problem";
import { type Person, requirePerson } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { lockName } from "@/lib/server/base/lock-name";
import { digest } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";
import { hashOfSession } from "@/lib/server/people/sessions";
import { checkedAddresses, DeliveryError } from "@/lib/services/egress";
import { describeDevice } from "@/lib/text/device";
import { testNotice } from "@/lib/wording/notice";
import { storeDestination } from "./destinations";
import { loadPushKeys } from "./push-keys";
import { sendTest } from "./send";

const MAX_DEVICES = 10;

const ownDevice = (person: Person, id: string) => and(eq(channels.personId, person.id), eq(channels.id, id));

async function checkSubscription({ settings }: Services, { endpoint, keys }: Subscription): Promise<void> {
  try {
    ECDH.convertKey(keys.p256dh, "prime256v1", "base64url");
  } catch {
    throw invalidField("subscription.keys.p256dh", "Expected a P-256 public key.");
  }
  const allowPrivate = settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS;
  const { protocol, hostname } = new URL(endpoint);
  await checkedAddresses(hostname, { allowPrivate }).catch((error) => {
    throw error instanceof DeliveryError ? invalidField("subscription.endpoint", error.message) : error;
  });
  if (protocol !== "https:" && !allowPrivate)
    throw invalidField("subscription.endpoint", "A push service's address must start with https.");
}

/** A device's id follows from its endpoint, so a browser is listed once, and for the last person who turned it on. */
export async function addDevice(ctx: Ctx<Person>, { user_agent, subscription }: DeviceInput): Promise<{ id: string }> {
  const { actor } = ctx;
  await checkSubscription(ctx, subscription);
  const id = `dev_${digest(subscription.endpoint).slice(0, 22)}`;
  const name = describeDevice(user_agent) ?? "A browser";
  const { columns } = storeDestination(ctx, id, { type: "push", subscription, vapid: await loadPushKeys(ctx) });
  return transact(ctx, async (tx) => {
    tx.actsFor(actor);
    await lockName(tx, `devices of ${actor.id}`);
    if ((await tx.db.$count(channels, and(eq(channels.personId, actor.id), ne(channels.id, id)))) >= MAX_DEVICES)
      throw new Problem("conflict", `You have push on ${MAX_DEVICES} devices, which is the most. Remove one first.`);
    await releaseFromOthers(tx, actor, id);
    const set = { ...columns, name, personId: actor.id, sessionHash: hashOfSession(actor) };
    await tx.db
      .insert(channels)
      .values({ ...set, id, filter: { kinds: [], least_risk: "low" }, escalation: false })
      .onConflictDoUpdate({ target: channels.id, set });
    return { id };
  });
}

/** Whoever uses a browser now must not see the notifications of the person who used it before. */
async function releaseFromOthers({ db }: Services, person: Person, id: string): Promise<void> {
  await db.delete(channels).where(and(eq(channels.id, id), ne(channels.personId, person.id)));
}

/** Ties a device to the session that it uses now, so that signing out of that one ends it. Returns whether it is the caller's. */
export async function keepDevice(ctx: Ctx<Person>, id: string): Promise<boolean> {
  return transact(ctx, async (tx) => {
    tx.actsFor(ctx.actor);
    await releaseFromOthers(tx, ctx.actor, id);
    const set = { sessionHash: hashOfSession(ctx.actor) };
    return (await tx.db.update(channels).set(set).where(ownDevice(ctx.actor, id)).returning()).length > 0;
  });
}

export async function removeDevice({ db, actor }: Ctx<Person>, id: string): Promise<void> {
  await db.delete(channels).where(ownDevice(actor, id));
}

export async function testDevice(ctx: Ctx, id: string): Promise<{ sent: boolean; error: string | null }> {
  const { actor, db, publicUrl } = ctx;
  requirePerson(actor);
  const [device] = await db.select().from(channels).where(ownDevice(actor, id));
  if (!device) return { sent: false, error: "This device has been removed." };
  const notice = testNotice(actor.project.name, publicUrl + paths.account(actor.project.slug));
  return sendTest(ctx, device, { ...notice, title: "Push works on this device" });
}
