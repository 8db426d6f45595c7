import { eq } from "drizzle-orm";
import { type ReviewRow, type RunRow, reviews, runs } from "@/db/schema";
import type { Services } from "@/lib/server/base/ctx";
import { digest } from "@/lib/server/base/tokens";
import { evidenceOfReview } from "@/lib/server/evidence/of-review";
import { toReview } from "@/lib/server/reviews/shape";
import type { SealedBrief } from "@/lib/services/channels/channel-type";
import { briefOf } from "@/lib/wording/brief";

export async function briefOfReview(ctx: Services, run: RunRow, review: ReviewRow): Promise<SealedBrief> {
  const evidence = review.callPk ? await evidenceOfReview(ctx, run, review) : undefined;
  const brief = briefOf({
    review: toReview(ctx, review, run),
    worries: evidence?.findings.map(({ text }) => text) ?? [],
    instruction: evidence?.instruction ?? null,
    hasPreview: Boolean(evidence?.preview),
    hasTerms: review.votes.some(
      ({ action, edits, grant, extend }) => action === "continue_task" || edits || grant || extend,
    ),
  });
  return { ...brief, seal: digest([review.id, brief.yes ?? null, brief.parts]) };
}

/** Nothing, unless the review still waits. */
export async function loadBrief(ctx: Services, id: string): Promise<SealedBrief | undefined> {
  const [found] = await ctx.db
    .select()
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(eq(reviews.id, id));
  return found?.reviews.status === "pending" ? briefOfReview(ctx, found.runs, found.reviews) : undefined;
}
