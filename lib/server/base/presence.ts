import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import type { Bus, News } from "./bus";

/** How long an agent still counts as waiting after a request for its answer has ended in the ordinary way. */
export const BETWEEN_REQUESTS_SECONDS = 15;

export type Presence = ReturnType<typeof createPresence>;

/** Stores until when each agent waits for its review, for every replica to see. Thousands of agents share one statement. */
export function createPresence(db: Db, bus: Bus) {
  const unstored = new Map<string, { seconds: number; news?: News }>();
  return {
    /** Give `news` if a card would now show something else. */
    note(reviewId: string, seconds: number, news?: News): void {
      unstored.set(reviewId, { seconds, news: news ?? unstored.get(reviewId)?.news });
    },
    async store(): Promise<void> {
      const noted = [...unstored].map(([id, { seconds }]) => ({ id, seconds }));
      const news = [...unstored.values()].flatMap((each) => each.news ?? []);
      if (noted.length === 0) return;
      unstored.clear();
      // A review that is locked is being decided or closed, and waiting for it could deadlock.
      await db.execute(sql`
        update reviews set waited_until = now() + make_interval(secs => free.seconds)
        from json_to_recordset(${JSON.stringify(noted)}::text::json) noted (id text, seconds int),
          lateral (select pk, noted.seconds from reviews r where r.id = noted.id and r.status = 'pending' for no key update skip locked) free
        where reviews.pk = free.pk`);
      if (news.length > 0) bus.publish(news);
    },
  };
}
