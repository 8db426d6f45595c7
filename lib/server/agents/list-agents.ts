import { and, desc, eq, isNotNull, isNull, or, sql } from "drizzle-orm";
import { clients, credentials, people, runs } from "@/db/schema";
import type { AgentQuery, Client, ConnectedAgent } from "@/lib/contract/agents";
import type { Page } from "@/lib/contract/fields";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { containsWords, toPage } from "@/lib/server/base/queries";
import { isRun } from "@/lib/server/runs/load";
import { titleOf } from "@/lib/text/title";

function toClient(row: typeof clients.$inferSelect): Client {
  return {
    id: row.id,
    harness: row.harness || null,
    machine: row.machine || null,
    version: row.version || null,
    first_seen_at: row.firstSeenAt.toISOString(),
    last_seen_at: row.lastSeenAt.toISOString(),
  };
}

/**
 * Every member may see this, as they see the keys' names at the brake and the owners on runs. It holds no part of a secret.
 * The order leaves out when a client was last seen, so that rows do not move under a person's pointer.
 */
export async function listAgents(ctx: Ctx, query: AgentQuery): Promise<Page<ConnectedAgent>> {
  const { actor, db } = ctx;
  requireRole(actor, "viewer");
  const { limit, cursor = 0 } = query;
  const isMine = eq(credentials.ownerId, actor.id);
  const words = sql`concat_ws(' ', ${credentials.name}, ${people.name}, ${clients.harness}, ${clients.machine}, ${clients.version})`;
  const rows = await db
    .select({
      key: credentials,
      owner: { id: people.id, name: people.name },
      client: clients,
      run: { id: runs.id, title: runs.title, mode: runs.mode },
    })
    .from(credentials)
    .leftJoin(people, eq(people.id, credentials.ownerId))
    .leftJoin(clients, eq(clients.keyId, credentials.id))
    .leftJoin(runs, and(isRun(actor.project.pk, clients.runId), eq(runs.creatorId, credentials.id)))
    .where(
      and(
        eq(credentials.projectPk, actor.project.pk),
        or(isNull(credentials.revokedAt), isNotNull(clients.id)),
        query.owner && isMine,
        ...containsWords(words, query.q),
      ),
    )
    .orderBy(
      isNotNull(credentials.revokedAt),
      isNull(clients.id),
      sql`(${isMine}) is not true`,
      desc(clients.firstSeenAt),
      desc(credentials.createdAt),
      credentials.id,
      clients.id,
    )
    .limit(limit + 1)
    .offset(cursor);
  return toPage(
    rows,
    limit,
    () => cursor + limit,
    ({ key, owner, client, run }): ConnectedAgent => ({
      key: {
        id: key.id,
        name: key.name,
        last_used_at: key.lastUsedAt?.toISOString() ?? null,
        paused: key.paused,
        revoked: key.revokedAt !== null,
      },
      owner,
      braked: key.paused || actor.project.paused,
      client: client && toClient(client),
      run: run && { ...run, title: titleOf(run.title) || run.title },
    }),
  );
}
