import { and, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { comments, people, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { type Comment, type CommentInput, MAX_COMMENTS } from "@/lib/contract/collaboration";
import type { Page } from "@/lib/contract/fields";
import { Problem, usedRequestId } from "@/lib/contract/problem";
import { hasRole } from "@/lib/contract/projects";
import { requirePerson, requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import { type ActorTx, transact } from "@/lib/server/base/transaction";
import { notifyPeople } from "@/lib/server/outbox/announce";
import { lockReview, readReview } from "@/lib/server/reviews/load";
import { findMentions } from "@/lib/text/mentions";
import { loadColleagues } from "./colleagues";

const MAX_EARLIER_CARDS = 10;

/** A conversation goes on when its card is renewed, or followed by one with the agent's answer. */
const inThreadOf = ({ pk, runPk }: ReviewRow): SQL => sql`${comments.reviewPk} in (
  with recursive thread (pk, earlier, depth) as (
    select r.pk, coalesce(r.renewed_from, r.follows), 0 from reviews r where r.pk = ${pk}
    union all
    select r.pk, coalesce(r.renewed_from, r.follows), depth + 1 from reviews r join thread on r.id = thread.earlier
    where r.run_pk = ${runPk} and depth < ${MAX_EARLIER_CARDS})
  select pk from thread)`;

async function selectComments(db: Db, where: SQL): Promise<Comment[]> {
  const named = { id: people.id, name: people.name };
  const rows = await db
    .select({ comment: comments, author: named, reviewId: reviews.id })
    .from(comments)
    .innerJoin(people, eq(people.id, comments.authorId))
    .innerJoin(reviews, eq(reviews.pk, comments.reviewPk))
    .where(where)
    .orderBy(comments.pk);
  const ids = [...new Set(rows.flatMap(({ comment }) => comment.mentionedIds))];
  const mentioned = ids.length > 0 ? await db.select(named).from(people).where(inArray(people.id, ids)) : [];
  return rows.map(({ comment, author, reviewId }) => ({
    id: comment.id,
    review_id: reviewId,
    author,
    text: comment.text ?? "",
    mentions: mentioned.filter(({ id }) => comment.mentionedIds.includes(id)),
    created_at: comment.createdAt.toISOString(),
  }));
}

export async function listComments(ctx: Ctx, reviewId: string): Promise<Page<Comment>> {
  requirePerson(ctx.actor);
  const { review } = await readReview(ctx, reviewId);
  const items = await selectComments(ctx.db, sql`${inThreadOf(review)} and ${isNotNull(comments.text)}`);
  return { items, next_cursor: null };
}

type Place = { run: RunRow; review: ReviewRow };

/** The comment that an earlier try of this request stored, if one did. */
export async function findRetried({ db, actor }: ActorTx, review: ReviewRow, { text, request_id }: CommentInput) {
  if (!request_id) return undefined;
  const [earlier] = await db
    .select()
    .from(comments)
    .where(and(eq(comments.reviewPk, review.pk), eq(comments.authorId, actor.id), eq(comments.requestId, request_id)));
  if (earlier?.text && earlier.text !== text)
    throw usedRequestId("This request_id was used for another comment.", "An earlier version of this was sent.");
  return earlier?.pk;
}

/** The caller holds the review's lock. */
export async function storeComment(tx: ActorTx, { run, review }: Place, input: CommentInput) {
  const { db, actor } = tx;
  if (review.erasedAt) throw new Problem("conflict", "This review was erased, so it takes no more comments.");
  if ((await db.$count(comments, and(eq(comments.reviewPk, review.pk), isNotNull(comments.text)))) >= MAX_COMMENTS)
    throw new Problem("conflict", `A review holds at most ${MAX_COMMENTS} comments.`);
  const mentions = findMentions(input.text, await loadColleagues(db, run.projectPk));
  const mentionedIds = [...new Set(mentions.flatMap(({ ids }) => ids))];
  const id = newId("cmt");
  const row = { id, reviewPk: review.pk, authorId: actor.id, text: input.text, requestId: input.request_id };
  const { pk } = only(
    await db
      .insert(comments)
      .values({ ...row, mentionedIds })
      .returning({ pk: comments.pk }),
  );
  await notifyPeople(tx, review, { cause: "mentioned", personIds: mentionedIds, byId: actor.id });
  tx.record({ type: "comment.added", by: actor, run, reviewId: review.id, data: { comment_id: id } });
  return pk;
}

export async function addComment(ctx: Ctx, reviewId: string, input: CommentInput): Promise<Comment> {
  requireRole(ctx.actor, "supervisor");
  return transact(ctx, async (tx) => {
    const place = await lockReview(tx, reviewId);
    const pk = (await findRetried(tx, place.review, input)) ?? (await storeComment(tx, place, input));
    return only(await selectComments(tx.db, eq(comments.pk, pk)));
  });
}

/** Its author or an admin may. The row stays without its text, so that a late retry cannot bring the comment back. */
export async function removeComment(ctx: Ctx, reviewId: string, commentId: string): Promise<void> {
  const { actor } = ctx;
  requirePerson(actor);
  await transact(ctx, async (tx) => {
    const { run, review } = await lockReview(tx, reviewId);
    const [comment] = await tx.db
      .select()
      .from(comments)
      .where(and(eq(comments.id, commentId), inThreadOf(review)));
    if (!comment) throw new Problem("not_found", "This review has no comment with that id.");
    if (comment.authorId !== actor.id && !hasRole(actor.role, "admin"))
      throw new Problem("forbidden", "Only its author or an admin can remove a comment.");
    if (comment.text === null) return;
    await tx.db.update(comments).set({ text: null, mentionedIds: [] }).where(eq(comments.pk, comment.pk));
    tx.record({ type: "comment.removed", by: actor, run, reviewId: review.id, data: { comment_id: commentId } });
  });
}
