import type { SQL } from "drizzle-orm";
import { executeTogether, insertMany } from "@/db/bulk";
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
export type Tx = {
  db: Db;
  record(event: NewEvent): void;
  /** For a write that nothing in the transaction reads back. It goes in one statement with the events. */
  writeAtEnd(write: SQL | undefined): void;
};

/** Commits a change together with its events, and only then tells whoever waits. */
export async function transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  const recorded: NewEvent[] = [];
  const result = await runtime().db.transaction(async (db) => {
    const writes: (SQL | undefined)[] = [];
    const value = await work({
      db,
      record: (event) => void recorded.push(event),
      writeAtEnd: (write) => void writes.push(write),
    });
    await executeTogether(db, [insertMany(events, recorded.map(toRow)), ...writes]);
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
