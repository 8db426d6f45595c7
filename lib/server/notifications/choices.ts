import { eq, or } from "drizzle-orm";
import { channels, noticeChoices } from "@/db/schema";
import { causesIn, type NoticeChoice, type PersonalNotices, PLACES, type Place } from "@/lib/contract/personal-notices";
import { type Person, requirePerson } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { carriersOf, PLACE_ROUTES } from "@/lib/server/outbox/places";
import { loadPushKeys } from "./push-keys";

export async function getPersonalNotices(ctx: Ctx): Promise<PersonalNotices> {
  const { actor, db } = ctx;
  requirePerson(actor);
  const { publicKey } = await loadPushKeys(ctx);
  const choices = await db.select().from(noticeChoices).where(eq(noticeChoices.personId, actor.id));
  const available = await db
    .select()
    .from(channels)
    .where(or(eq(channels.personId, actor.id), eq(channels.projectPk, actor.project.pk)))
    .orderBy(channels.pk);
  async function describe(place: Place): Promise<PersonalNotices["places"][number]> {
    const causes = causesIn(place, choices);
    if (carriersOf(place, actor.id, available).length === 0) return { place, causes, lacks: "channel" };
    const addresses = await PLACE_ROUTES[place].addresses?.(db, [actor.id]);
    return { place, causes, lacks: addresses && !addresses.has(actor.id) ? "address" : null };
  }
  return {
    places: await Promise.all(PLACES.map(describe)),
    devices: carriersOf("push", actor.id, available).map(({ id, name, leadsTo, lastResult }) => ({
      id,
      name,
      service: leadsTo,
      last_result: lastResult,
    })),
    push_key: publicKey,
  };
}

/** One box at a time, so that two tabs cannot undo each other's choices. */
export async function chooseNotice({ db, actor }: Ctx<Person>, choice: NoticeChoice): Promise<void> {
  const { personId, place, cause } = noticeChoices;
  await db
    .insert(noticeChoices)
    .values({ ...choice, personId: actor.id })
    .onConflictDoUpdate({ target: [personId, place, cause], set: { wanted: choice.wanted } });
}
