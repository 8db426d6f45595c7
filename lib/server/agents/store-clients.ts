import { inArray, lt, type SQL, sql } from "drizzle-orm";
import { clients } from "@/db/schema";
import { MAX_CLIENTS_PER_KEY } from "@/lib/contract/agents";
import type { Services } from "@/lib/server/base/ctx";
import { isAnyOf, secondsFromNow } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import { readClientHeader } from "./client-header";

/** A busy client's row is rewritten only this often, unless its run or version has changed. */
const PRECISION_SECONDS = 10;

/** A row that is locked is being written by another replica, and waiting for it could deadlock. */
async function removeClients({ db }: Services, which: SQL): Promise<void> {
  const free = db.select({ id: clients.id }).from(clients).where(which).for("update", { skipLocked: true });
  await db.delete(clients).where(inArray(clients.id, free));
}

const isOverLimit = (keyIds: string[]): SQL => sql`${clients.id} in (
  select id from (
    select id, row_number() over (partition by key_id order by last_seen_at desc, id) as place
    from ${clients} where ${isAnyOf(clients.keyId, keyIds)}
  ) ranked where place > ${MAX_CLIENTS_PER_KEY})`;

/** Writes the clients that have called since the last time, all in one statement. */
export async function storeClients(ctx: Services): Promise<void> {
  const callers = ctx.callers.take();
  if (callers.length === 0) return;
  // Headers that differ can name the same client, and a statement may write a row only once.
  const noted = new Map(
    callers.map(({ keyId, header, runId }) => {
      const name = readClientHeader(header);
      return [`${keyId}\n${name.harness}\n${name.machine}`, { id: newId("agent"), keyId, runId, ...name }];
    }),
  );
  // Replicas write in the same order, so that they cannot deadlock.
  const written = await ctx.db
    .insert(clients)
    .select(sql`
      select id, "keyId", harness, machine, version, "runId", now(), now()
      from json_to_recordset(${JSON.stringify([...noted.values()])}::text::json)
        noted (id text, "keyId" text, harness text, machine text, version text, "runId" text)
      order by "keyId", harness, machine`)
    .onConflictDoUpdate({
      target: [clients.keyId, clients.harness, clients.machine],
      set: {
        version: sql`excluded.version`,
        runId: sql`coalesce(excluded.run_id, ${clients.runId})`,
        lastSeenAt: sql`greatest(excluded.last_seen_at, ${clients.lastSeenAt})`,
      },
      setWhere: sql`${clients.lastSeenAt} < ${secondsFromNow(-PRECISION_SECONDS)}
        or ${clients.version} <> excluded.version
        or ${clients.runId} is distinct from coalesce(excluded.run_id, ${clients.runId})`,
    })
    .returning({ keyId: clients.keyId, isNew: sql<boolean>`${clients.firstSeenAt} = ${clients.lastSeenAt}` });

  const grown = written.filter(({ isNew }) => isNew).map(({ keyId }) => keyId);
  if (grown.length > 0) await removeClients(ctx, isOverLimit(grown));
  const changed = new Set(written.map(({ keyId }) => keyId));
  const projects = new Set(callers.filter(({ keyId }) => changed.has(keyId)).map(({ projectPk }) => projectPk));
  ctx.bus.publish([...projects].map((project) => ({ project })));
}

export async function removeOldClients(ctx: Services, days = ctx.settings.HOLDPOINT_RETENTION_DAYS): Promise<void> {
  if (days) await removeClients(ctx, lt(clients.lastSeenAt, secondsFromNow(-days * 86_400)));
}
