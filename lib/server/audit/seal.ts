import { desc, eq, isNull, sql } from "drizzle-orm";
import { events, projects, seals } from "@/db/schema";
import type { AuditEvent } from "@/lib/contract/audit";
import { FIRST_HASH, isSignedBy, sealRows, signingKeyOf } from "@/lib/rules/audit/chain";
import type { Services } from "@/lib/server/base/ctx";

const SEAL_LOCK = 4_815_162_343;
const BATCH = 1_000;

/** What is hashed, and so fixed for good: a change here would break every chain that exists. */
export function toAuditEvent(event: typeof events.$inferSelect, project: string): AuditEvent {
  return {
    id: `evt_${event.pk}`,
    project,
    at: event.createdAt.toISOString(),
    type: event.type,
    actor: { type: event.actorType, id: event.actorId, name: event.actorName },
    run_id: event.runId,
    review_id: event.reviewId,
    data: event.data,
  };
}

/**
 * Chains what has been committed, after the fact: chaining in each request would make all of a project's writes wait on one another.
 * It takes whatever has no place yet, and not what follows the last row, because keys do not commit in order.
 */
export async function sealEvents(ctx: Services): Promise<void> {
  const { db, secret } = ctx;
  let more = (await db.select({ pk: events.pk }).from(events).where(isNull(events.seq)).limit(1)).length > 0;
  while (more) {
    more = await db.inTransaction(async (tx) => {
      await tx.execute(sql`select pg_advisory_xact_lock(${SEAL_LOCK})`);
      const rows = await tx
        .select({ event: events, slug: projects.slug })
        .from(events)
        .innerJoin(projects, eq(projects.pk, events.projectPk))
        .where(isNull(events.seq))
        .orderBy(events.pk)
        .limit(BATCH);
      for (const [projectPk, slug] of new Map(rows.map(({ event, slug }) => [event.projectPk, slug]))) {
        const own = rows.filter(({ event }) => event.projectPk === projectPk).map(({ event }) => event);
        const [last] = await tx
          .select()
          .from(seals)
          .where(eq(seals.projectPk, projectPk))
          .orderBy(desc(seals.lastSeq))
          .limit(1);
        const after = last?.seal ?? { to: 0, hash: FIRST_HASH };
        const seal = sealRows(
          slug,
          after,
          own.map((event) => toAuditEvent(event, slug)),
          signingKeyOf(secret),
          new Date(),
        );
        await tx.insert(seals).values({ projectPk, lastSeq: seal.to, seal });
        await tx.execute(sql`
          update events set seq = ${after.to} + placed.place
          from unnest(string_to_array(${own.map(({ pk }) => pk).join(",")}, ',')::bigint[]) with ordinality placed (pk, place)
          where events.pk = placed.pk`);
      }
      return rows.length === BATCH;
    });
  }
}

/** Whether the log was last sealed under a secret other than this server's. */
export async function wasSealedElsewhere(ctx: Services): Promise<boolean> {
  const { db, secret } = ctx;
  const [last] = await db.select().from(seals).orderBy(desc(seals.projectPk), desc(seals.lastSeq)).limit(1);
  return last !== undefined && !isSignedBy(signingKeyOf(secret), last.seal);
}
