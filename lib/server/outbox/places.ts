import { inArray } from "drizzle-orm";
import type { Db } from "@/db/database";
import { type channels, people, slackLinks } from "@/db/schema";
import { PLACES, type Place } from "@/lib/contract/personal-notices";

type ChannelRow = typeof channels.$inferSelect;

type PlaceRoute = {
  /** The type of the channels that carry it. */
  type: string;
  /**
   * Each person's address, by their id. With this, one of the project's channels carries the message, and its type needs
   * `toPerson`. Without it, each of the person's own channels does.
   */
  addresses?(db: Db, personIds: string[]): Promise<Map<string, string>>;
};

export const PLACE_ROUTES: Record<Place, PlaceRoute> = {
  push: { type: "push" },
  mail: {
    type: "email",
    async addresses(db, personIds) {
      const found = await db.select().from(people).where(inArray(people.id, personIds));
      return new Map(found.flatMap(({ id, email }) => (email ? [[id, email]] : [])));
    },
  },
  slack: {
    type: "slack_app",
    async addresses(db, personIds) {
      const found = await db.select().from(slackLinks).where(inArray(slackLinks.personId, personIds));
      return new Map(found.map(({ personId, userId }) => [personId, userId]));
    },
  },
};

export const placeOf = (channel: Pick<ChannelRow, "type">): Place | undefined =>
  PLACES.find((place) => PLACE_ROUTES[place].type === channel.type);

/** Which of a project's channels and its people's devices carry a person's messages to a place. */
export function carriersOf(place: Place, personId: string, available: ChannelRow[]): ChannelRow[] {
  const { type, addresses } = PLACE_ROUTES[place];
  const ofType = available.filter((channel) => channel.type === type && !channel.disabled);
  if (!addresses) return ofType.filter((channel) => channel.personId === personId);
  return ofType.toSorted((one, other) => one.pk - other.pk).slice(0, 1);
}
