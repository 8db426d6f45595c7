import type { Db } from "@/db/database";
import { events } from "@/db/schema";
import type { JsonObject } from "@/lib/contract/json";
import type { Identity } from "./access/actor";
import type { Change } from "./live/bus";
import { runtime } from "./runtime";

export type EventType =
  | `run.${"created" | "updated" | "mode_changed" | "ended" | "paused" | "resumed" | "reopened" | "imported"}`
  | `step.${"pre" | "post" | "reconcile" | "supervise"}`
  | `review.${"opened" | "decided" | "expired" | "withdrawn" | "collected" | "lapsed" | "passed_on"}`
  | `call.${"proposed" | "observed"}`
  | `episode.${"prompted" | "started" | "stopped"}`
  | `grant.${"made" | "used" | "ended"}`
  | "policy.changed"
  | `${"key" | "token"}.${"created" | "rotated" | "revoked"}`
  | `person.${"link_issued" | "signed_in"}`
  | "project.created";

export type NewEvent = {
  type: EventType;
  by: Identity;
  projectPk?: number | null;
  run?: { pk: number; id: string; projectPk: number };
  reviewId?: string;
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
  runtime().bus.publish(recorded.flatMap(toChange));
  return result;
}

function toRow({ type, by, projectPk, run, reviewId, data = {} }: NewEvent) {
  const actor = { actorType: by.type, actorId: by.id, actorName: by.name };
  return { type, ...actor, projectPk: run?.projectPk ?? projectPk, runPk: run?.pk, reviewId, data };
}

function toChange({ projectPk, run, reviewId }: NewEvent): Change[] {
  const project = run?.projectPk ?? projectPk;
  return project ? [{ project, run: run?.id, review: reviewId }] : [];
}
