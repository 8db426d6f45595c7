import { and, eq, gt, sql } from "drizzle-orm";
import { attempts, reviews } from "@/db/schema";
import { MAX_INTEGER, type Page, type PageQuery } from "@/lib/contract/fields";
import { Problem } from "@/lib/contract/problem";
import type { Step } from "@/lib/contract/steps";
import type { Ctx } from "@/lib/server/base/ctx";
import { fitReply } from "@/lib/server/base/queries";
import { expireDueReviews } from "@/lib/server/reviews/close-unanswered";
import { findRun } from "@/lib/server/runs/load";
import { toStep } from "./shape";

/** Every attempt, oldest first. A page of large attempts is shorter than its limit. */
export async function getTrail(ctx: Ctx, runId: string, query: PageQuery): Promise<Page<Step>> {
  const { db } = ctx;
  const run = await findRun(ctx, runId);
  await expireDueReviews(ctx, eq(reviews.runPk, run.pk));
  const remaining = and(eq(attempts.runPk, run.pk), gt(attempts.position, Math.min(query.cursor ?? 0, MAX_INTEGER)));
  const sizes = await db
    .select({
      bytes: sql<number>`coalesce(octet_length(${attempts.pre}), 0) + coalesce(octet_length(${attempts.post}), 0)`,
    })
    .from(attempts)
    .where(remaining)
    .orderBy(attempts.position)
    .limit(query.limit + 1);
  const rows = await db
    .select({ attempt: attempts, review: reviews })
    .from(attempts)
    .leftJoin(reviews, eq(reviews.id, attempts.reviewId))
    .where(remaining)
    .orderBy(attempts.position)
    .limit(
      fitReply(
        sizes.map(({ bytes }) => bytes),
        query.limit,
      ),
    );
  return {
    items: rows.map(({ attempt, review }) => toStep(ctx, attempt, review, run)),
    next_cursor: sizes.length > rows.length ? String(rows.at(-1)?.attempt.position) : null,
  };
}

export async function getLatestAttempt(ctx: Ctx, runId: string): Promise<Step> {
  const { attemptCount } = await findRun(ctx, runId);
  const [latest] = (await getTrail(ctx, runId, { cursor: attemptCount - 1, limit: 1 })).items;
  if (!latest) throw new Problem("not_found", "This run has no step yet.");
  return latest;
}
