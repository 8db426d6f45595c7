import type { Db } from "@/db/database";
import { events } from "@/db/schema";
import type { EventType } from "@/lib/contract/audit";
import type { JsonObject } from "@/lib/contract/json";
import type { Identity } from "./access/actor";
import type { Change } from "./live/bus";
import { runtime } from "./runtime";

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

/** Inside a transaction, use only its own `db`: the outer one deadlocks on the embedded database. */
export type Tx = { db: Db; record(event: NewEvent): void };

/** Commits a change together with its events, and only then tells whoever waits. */
export async function transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  const recorded: NewEvent[] = [];
  const result = await runtime().db.transaction(async (db) => {
    const value = await work({ db, record: (event) => void recorded.push(event) });
    for (let from = 0; from < recorded.length; from += 1_000) {
      await db.insert(events).values(recorded.slice(from, from + 1_000).map(toRow));
    }
    return value;
  });
  runtime().bus.publish(recorded.map(toChange));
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
  return { project: projectOf(event), run: event.run?.id, review: event.reviewId, affects: event.affects };
}
