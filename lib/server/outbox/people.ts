import { and, eq, inArray, or } from "drizzle-orm";
import type { Db } from "@/db/database";
import { channels, members, noticeChoices, people } from "@/db/schema";
import { type Cause, causesIn, PLACES } from "@/lib/contract/personal-notices";
import type { Listening } from "./audience";
import { carriersOf, PLACE_ROUTES } from "./places";

/** One person in one channel, and what they want to hear there. */
export type Listener = { channel: Listening; personId: string; causes: Cause[] };

/** The ids of those who can open a project's cards now. */
export function readersOf(db: Db, projectPk: number, among?: string[]) {
  const ofProject = db.select({ id: members.personId }).from(members).where(eq(members.projectPk, projectPk));
  return db
    .select({ id: people.id })
    .from(people)
    .where(and(among && inArray(people.id, among), or(eq(people.isAdmin, true), inArray(people.id, ofProject))));
}

/** Every way in which a project's people can be reached. It costs one statement where there is none. */
export async function loadListeners(db: Db, projectPk: number, among?: string[]): Promise<Listener[]> {
  const readers = readersOf(db, projectPk, among);
  const types = PLACES.map((place) => PLACE_ROUTES[place].type);
  // Locked, so that a device which is being removed cannot fail the agent's write.
  const available = await db
    .select()
    .from(channels)
    .where(
      and(inArray(channels.type, types), or(eq(channels.projectPk, projectPk), inArray(channels.personId, readers))),
    )
    .for("key share");
  if (available.length === 0) return [];
  const personIds = (await readers).map(({ id }) => id);
  const choices = await db.select().from(noticeChoices).where(inArray(noticeChoices.personId, personIds));
  const listeners: Listener[] = [];
  for (const place of PLACES) {
    const carried = personIds.filter((id) => carriersOf(place, id, available).length > 0);
    const addresses = carried.length > 0 ? await PLACE_ROUTES[place].addresses?.(db, carried) : undefined;
    for (const personId of carried.filter((id) => !addresses || addresses.has(id))) {
      const own = choices.filter((choice) => choice.personId === personId);
      const causes = causesIn(place, own);
      listeners.push(...carriersOf(place, personId, available).map((channel) => ({ channel, personId, causes })));
    }
  }
  return listeners;
}
