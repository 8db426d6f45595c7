import { type SQL, sql } from "drizzle-orm";
import { insertMany, selectAfterWriting } from "@/db/bulk";
import { events } from "@/db/schema";
import type { EventType } from "@/lib/contract/audit";
import type { JsonObject } from "@/lib/text/json";
import type { Actor, Identity, Standing } from "./actor";
import type { Change } from "./bus";
import type { Services } from "./ctx";

export type NewEvent = {
  type: EventType;
  by: Identity;
  projectPk?: number;
  run?: { pk: number; id: string; projectPk: number };
  reviewId?: string;
  /** The person or key whose access this changes. */
  affects?: string;
  /** Ids and enums. Agents' text stays out of the audit log, so that it can be erased. */
  data?: JsonObject;
};

/** A context whose `db` is an open transaction. Inside one, use no other: the outer `db` deadlocks on the embedded database. */
export type Tx = Services & {
  record(event: NewEvent): void;
  /** For a write that nothing in the transaction reads back. It goes in one statement with the events. */
  writeAtEnd(write: SQL | undefined): void;
  /** The transaction commits only if this caller's standing still holds. Recording an event of theirs says the same. */
  actsFor(caller: Identity): void;
  /** For a change to what someone may do that has no event. */
  changesAccess(): void;
};

export type ActorTx = Tx & { actor: Actor };

/** Besides those that name whose access they affect. */
const ACCESS_EVENTS: ReadonlySet<EventType> = new Set<EventType>([
  "policy.changed",
  "project.paused",
  "project.resumed",
  "key.paused",
  "key.resumed",
]);

const changesAccess = ({ type, affects }: NewEvent): boolean =>
  ACCESS_EVENTS.has(type) || (affects !== undefined && !type.endsWith(".created"));

/** Rolls back a transaction that began before the latest change to access. */
class Outdated extends Error {}

/**
 * Commits a change together with its events, and only then tells whoever waits.
 *
 * No transaction commits after a change to access that it has not seen. Its last statement takes a lock that such changes
 * wait for, and compares the access version. If that has moved, `work` runs again, so it must do nothing outside the database.
 */
export async function transact<Context extends Services, Result>(
  ctx: Context,
  work: (tx: Context & Tx) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const callers = new Set<Standing>();
    try {
      return await commitOnce(ctx, work, callers);
    } catch (error) {
      if (!(error instanceof Outdated)) throw error;
    }
    for (const standing of callers) await standing.confirm();
  }
}

async function commitOnce<Context extends Services, Result>(
  ctx: Context,
  work: (tx: Context & Tx) => Promise<Result>,
  callers: Set<Standing>,
): Promise<Result> {
  const recorded: NewEvent[] = [];
  const writes: (SQL | undefined)[] = [];
  const versionAtStart = ctx.access.version;
  let changing = false;
  const actsFor = ({ standing }: Identity) => void (standing && callers.add(standing));
  const { result, version } = await ctx.db.inTransaction(async (db) => {
    const result = await work({
      ...ctx,
      db,
      actsFor,
      record(event) {
        recorded.push(event);
        actsFor(event.by);
        changing ||= changesAccess(event);
      },
      writeAtEnd: (write) => void writes.push(write),
      changesAccess() {
        changing = true;
      },
    });
    const [locked] = await selectAfterWriting<{ version: string }>(
      db,
      [insertMany(events, recorded.map(toRow)), ...writes],
      sql`select holdpoint_lock_access(${sql.raw(String(changing))})::text as version`,
    );
    const version = Number(locked?.version);
    ctx.access.version = version;
    if ([versionAtStart, ...[...callers].map((standing) => standing.version)].some((seen) => seen !== version))
      throw new Outdated();
    return { result, version };
  });
  if (changing) ctx.access.version = Math.max(ctx.access.version, version + 1);
  ctx.bus.publish(recorded.map(toChange));
  return result;
}

function projectOf({ type, run, projectPk = run?.projectPk }: NewEvent): number {
  if (projectPk === undefined) throw new Error(`The event ${type} belongs to no project.`);
  return projectPk;
}

function toRow(event: NewEvent) {
  const { type, by, run, reviewId, data = {} } = event;
  return {
    type,
    actorType: by.type,
    actorId: by.id,
    actorName: by.name,
    projectPk: projectOf(event),
    runPk: run?.pk,
    runId: run?.id,
    reviewId,
    data,
  };
}

function toChange(event: NewEvent): Change {
  const { run, reviewId: review, affects } = event;
  // A brake or a revoked key changes what every run and card of the project shows.
  const everything = ACCESS_EVENTS.has(event.type) || event.type === "key.revoked" || undefined;
  return { project: projectOf(event), run: run?.id, review, affects, everything };
}
