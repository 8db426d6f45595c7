import { and, eq, getTableColumns, isNull, sql } from "drizzle-orm";
import { prepared } from "@/db/prepared";
import { dbNow, type ReviewRow, type RunRow, reviews, runs } from "@/db/schema";
import type { Review } from "@/lib/contract/reviews";
import { type Actor, actsAsAgent } from "@/lib/server/access/actor";
import { runtime } from "@/lib/server/runtime";
import type { Tx } from "@/lib/server/transaction";
import { toReview } from "./shape";

type Run = Pick<RunRow, "pk" | "id" | "projectPk" | "ownerId">;

/** Only the run's own agent collects an answer. A person or another key that looks at it does not. */
export function collects(actor: Actor, run: Run, review: ReviewRow): boolean {
  const isItsAgent = actor.id === run.ownerId && actsAsAgent(actor, run);
  return isItsAgent && review.status !== "pending" && review.collectedAt === null;
}

export async function collect(tx: Tx, actor: Actor, run: Run, review: ReviewRow): Promise<ReviewRow> {
  if (!collects(actor, run, review)) return review;
  const [noted] = await tx.db
    .update(reviews)
    .set({ collectedAt: dbNow, collectBy: null })
    .where(and(eq(reviews.pk, review.pk), isNull(reviews.collectedAt)))

    // The yes may have been taken back since it was read.
    .returning({ collectedAt: reviews.collectedAt, outcome: reviews.outcome, message: reviews.message });
  if (noted) tx.record({ type: "review.collected", by: actor, run, reviewId: review.id });
  return { ...review, ...noted };
}

const collectInOneStatement = prepared((db) => {
  const [id, keyId] = [sql.placeholder("id"), sql.placeholder("keyId")];
  const isReady = sql`${reviews.status} <> 'pending' and ${reviews.collectedAt} is null and coalesce(${reviews.collectBy} > ${dbNow}, true)`;
  const isItsKey = sql`${runs.ownerId} = ${keyId} and exists (select from credentials c where c.id = ${runs.ownerId} and c.revoked_at is null)`;
  const collected = db.$with("collected").as(
    db
      .update(reviews)
      .set({ collectedAt: dbNow, collectBy: null })
      .from(runs)
      .where(and(eq(reviews.id, id), eq(runs.pk, reviews.runPk), isReady, isItsKey))
      .returning({ ...getTableColumns(reviews), runId: sql<string>`${runs.id}`.as("run_id"), agent: runs.agent }),
  );
  const recorded = db.$with("recorded", {}).as(sql`
    insert into events (type, actor_type, actor_id, actor_name, project_pk, run_pk, run_id, review_id, data)
    select 'review.collected', 'agent', ${keyId}, ${sql.placeholder("keyName")}, project_pk, run_pk, run_id, id, '{}' from collected`);
  return db.with(collected, recorded).select().from(collected);
});

/** `collect` for an agent that has just been woken, in one round trip. Nothing, unless an answer was there to collect. */
export async function collectOnWaking(actor: Actor, id: string): Promise<Review | undefined> {
  if (actor.type !== "agent") return undefined;
  const [review] = await collectInOneStatement(runtime().db, { id, keyId: actor.id, keyName: actor.name });
  if (review) runtime().bus.publish([{ project: review.projectPk, run: review.runId, review: id }]);
  return review && toReview(review, { id: review.runId, agent: review.agent });
}
