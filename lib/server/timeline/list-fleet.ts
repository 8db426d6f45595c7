import { and, desc, eq, isNull, sql } from "drizzle-orm";
import { attempts, calls, reviews, runs } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import type { FleetRun } from "@/lib/contract/fleet";
import type { RunQuery } from "@/lib/contract/runs";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { isAnyOf } from "@/lib/server/base/queries";
import { mayReadEvidence } from "@/lib/server/evidence/of-attempt";
import { listRuns } from "@/lib/server/runs/read-runs";
import { titleOf } from "@/lib/text/title";

/** By pattern, because Postgres cannot read a summary as JSON when its finding quotes a NUL. */
const sumOf = (field: "additions" | "deletions") =>
  sql<string | null>`sum(substring(${attempts.summary} from ${`"${field}":(\\d+)`}::text)::bigint)`;

/** Each of these is a probe of one index for each run, but for the sum over its steps. */
function selectActivity({ db }: Services, projectPk: number, ids: string[]) {
  const step = db
    .select({
      pk: attempts.pk,
      number: attempts.stepNumber,
      title: attempts.title,
      reportedAt: attempts.reportedAt,
    })
    .from(attempts)
    .where(and(eq(attempts.runPk, runs.pk), eq(attempts.position, runs.attemptCount)))
    .limit(1)
    .as("step");
  const running = eq(runs.status, "running");
  const called = { tool: calls.tool, summary: calls.summary };
  const stepCall = db
    .select(called)
    .from(calls)
    .where(and(running, isNull(step.reportedAt), eq(calls.attemptPk, step.pk)))
    .orderBy(desc(calls.attemptPk), desc(calls.pk))
    .limit(1)
    .as("step_call");
  const looseCall = db
    .select(called)
    .from(calls)
    .where(and(running, eq(calls.runPk, runs.pk), isNull(calls.attemptPk), eq(calls.afterPosition, runs.attemptCount)))
    .orderBy(desc(calls.pk))
    .limit(1)
    .as("loose_call");
  const waiting = db
    .select({ title: reviews.title })
    .from(reviews)
    .where(and(eq(reviews.runPk, runs.pk), sql`${reviews.status} = 'pending' and ${reviews.deadline} > now()`))
    .orderBy(reviews.riskRank, reviews.pk)
    .limit(1)
    .as("waiting");
  const changes = db
    .select({ additions: sumOf("additions").as("additions"), deletions: sumOf("deletions").as("deletions") })
    .from(attempts)
    // An attempt's evidence is compared with the start of its step, and so covers the attempts before it.
    .where(and(eq(attempts.runPk, runs.pk), eq(attempts.superseded, false)))
    .as("changes");
  return db
    .select({
      id: runs.id,
      creatorId: runs.creatorId,
      step: { number: step.number, title: step.title, reportedAt: step.reportedAt },
      stepCall: { tool: stepCall.tool, summary: stepCall.summary },
      looseCall: { tool: looseCall.tool, summary: looseCall.summary },
      waitingFor: waiting.title,
      additions: changes.additions,
      deletions: changes.deletions,
    })
    .from(runs)
    .leftJoinLateral(step, sql`true`)
    .leftJoinLateral(stepCall, sql`true`)
    .leftJoinLateral(looseCall, sql`true`)
    .leftJoinLateral(waiting, sql`true`)
    .leftJoinLateral(changes, sql`true`)
    .where(and(sql`${runs.projectPk} + 0 = ${projectPk}`, isAnyOf(runs.id, ids)));
}

/** The list of runs, with what each is doing now. */
export async function listFleet(ctx: Ctx, query: RunQuery): Promise<Page<FleetRun>> {
  const page = await listRuns(ctx, query);
  const ids = page.items.map(({ id }) => id);
  const activity = new Map((await selectActivity(ctx, ctx.actor.project.pk, ids)).map((row) => [row.id, row]));
  const items = page.items.flatMap((run): FleetRun[] => {
    const row = activity.get(run.id);
    if (!row) return [];
    const { step } = row;
    const changes = { additions: Number(row.additions), deletions: Number(row.deletions) };
    return [
      {
        ...run,
        step: step && { number: step.number, title: titleOf(step.title), reported: step.reportedAt !== null },
        call: row.stepCall ?? row.looseCall,
        waiting_for: row.waitingFor,
        changes: changes.additions + changes.deletions > 0 && mayReadEvidence(ctx.actor, row) ? changes : null,
      },
    ];
  });
  return { ...page, items };
}
