import { type SQL, sql } from "drizzle-orm";
import { grants, reviews } from "@/db/schema";
import type { Result, ReviewQuery } from "@/lib/contract/reviews";
import { MODEL_ID, SYSTEM } from "@/lib/server/base/actor";
import { instant } from "@/lib/server/base/queries";

// Insights counts by these, and the queue filters by them, so that a number and the list behind it agree.

/** It goes by the action, because the outcome changes when an approval is not collected in time. */
export const resultOfReview = sql<Result>`case
  when ${reviews.status} = 'pending' then 'waiting'
  when ${reviews.status} <> 'decided' then ${reviews.status}
  when ${reviews.decidedById} = ${sql.raw(`'${MODEL_ID}'`)} then 'by_model'
  when ${reviews.decidedById} = ${sql.raw(`'${SYSTEM.id}'`)} and ${reviews.action} <> 'continue' then 'sent_back'
  when ${reviews.action} in ('reorient', 'revise', 'stop', 'reject', 'abort') then 'refused'
  when ${reviews.action} = 'clarify' then 'asked'
  else 'approved' end`;

export const wasDecidedByPerson = sql`(${reviews.status} = 'decided'
  and coalesce(${reviews.decidedById} not in (${sql.raw(`'${MODEL_ID}', '${SYSTEM.id}'`)}), true))`;

/** Never negative, so that "at least 0 seconds" lists all that people decided. */
export const millisecondsOpen = sql`greatest(date_part('epoch', ${reviews.closedAt} - ${reviews.createdAt}) * 1000, 0)::bigint`;

/** Null unless a person decided. */
export const secondsToDecide = sql<number>`case when ${wasDecidedByPerson} then ${millisecondsOpen}::float8 / 1000 end`;

export const wasEdited = sql<boolean>`coalesce(${reviews.action} = 'edit', false)`;

export const isAboutCall = sql`${reviews.callPk} is not null`;

export const madeGrant = (projectPk: number) =>
  sql`${reviews.id} in (select ${grants.reviewId} from ${grants} where ${grants.projectPk} = ${projectPk})`;

export function matchingFigure(projectPk: number, query: ReviewQuery): (SQL | undefined)[] {
  const { reason, result, about, since, until, from_seconds, to_seconds } = query;
  return [
    reason && sql`strpos(${reviews.reasons}, ${JSON.stringify(reason)}) > 0`,
    result && sql`${resultOfReview} = ${result}`,
    about && { calls: isAboutCall, grants: madeGrant(projectPk) }[about],
    since ? sql`${reviews.createdAt} >= ${instant(since)}` : undefined,
    until ? sql`${reviews.createdAt} < ${instant(until)}` : undefined,
    from_seconds === undefined ? undefined : sql`${secondsToDecide} >= ${from_seconds}`,
    to_seconds === undefined ? undefined : sql`${secondsToDecide} < ${to_seconds}`,
  ];
}
