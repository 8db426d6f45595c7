import { and, asc, count, desc, eq, inArray, isNull, lt, min, ne, not, or, type SQL, sql } from "drizzle-orm";
import { reviews, runs } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import {
  type QueuePage,
  type QueueQuery,
  type Review,
  type ReviewGroup,
  type ReviewQuery,
  RISKS,
} from "@/lib/contract/reviews";
import { findFloods, MOST_OF_RUN } from "@/lib/rules/reviews/floods";
import type { Ctx } from "@/lib/server/base/ctx";
import { containsWords, fitReply, toPage } from "@/lib/server/base/queries";
import { runOwner } from "@/lib/server/runs/owner";
import { expireDueReviews } from "./close-unanswered";
import { matchingFigure } from "./conditions";
import { reviewsFor } from "./for-person";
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

const matching = (projectPk: number, query: QueueQuery) =>
  and(
    eq(reviews.projectPk, projectPk),
    query.status && (query.status === "closed" ? ne(reviews.status, "pending") : eq(reviews.status, query.status)),
    query.kind && eq(reviews.kind, query.kind),
    query.risk && eq(reviews.riskRank, RISKS.indexOf(query.risk)),
    query.ids && inArray(reviews.id, query.ids),
    query.run ? and(eq(runs.projectPk, projectPk), eq(runs.id, query.run)) : undefined,
    query.agent ? eq(runs.agent, query.agent) : undefined,
    query.key ? eq(runs.creatorId, query.key) : undefined,
    ...containsWords(reviews.searchText, query.q),
    ...matchingFigure(projectPk, query),
  );

/** What the model still has is nobody's to look at yet. */
const isForPeople = isNull(reviews.modelUntil);

const isWaiting = eq(reviews.status, "pending");

async function readFloods({ db, actor }: Ctx, query: QueueQuery, forWhom: SQL | undefined): Promise<ReviewGroup[]> {
  const byRun = db
    .select({
      key: runs.creatorId,
      agent: runs.agent,
      id: runs.id,
      count: count().as("count"),
      rank: min(reviews.riskRank).as("rank"),
    })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(and(matching(actor.project.pk, query), isWaiting, isForPeople, forWhom))
    .groupBy(runs.pk)
    .as("by_run");
  const rows = await db
    .select({
      key: byRun.key,
      agent: byRun.agent,
      run: sql<string | null>`case when ${byRun.count} > ${MOST_OF_RUN} then ${byRun.id} end`,
      count: sql`sum(${byRun.count})`.mapWith(Number),
      rank: sql`min(${byRun.rank})`.mapWith(Number),
    })
    .from(byRun)
    .groupBy(sql`1, 2, 3`)
    .orderBy(sql`1, 2, 3`);
  return findFloods(rows.map(({ rank, ...row }) => ({ ...row, risk: RISKS[rank] ?? "high" })));
}

const inGroup = ({ key, agent, run }: ReviewGroup) =>
  run === null ? and(eq(runs.creatorId, key), agent === null ? undefined : eq(runs.agent, agent)) : eq(runs.id, run);

const expireDue = (ctx: Ctx) => expireDueReviews(ctx, eq(reviews.projectPk, ctx.actor.project.pk));

function selectMatching(ctx: Ctx, query: QueueQuery, also?: SQL) {
  const { by, after } = ordering(query);
  return ctx.db
    .select({
      review: summaryColumns,
      run: { id: runs.id, agent: runs.agent, repository: runs.repository, owner: runOwner },
      size: sql<number>`octet_length(${reviews.request})`,
    })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(and(matching(ctx.actor.project.pk, query), also, query.cursor === undefined ? undefined : after))
    .orderBy(...by)
    .limit(query.limit + 1);
}

export async function listReviewSummaries(ctx: Ctx, query: QueueQuery): Promise<QueuePage> {
  await expireDue(ctx);
  const forWhom = query.for && (await reviewsFor(ctx, query.for));
  const groups = query.grouped ? await readFloods(ctx, query, forWhom) : [];
  const ungrouped = groups.length > 0 ? not(sql`(${isWaiting} and ${or(...groups.map(inGroup))})`) : undefined;
  const rows = await selectMatching(ctx, query, and(isForPeople, ungrouped, forWhom));
  const page = toPage(
    rows,
    query.limit,
    (row) => row.review.pk,
    ({ review, run }) => ({ ...toSummary(ctx, review, run), repository: run.repository, owner: run.owner }),
  );
  return { ...page, groups };
}

export async function listReviews(ctx: Ctx, query: ReviewQuery): Promise<Page<Review>> {
  await expireDue(ctx);
  const rows = await selectMatching(ctx, query, query.for && (await reviewsFor(ctx, query.for)));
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
