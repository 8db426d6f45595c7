import { and, desc, eq, isNotNull, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { prepared } from "@/db/prepared";
import { calls, reviews, runs } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import type { Usage } from "@/lib/contract/evidence";
import type { Page } from "@/lib/contract/fields";
import type { Run, RunCondition, RunQuery } from "@/lib/contract/runs";
import type { Ctx } from "@/lib/server/base/ctx";
import { containsWords, toPage } from "@/lib/server/base/queries";
import { head } from "@/lib/text/plain";
import { titleOf } from "@/lib/text/title";
import { loadBudgets } from "./budgets";
import { isRun, noSuchRun } from "./load";
import { runOwner } from "./owner";
import { isBraked, isHeldByPauseAlone, isKeyRevoked } from "./paused";

const isWaitingReview = and(
  eq(reviews.runPk, runs.pk),
  eq(reviews.status, "pending"),
  sql`${reviews.deadline} > now()`,
);

const CONDITIONS: Record<RunCondition, SQL | undefined> = {
  waiting: sql`exists (select from ${reviews} where ${isWaitingReview})`,
  paused: and(eq(runs.status, "running"), or(eq(runs.paused, true), isBraked)),
  imported: isNotNull(runs.importedFrom),
  flagged: sql`exists (select from attempts a where a.run_pk = runs.pk and a.flagged)`,
};

function selectRuns(db: Db) {
  return db
    .select({
      run: runs,
      braked: isBraked,
      keyRevoked: isKeyRevoked,
      flagged: sql`(select count(distinct a.step_id) from attempts a where a.run_pk = runs.pk and a.flagged)`.mapWith(
        Number,
      ),
      unpermitted: db.$count(calls, and(eq(calls.runPk, runs.pk), sql`${calls.unpermitted}`)),
      pending: db.$count(reviews, isWaitingReview),
      owner: runOwner,
      callCount: db.$count(calls, eq(calls.runPk, runs.pk)),
      agentWaits: sql<boolean>`exists (select from reviews r where r.run_pk = runs.pk and r.status = 'pending' and r.waited_until > now())`,
      usage: sql<Usage | null>`(
        select json_build_object('input_tokens', sum(u.input_tokens), 'output_tokens', sum(u.output_tokens),
          'cost_usd', case when count(u.cost_usd) = count(*) then sum(u.cost_usd) end)
        from usage u where u.run_pk = runs.pk having count(*) > 0)`,
      heldByPause: db.$count(reviews, and(eq(reviews.runPk, runs.pk), isHeldByPauseAlone)),
    })
    .from(runs);
}

export const runUrl = (ctx: Ctx, id: string) => ctx.publicUrl + paths.run(ctx.actor.project.slug, id);

function toRun(
  ctx: Ctx,
  { run, braked, flagged, pending, ...more }: Awaited<ReturnType<typeof selectRuns>>[number],
): Run {
  return {
    id: run.id,
    url: runUrl(ctx, run.id),
    status: run.status,
    paused: run.paused || braked,
    braked,
    imported: run.importedFrom !== null,
    mode: run.mode,
    title: titleOf(run.details.goal ?? "") || run.title,
    agent: run.details.agent ?? run.agent,
    goal: run.details.goal ?? null,
    workspace: run.details.workspace ?? null,
    task_url: run.details.task_url ?? null,
    on_behalf_of: run.details.on_behalf_of ?? null,
    owner: more.owner,
    repository: run.details.repository ?? null,
    branch: run.details.branch ?? null,
    last_seen_at: (more.agentWaits ? new Date() : (run.seenAt ?? run.updatedAt)).toISOString(),
    call_count: more.callCount,
    usage: more.usage,
    step_count: run.stepCount,
    flagged_count: flagged,
    unpermitted_count: more.unpermitted,
    pending_reviews: pending,
    held_by_pause: more.heldByPause,
    key_revoked: more.keyRevoked,
    created_at: run.createdAt.toISOString(),
    updated_at: run.updatedAt.toISOString(),
    ended_at: run.endedAt?.toISOString() ?? null,
  };
}

const selectNamed = prepared((db) => selectRuns(db).where(isRun(sql.placeholder("projectPk"), sql.placeholder("id"))));

export async function getRun(ctx: Ctx, id: string): Promise<Run> {
  const [row] = await selectNamed(ctx.db, { projectPk: ctx.actor.project.pk, id });
  if (!row) throw noSuchRun();
  const { standing } = await loadBudgets(ctx.db, row.run, ctx.actor.project.policy.budgets);
  return { ...toRun(ctx, row), ...(standing.length > 0 && { budgets: standing }) };
}

/** For lists and pages, where a goal of megabytes must not travel with every row. */
export function withShortGoal(run: Run): Run {
  return run.goal && run.goal.length > 4_000 ? { ...run, goal: `${head(run.goal, 4_000)}…` } : run;
}

/** Newest first. */
export async function listRuns(ctx: Ctx, query: RunQuery): Promise<Page<Run>> {
  const rows = await selectRuns(ctx.db)
    .where(
      and(
        eq(runs.projectPk, ctx.actor.project.pk),
        query.status && eq(runs.status, query.status),
        query.is && CONDITIONS[query.is],
        query.key ? eq(runs.creatorId, query.key) : undefined,
        query.cursor === undefined
          ? undefined
          : sql`(${runs.createdAt}, ${runs.pk}) < (select c.created_at, c.pk from runs c where c.pk = ${query.cursor})`,
        ...containsWords(sql`${runs.id} || ' ' || ${runs.agent} || ' ' || ${runs.title}`, query.q),
      ),
    )
    .orderBy(desc(runs.createdAt), desc(runs.pk))
    .limit(query.limit + 1);
  return toPage(
    rows,
    query.limit,
    (row) => row.run.pk,
    (row) => withShortGoal(toRun(ctx, row)),
  );
}
