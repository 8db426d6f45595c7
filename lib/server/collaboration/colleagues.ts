import { eq, inArray, or } from "drizzle-orm";
import type { Db } from "@/db/database";
import { members, people, type ReviewRow, type RunRow } from "@/db/schema";
import type { CardPeople } from "@/lib/contract/collaboration";
import { isAway, loadRoster } from "@/lib/server/access/roster";
import type { Ctx } from "@/lib/server/base/ctx";
import { addresseesOf } from "@/lib/server/reviews/addressees";
import { whoMayApprove } from "@/lib/server/reviews/who-may-approve";

/** Everyone who can read the project, viewers included. */
export function loadColleagues(db: Db, projectPk: number) {
  const memberIds = db.select({ id: members.personId }).from(members).where(eq(members.projectPk, projectPk));
  return db
    .select({ id: people.id, name: people.name, away: isAway })
    .from(people)
    .where(or(eq(people.isAdmin, true), inArray(people.id, memberIds)))
    .orderBy(people.name);
}

/** Whom a card is with, and to whom it could be handed. An agent's key learns none of it. */
export async function peopleOnCard({ db, actor }: Ctx, run: RunRow, review: ReviewRow): Promise<CardPeople | null> {
  if (actor.type === "agent") return null;
  const asked = { policy: actor.project.policy, run, review };
  const [everyone, roster] = await Promise.all([loadColleagues(db, run.projectPk), loadRoster(db, run.projectPk)]);
  const approvers = await whoMayApprove(db, asked, roster);
  const addressees = review.status === "pending" ? await addresseesOf(db, asked, roster) : undefined;
  const holder = addressees?.holderId && (everyone.find(({ id }) => id === addressees.holderId) ?? review.assignee);
  const willPassOn = holder && !addressees.passedOn && addressees.others.length > 0;
  return {
    colleagues: everyone.map((person) => ({
      ...person,
      may_decide: roster.deciders.some(({ id }) => id === person.id),
      may_approve: approvers.some(({ id }) => id === person.id),
    })),
    holder: holder ? { id: holder.id, name: holder.name } : null,
    passed_on: addressees?.passedOn ?? null,
    passes_on_at: (willPassOn && review.passOnAt?.toISOString()) || null,
  };
}
