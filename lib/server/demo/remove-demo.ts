import { and, eq, inArray, isNotNull, isNull, lte, not, notExists, type SQL } from "drizzle-orm";
import {
  channels,
  contexts,
  counters,
  credentials,
  dbNow,
  groupRoles,
  members,
  projects,
  runs,
  snapshots,
  teams,
  tickets,
} from "@/db/schema";
import { DEMO_PROJECT, type DemoRemoved } from "@/lib/contract/demo";
import { enterProject } from "@/lib/server/access/enter-project";
import { type Principal, requireInstallAdmin } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { lockName } from "@/lib/server/base/lock-name";
import { type ActorTx, transact } from "@/lib/server/base/transaction";
import { deleteContext } from "@/lib/server/contexts/remove";
import { currentPolicy } from "@/lib/server/reviews/demands";
import { deleteRuns } from "@/lib/server/runs/retention";
import { deleteTicket } from "@/lib/server/tickets/board";
import { endDemos } from "./end-demo";
import { removeFinance } from "./finance";
import { DEMO_LOCK, isDemoRun } from "./keys";

/**
 * They are found through the demo's runs, so they go first. An earlier version's demo also saved a context. A ticket that
 * another run works on stays, and so does a context that has been used since the demo ended.
 */
async function deleteTicketsAndContexts(ctx: Ctx): Promise<void> {
  const { db, actor } = ctx;
  const ticketKeys = db.select({ key: runs.ticketKey }).from(runs).where(isDemoRun(db));
  const otherRuns = db
    .select()
    .from(runs)
    .where(and(eq(runs.projectPk, tickets.projectPk), eq(runs.ticketKey, tickets.key), not(isDemoRun(db) as SQL)));
  const itsTickets = and(
    eq(tickets.projectPk, actor.project.pk),
    inArray(tickets.key, ticketKeys),
    notExists(otherRuns),
  );
  for (const { id } of await db.select({ id: tickets.id }).from(tickets).where(itsTickets)) await deleteTicket(ctx, id);
  const itsContexts = await db
    .selectDistinct({ name: contexts.name })
    .from(runs)
    .innerJoin(snapshots, eq(snapshots.runPk, runs.pk))
    .innerJoin(contexts, eq(contexts.pk, snapshots.contextPk))
    .where(and(isDemoRun(db), lte(contexts.updatedAt, runs.endedAt)));
  for (const { name } of itsContexts) await deleteContext(ctx, name);
}

async function isInUse(tx: ActorTx): Promise<boolean> {
  const { db, actor } = tx;
  const { pk } = actor.project;
  if ((await currentPolicy(tx, { projectPk: pk })).rules.length > 0) return true;
  for (const table of [runs, tickets, contexts, channels, members, groupRoles, teams])
    if ((await db.$count(table, eq(table.projectPk, pk))) > 0) return true;
  return (await db.$count(credentials, and(eq(credentials.projectPk, pk), isNull(credentials.revokedAt)))) > 0;
}

/** Ends the demo and deletes what it made. Its project goes too, unless people have put anything of their own in it. */
export async function removeDemo(outer: Ctx<Principal>): Promise<DemoRemoved> {
  requireInstallAdmin(outer.actor);
  const ctx = { ...outer, actor: await enterProject(outer, DEMO_PROJECT.slug) };
  await endDemos(ctx);
  await deleteTicketsAndContexts(ctx);
  await removeFinance(ctx);
  return transact(ctx, async (tx) => {
    const { db, actor } = tx;
    await lockName(tx, DEMO_LOCK);
    // A demo that someone has started meanwhile still has its key, and keeps its runs.
    const ended = await db
      .select()
      .from(runs)
      .where(isDemoRun(db, isNotNull(credentials.revokedAt)))
      .for("update");
    await deleteRuns(tx, actor, ended);
    await db.delete(counters).where(
      inArray(
        counters.runPk,
        ended.map(({ pk }) => pk),
      ),
    );
    if (await isInUse(tx)) return { project_removed: false };
    await db.update(projects).set({ removedAt: dbNow, paused: false }).where(eq(projects.pk, actor.project.pk));
    tx.record({ type: "project.removed", by: actor, projectPk: actor.project.pk });
    return { project_removed: true };
  });
}
