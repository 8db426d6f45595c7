import { and, desc, eq, isNotNull, lt, ne } from "drizzle-orm";
import { type ReviewRow, type RunRow, reviews } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import { type GateContext, type GateQuery, type GateRequest, stageLabel } from "@/lib/contract/gates";
import type { Review } from "@/lib/contract/reviews";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { toPage } from "@/lib/server/base/queries";
import { expireDueReviews } from "@/lib/server/reviews/close-unanswered";
import { summaryColumns, toReview, toSummary } from "@/lib/server/reviews/shape";
import { findRun } from "@/lib/server/runs/load";
import { gateIdentity, placeOf, seriesOf } from "./series";

/** Each may hold an artifact of megabytes. */
const MAX_PAGE = 20;
const MAX_GATES_SHOWN = 500;

const gatesOf = (run: RunRow) => and(eq(reviews.runPk, run.pk), isNotNull(reviews.series));

/** Newest first. */
export async function listGates(ctx: Ctx, runId: string, query: GateQuery): Promise<Page<Review>> {
  const { request_id, stage, phase, cursor } = query;
  const run = await findRun(ctx, runId);
  await expireDueReviews(ctx, eq(reviews.runPk, run.pk));
  const limit = Math.min(query.limit, MAX_PAGE);
  const rows = await ctx.db
    .select()
    .from(reviews)
    .where(
      and(
        gatesOf(run),
        request_id ? eq(reviews.identity, gateIdentity(request_id)) : undefined,
        stage ? eq(reviews.series, seriesOf({ stage, phase })) : undefined,
        cursor === undefined ? undefined : lt(reviews.pk, cursor),
      ),
    )
    .orderBy(desc(reviews.pk))
    .limit(limit + 1);
  return toPage(
    rows,
    limit,
    ({ pk }) => pk,
    (row) => toReview(ctx, row, run),
  );
}

export async function getGateContext(ctx: Services, run: RunRow, review: ReviewRow): Promise<GateContext | null> {
  const { series, identity } = review;
  if (!series || !identity || review.erasedAt) return null;
  const { db } = ctx;
  const [newest, [previous]] = await Promise.all([
    db.select(summaryColumns).from(reviews).where(gatesOf(run)).orderBy(desc(reviews.pk)).limit(MAX_GATES_SHOWN),
    db
      .select({ request: reviews.request })
      .from(reviews)
      .where(and(gatesOf(run), eq(reviews.series, series), lt(reviews.pk, review.pk), ne(reviews.identity, identity)))
      .orderBy(desc(reviews.pk))
      .limit(1),
  ]);
  const gates = newest.reverse();
  const latest = new Map(gates.map((gate) => [gate.series ?? "", gate])).set(series, review);
  const planned = (review.request as GateRequest).stages.map(seriesOf);
  const unplanned = [...latest.keys()].filter((each) => !planned.includes(each));
  const before = previous?.request.stage_output;
  return {
    strip: [...new Set([...unplanned, ...planned])].map((each) => {
      const gate = latest.get(each);
      return {
        label: stageLabel(placeOf(each)),
        current: each === series,
        review: gate ? toSummary(ctx, gate, run) : null,
      };
    }),
    earlier: gates
      .filter((gate) => gate.series === series && gate.pk < review.pk && gate.decision)
      .map((gate) => toSummary(ctx, gate, run)),
    previous_output: typeof before === "string" ? before : null,
  };
}
