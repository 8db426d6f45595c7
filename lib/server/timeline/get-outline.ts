import { eq } from "drizzle-orm";
import { attempts, reviews } from "@/db/schema";
import { MARKS, type Outline } from "@/lib/contract/timeline";
import { Recovery } from "@/lib/rules/recovery/state";
import type { Ctx } from "@/lib/server/base/ctx";
import { loadAllTasks } from "@/lib/server/recovery/load";
import { expireDueReviews } from "@/lib/server/reviews/close-unanswered";
import { findRun } from "@/lib/server/runs/load";
import { getRun, withShortGoal } from "@/lib/server/runs/read-runs";
import { ticketOfRun } from "@/lib/server/tickets/store";
import { oneLine } from "@/lib/text/plain";
import { stateColumns, stateIn } from "./attempt-rows";
import { selectMoments } from "./moments";

/** The shape of a whole run without any of its payloads: the browser asks for the rows that it shows. */
export async function getOutline(ctx: Ctx, runId: string): Promise<Outline> {
  const run = await findRun(ctx, runId);
  await expireDueReviews(ctx, eq(reviews.runPk, run.pk));
  const [recovery, shownRun, states, { moments, hidden }] = await Promise.all([
    loadAllTasks(ctx.db, run, 20),
    getRun(ctx, runId),
    ctx.db
      .select({ ...stateColumns(run), startedAt: attempts.startedAt })
      .from(attempts)
      .leftJoin(reviews, eq(reviews.id, attempts.reviewId))
      .where(eq(attempts.runPk, run.pk))
      .orderBy(attempts.position),
    selectMoments(ctx, run),
  ]);
  const starts = states.map((state) => state.startedAt.getTime());
  return {
    run: withShortGoal(shownRun),
    source: run.importedFrom,
    ticket: await ticketOfRun(ctx, run),
    marks: states.map((state) => MARKS[stateIn(run, state)]).join(""),
    moments: moments.map((moment) => {
      const at = Date.parse(moment.at);
      return { ...moment, after: starts.findLastIndex((start) => start <= at) + 1 };
    }),
    failures: new Recovery(recovery).state.tasks.flatMap(([task_id, { failure, failedCallId, active, stop }]) =>
      failure && (active || !failedCallId)
        ? [
            {
              task_id,
              action: oneLine(failure.args_summary ?? failure.tool),
              error: oneLine(failure.err_summary, 500),
              stop_reason: stop ?? null,
            },
          ]
        : [],
    ),
    moments_hidden: hidden,
  };
}
