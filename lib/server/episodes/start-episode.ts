import { and, eq, isNotNull } from "drizzle-orm";
import { episodeRequests, reviews } from "@/db/schema";
import { type EpisodeInput, ROOT_TASK } from "@/lib/contract/calls";
import { Problem } from "@/lib/contract/problem";
import type { Episode } from "@/lib/contract/recovery";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { spendApprovals } from "@/lib/server/calls/answer-call";
import { endGrants } from "@/lib/server/grants/store";
import { toEpisode } from "@/lib/server/recovery/load";
import { withRecovery } from "@/lib/server/recovery/store";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { lockRunForWriter } from "@/lib/server/runs/load";

export async function startEpisode(
  ctx: Ctx,
  runId: string,
  { request_id: requestId, reason }: EpisodeInput,
): Promise<Episode> {
  const { actor } = ctx;
  return transact(ctx, async (tx) => {
    const run = await lockRunForWriter(tx, runId);
    const [earlier] = await tx.db
      .select()
      .from(episodeRequests)
      .where(and(eq(episodeRequests.runPk, run.pk), eq(episodeRequests.requestId, requestId)));
    if (earlier?.reason === reason) return earlier.episode;
    if (earlier) throw new Problem("conflict", "This request_id was used with another reason. Choose a new one.");

    const episode = await withRecovery(tx, { by: actor, run, taskId: ROOT_TASK }, (recovery) => {
      recovery.startEpisode(reason);
      return toEpisode(run, recovery.task(ROOT_TASK), false);
    });
    if (reason === "restore") {
      // The open cards and the grants were for the process that has just been replaced.
      await withdrawReviews(tx, actor, and(eq(reviews.runPk, run.pk), isNotNull(reviews.callPk)), "withdrawn");
      await spendApprovals(tx, run);
      await endGrants(tx, actor, run, "restored");
    }
    await tx.db.insert(episodeRequests).values({ runPk: run.pk, requestId, reason, episode });
    return episode;
  });
}
