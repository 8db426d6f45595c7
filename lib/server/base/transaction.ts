import { applyChanges, type Change, insert } from "@/db/changes";
import { events } from "@/db/schema";
import type { EventType } from "@/lib/contract/audit";
import type { JsonObject } from "@/lib/text/json";
import type { Actor, Identity, Standing } from "./actor";
import type { News } from "./bus";
import type { Services } from "./ctx";
import { createTurns } from "./turns";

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
  /** For changes that nothing in the transaction reads back. They go in one statement with the events. */
  changeAtEnd(changes: Change[]): void;
  /** The transaction commits only if this caller's standing still holds. Recording an event of theirs says the same. */
  actsFor(caller: Identity): void;
  /** For a change to what someone may do that has no event. */
  changesAccess(): void;
  /** The transaction commits only if the access version is still this. */
  accessVersion: number;
  /** Settles when the transaction has ended, to whether it committed. */
  committed: Promise<boolean>;
};

export type ActorTx = Tx & { actor: Actor };

/** Besides those that name whose access they affect. */
const ACCESS_EVENTS: ReadonlySet<EventType> = new Set<EventType>([
  "policy.changed",
  "team.created",
  "team.changed",
  "team.removed",
  "project.removed",
  "project.paused",
  "project.resumed",
  "key.paused",
  "key.resumed",
]);

const changesAccess = ({ type, affects }: NewEvent): boolean =>
  ACCESS_EVENTS.has(type) || (affects !== undefined && !type.endsWith(".created"));

/** Fewer than the pool has connections, so that one key cannot take them all. */
const TRANSACTIONS_PER_KEY = 4;
const inKeysTurn = createTurns(TRANSACTIONS_PER_KEY);

/** Rolls back a transaction that began before the latest change to access. */
class Outdated extends Error {}

/**
 * Commits a change together with its events, and only then tells whoever waits.
 *
 * No transaction commits after a change to access that it has not seen. Its last statement takes a lock that such changes
 * wait for, and compares the access version. If that has moved, `work` runs again, so it must do nothing outside the database.
 */
export async function transact<Context extends Services & { actor?: Identity }, Result>(
  ctx: Context,
  work: (tx: Context & Tx) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const callers = new Set<Standing>();
    try {
      const commit = () => commitOnce(ctx, work, callers);
      return await (ctx.actor?.type === "agent" ? inKeysTurn(ctx.actor.id, commit) : commit());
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
  const changes: Change[][] = [];
  const versionAtStart = ctx.access.version;
  let changing = false;
  const actsFor = ({ standing }: Identity) => void (standing && callers.add(standing));
  let settle = (_committed: boolean) => {};
  const committed = new Promise<boolean>((resolve) => {
    settle = resolve;
  });
  const transaction = ctx.db.inTransaction(async (db) => {
    const result = await work({
      ...ctx,
      db,
      committed,
      accessVersion: versionAtStart,
      actsFor,
      record(event) {
        recorded.push(event);
        actsFor(event.by);
        changing ||= changesAccess(event);
      },
      changeAtEnd: (more) => void changes.push(more),
      changesAccess() {
        changing = true;
      },
    });
    const [locked] = await applyChanges<{ version: string }>(
      db,
      [...recorded.map((event) => insert(events, toRow(event))), ...changes.flat()],
      `select holdpoint_lock_access(${changing})::text as version`,
    );
    const version = Number(locked?.version);
    ctx.access.version = version;
    if ([versionAtStart, ...[...callers].map((standing) => standing.version)].some((seen) => seen !== version))
      throw new Outdated();
    return { result, version };
  });
  transaction.then(
    () => settle(true),
    () => settle(false),
  );
  const { result, version } = await transaction;
  if (changing) ctx.access.version = Math.max(ctx.access.version, version + 1);
  ctx.bus.publish(recorded.map(toNews));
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
    // Nulls give all events one shape, and so one statement that keeps their order.
    runPk: run?.pk ?? null,
    runId: run?.id ?? null,
    reviewId: reviewId ?? null,
    data,
  };
}

function toNews(event: NewEvent): News {
  const { run, reviewId: review, affects } = event;
  // A brake or a revoked key changes what every run and card of the project shows.
  const everything = ACCESS_EVENTS.has(event.type) || event.type === "key.revoked" || undefined;
  return { project: projectOf(event), run: run?.id, review, affects, everything };
}
