import { and, desc, eq, isNull } from "drizzle-orm";
import { credentials, reviews, runs, tickets } from "@/db/schema";
import { DEMO_PROJECT, DEMO_SCENES, type DemoState, sceneOfRun } from "@/lib/contract/demo";
import type { Ctx } from "@/lib/server/base/ctx";
import { isDemoKey, isDemoRun } from "./keys";

/** Where the latest demo stands. Nothing in any other project, or once the demo has been removed. */
export async function demoStateOf({ db, actor }: Ctx): Promise<DemoState | undefined> {
  if (actor.project.slug !== DEMO_PROJECT.slug) return undefined;
  const [key] = await db.select().from(credentials).where(isDemoKey(db)).orderBy(desc(credentials.createdAt)).limit(1);
  if (!key) return undefined;
  const [latest] = await db
    .select({ runId: runs.id, review_id: reviews.id, ticket_id: tickets.id })
    .from(runs)
    .leftJoin(reviews, and(eq(reviews.runPk, runs.pk), eq(reviews.status, "pending"), isNull(reviews.modelUntil)))
    .leftJoin(tickets, and(eq(tickets.projectPk, runs.projectPk), eq(tickets.key, runs.ticketKey)))
    .where(isDemoRun(db, key.revokedAt ? undefined : eq(credentials.id, key.id)))
    .orderBy(desc(runs.pk))
    .limit(1);
  if (key.revokedAt && !latest) return undefined;
  const { runId = "", review_id = null, ticket_id = null } = latest ?? {};
  return { scene: key.revokedAt ? null : (sceneOfRun(runId) ?? DEMO_SCENES[0]), review_id, ticket_id };
}
