import { and, asc, desc, eq, inArray, isNull, lt, ne, type SQL, sql } from "drizzle-orm";
import { reviews, runs } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import { type Review, type ReviewQuery, type ReviewSummary, RISKS } from "@/lib/contract/reviews";
import type { Ctx } from "@/lib/server/base/ctx";
import { containsWords, fitReply, toPage } from "@/lib/server/base/queries";
import { expireDueReviews } from "./close-unanswered";
import { matchingFigure } from "./conditions";
import { summaryColumns, toReview, toSummary } from "./shape";

/** Pending: by risk, then oldest first. Closed: last closed first. Mixed: newest first. */
function ordering({ status, cursor }: ReviewQuery) {
  const at = (columns: string) => sql`(select ${sql.raw(columns)} from reviews c where c.pk = ${cursor})`;
  if (!status) return { by: [desc(reviews.pk)], after: lt(reviews.pk, cursor ?? 0) };
  return status === "pending"
    ? {
        by: [asc(reviews.riskRank), asc(reviews.pk)],
        after: sql`(${reviews.riskRank}, ${reviews.pk}) > ${at("c.risk_rank, c.pk")}`,
      }
    : {
        by: [desc(reviews.closedAt), desc(reviews.pk)],
        after: sql`(${reviews.closedAt}, ${reviews.pk}) < ${at("c.closed_at, c.pk")}`,
      };
}

async function selectMatching(ctx: Ctx, query: ReviewQuery, also?: SQL) {
  const { actor } = ctx;
  const inProject = eq(reviews.projectPk, actor.project.pk);
  await expireDueReviews(ctx, inProject);
  const { by, after } = ordering(query);
  return ctx.db
    .select({
      review: summaryColumns,
      run: { id: runs.id, agent: runs.agent },
      size: sql<number>`octet_length(${reviews.request})`,
    })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(
      and(
        inProject,
        also,
        query.status && (query.status === "closed" ? ne(reviews.status, "pending") : eq(reviews.status, query.status)),
        query.kind && eq(reviews.kind, query.kind),
        query.risk && eq(reviews.riskRank, RISKS.indexOf(query.risk)),
        query.ids && inArray(reviews.id, query.ids),
        query.run ? and(eq(runs.projectPk, actor.project.pk), eq(runs.id, query.run)) : undefined,
        query.agent ? eq(runs.agent, query.agent) : undefined,
        query.cursor === undefined ? undefined : after,
        ...containsWords(reviews.searchText, query.q),
        ...matchingFigure(actor.project.pk, query),
      ),
    )
    .orderBy(...by)
    .limit(query.limit + 1);
}

export async function listReviewSummaries(ctx: Ctx, query: ReviewQuery): Promise<Page<ReviewSummary>> {
  // What the model still has is nobody's to look at yet.
  const rows = await selectMatching(ctx, query, isNull(reviews.modelUntil));
  return toPage(
    rows,
    query.limit,
    (row) => row.review.pk,
    (row) => toSummary(ctx, row.review, row.run),
  );
}

export async function listReviews(ctx: Ctx, query: ReviewQuery): Promise<Page<Review>> {
  const rows = await selectMatching(ctx, query);
  const limit = fitReply(
    rows.map((row) => row.size),
    query.limit,
  );
  const heavy = await ctx.db
    .select({ pk: reviews.pk, request: reviews.request })
    .from(reviews)
    .where(
      inArray(
        reviews.pk,
        rows.slice(0, limit).map((row) => row.review.pk),
      ),
    );
  const requests = new Map(heavy.map(({ pk, request }) => [pk, request]));
  return toPage(
    rows,
    limit,
    (row) => row.review.pk,
    ({ review, run }) => toReview(ctx, { ...review, request: requests.get(review.pk) ?? {} }, run),
  );
}
