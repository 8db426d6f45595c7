import { and, eq, gt, lt, ne } from "drizzle-orm";
import { dbNow, openCards, people } from "@/db/schema";
import type { PersonRef } from "@/lib/contract/collaboration";
import type { Page } from "@/lib/contract/fields";
import { requirePerson } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { secondsFromNow } from "@/lib/server/base/queries";
import { requireReview } from "@/lib/server/reviews/load";

/** A browser says again every few seconds that its card is open, so this outlasts two lost requests. */
const OPEN_SECONDS = 15;

/** Who else has a card open. It is kept in the database, so that every replica gives the same answer. */
export async function listViewers(ctx: Ctx, reviewId: string, here: boolean | undefined): Promise<Page<PersonRef>> {
  const { db, actor } = ctx;
  requirePerson(actor);
  await requireReview(ctx, reviewId);
  if (here !== undefined) {
    const until = secondsFromNow(here ? OPEN_SECONDS : -1);
    await db
      .insert(openCards)
      .values({ reviewId, personId: actor.id, until })
      .onConflictDoUpdate({ target: [openCards.reviewId, openCards.personId], set: { until } });
  }
  const items = await db
    .select({ id: people.id, name: people.name })
    .from(openCards)
    .innerJoin(people, eq(people.id, openCards.personId))
    .where(and(eq(openCards.reviewId, reviewId), ne(openCards.personId, actor.id), gt(openCards.until, dbNow)))
    .orderBy(people.name);
  return { items, next_cursor: null };
}

export async function sweepOpenCards({ db }: Services): Promise<void> {
  await db.delete(openCards).where(lt(openCards.until, dbNow));
}
