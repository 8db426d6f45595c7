import { and, count, desc, eq, exists, gt, isNull, ne, or, sql } from "drizzle-orm";
import { contexts, credentials, dbNow, members, people, projects, reviews, runs, tickets } from "@/db/schema";
import { isDoctorRun } from "@/lib/contract/agents";
import type { Overview } from "@/lib/contract/projects";
import type { Ctx } from "@/lib/server/base/ctx";
import { countWhere, only } from "@/lib/server/base/queries";
import { demoStateOf } from "@/lib/server/demo/demo-state";
import { reviewsFor } from "@/lib/server/reviews/for-person";
import { countHeldByKey } from "@/lib/server/run-control/release-held";

const RECENT_RUNS = 500;

/** Many people call their machine the same. */
const keyLabel = sql<string>`${credentials.name} || coalesce(' (' || ${people.name} || ')', '')`;

async function countWaiting(ctx: Ctx): Promise<Pick<Overview, "waiting" | "waiting_for_me">> {
  const { actor, db } = ctx;
  const forMe = actor.type === "person" ? await reviewsFor(ctx, "me_or_anyone") : undefined;
  return only(
    await db
      .select({ waiting: count(), waiting_for_me: countWhere(forMe ?? sql`false`) })
      .from(reviews)
      .innerJoin(runs, eq(runs.pk, reviews.runPk))
      .where(
        and(
          eq(reviews.projectPk, actor.project.pk),
          eq(reviews.status, "pending"),
          gt(reviews.deadline, dbNow),
          isNull(reviews.modelUntil),
        ),
      ),
  );
}

/** In one statement, because every live update reads the overview again. */
async function findUsedScreens({
  actor,
  db,
}: Ctx): Promise<Pick<Overview, "has_runs" | "has_tickets" | "has_contexts">> {
  const { pk } = actor.project;
  const hasAny = (table: typeof runs | typeof tickets | typeof contexts) =>
    exists(db.select({ pk: table.pk }).from(table).where(eq(table.projectPk, pk))).mapWith(Boolean);
  return only(
    await db
      .select({ has_runs: hasAny(runs), has_tickets: hasAny(tickets), has_contexts: hasAny(contexts) })
      .from(projects)
      .where(eq(projects.pk, pk)),
  );
}

export async function getOverview(ctx: Ctx): Promise<Overview> {
  const { actor, db } = ctx;
  const { pk } = actor.project;
  const [demo, used, held, keys, waiting, waitingTickets, activeRuns, recent, deciders] = await Promise.all([
    demoStateOf(ctx),
    findUsedScreens(ctx),
    countHeldByKey(ctx, pk),
    db
      .select({ id: credentials.id, name: keyLabel, paused: credentials.paused })
      .from(credentials)
      .leftJoin(people, eq(people.id, credentials.ownerId))
      .where(and(eq(credentials.projectPk, pk), isNull(credentials.revokedAt)))
      .orderBy(credentials.name),
    countWaiting(ctx),
    db.$count(tickets, and(eq(tickets.projectPk, pk), eq(tickets.status, "WORK_STATUS_OPERATOR"))),
    db.$count(runs, and(eq(runs.projectPk, pk), eq(runs.status, "running"))),
    db
      .select({ id: runs.id, agent: runs.agent, updatedAt: runs.updatedAt })
      .from(runs)
      .where(and(eq(runs.projectPk, pk), isNull(runs.importedFrom)))
      .orderBy(desc(runs.createdAt))
      .limit(RECENT_RUNS),
    db
      .selectDistinct({ id: people.id, name: people.name })
      .from(people)
      .leftJoin(members, and(eq(members.personId, people.id), eq(members.projectPk, pk)))
      .where(or(eq(people.isAdmin, true), ne(members.role, "viewer")))
      .orderBy(people.name)
      .limit(20),
  ]);
  const reports = recent.filter(({ id }) => !isDoctorRun(id)).map((run) => run.updatedAt.getTime());
  return {
    ...waiting,
    waiting_tickets: waitingTickets,
    ...used,
    demo,
    active_runs: activeRuns,
    last_report_at: reports.length ? new Date(Math.max(...reports)).toISOString() : null,
    agents: [...new Set(recent.map((run) => run.agent))].sort(),
    paused: actor.project.paused,
    pilot: actor.project.policy.pilot === true,
    offline: actor.project.policy.offline === "routine" ? "routine" : undefined,
    held_by_pause: held
      .filter(({ keyId }) => !keys.some(({ id, paused }) => paused && id === keyId))
      .reduce((sum, each) => sum + each.held, 0),
    keys:
      actor.type === "person"
        ? keys.map((key) => ({ ...key, held_by_pause: held.find(({ keyId }) => keyId === key.id)?.held ?? 0 }))
        : [],
    deciders: actor.type === "person" ? deciders.map((person) => person.name) : [],
  };
}
