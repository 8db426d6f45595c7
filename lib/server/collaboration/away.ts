import { and, eq, isNull, or } from "drizzle-orm";
import { people, reviews, runs } from "@/db/schema";
import type { Away, AwayInput } from "@/lib/contract/collaboration";
import { invalidField } from "@/lib/contract/problem";
import { isAway } from "@/lib/server/access/roster";
import { type Principal, requirePerson } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { transact } from "@/lib/server/base/transaction";
import { recordAbout } from "@/lib/server/people/record";
import { isAssignedTo } from "@/lib/server/reviews/for-person";
import { passOn } from "./pass-on";

const MAX_AWAY_MS = 366 * 86_400_000;

export async function getAway({ db, actor }: Ctx<Principal>): Promise<Away> {
  requirePerson(actor);
  const { away, until } = only(
    await db.select({ away: isAway, until: people.awayUntil }).from(people).where(eq(people.id, actor.id)),
  );
  return { away, until: away && until ? until.toISOString() : null };
}

/** It holds in all of a person's projects. */
export async function setAway(ctx: Ctx<Principal>, { away, until }: AwayInput): Promise<Away> {
  const { actor } = ctx;
  requirePerson(actor);
  const awayUntil = away && until ? new Date(until) : null;
  const ahead = awayUntil && awayUntil.getTime() - Date.now();
  if (ahead !== null && (ahead <= 0 || ahead > MAX_AWAY_MS))
    throw invalidField("until", "Choose a time within the coming year.");
  await transact(ctx, async (tx) => {
    await tx.db.update(people).set({ away, awayUntil }).where(eq(people.id, actor.id));
    await recordAbout(tx, actor, { type: away ? "person.away" : "person.back", by: actor });
  });
  const theirs = or(isAssignedTo(actor.id), and(isNull(reviews.assignee), eq(runs.ownerId, actor.id)));
  if (away) await passOn(ctx, theirs, "away");
  return getAway(ctx);
}
