import { and, count, eq, type SQL, sql } from "drizzle-orm";
import { type RunRow, reviews, runs } from "@/db/schema";
import { lockName } from "@/lib/server/base/lock-name";
import type { Tx } from "@/lib/server/base/transaction";

const isWaiting = sql`${reviews.status} = 'pending'`;

/** More than the cards that can be on their way into a project at once. */
const MARGIN = 100;

async function countForKey(tx: Tx, run: RunRow, inProject: SQL | undefined): Promise<number> {
  // The run's lock does not order the key's other runs.
  await lockName(tx, `waiting for ${run.creatorId}`);
  const [counted] = await tx.db
    .select({ waiting: count() })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(and(inProject, eq(runs.creatorId, run.creatorId)));
  return counted?.waiting ?? 0;
}

/** Why the run's agent may open no further review now, if that is so. The caller holds the run's lock. */
export async function whyNoRoom(tx: Tx, run: RunRow): Promise<string | undefined> {
  const { HOLDPOINT_MAX_WAITING_PER_RUN: perRun, HOLDPOINT_MAX_WAITING_PER_KEY: perKey } = tx.settings;
  const tooMany = (whose: string, limit: number) =>
    `This ${whose} already has ${limit} reviews waiting, which is the limit. Wait until a person has answered some.`;
  const inProject = and(eq(reviews.projectPk, run.projectPk), isWaiting);
  const [ofRun, ofProject] = await Promise.all([
    tx.db.$count(reviews, and(eq(reviews.runPk, run.pk), isWaiting)),
    tx.db.$count(reviews, inProject),
  ]);
  if (ofRun >= perRun) return tooMany("run", perRun);
  const isKeyFull = ofProject + MARGIN >= perKey && (await countForKey(tx, run, inProject)) >= perKey;
  return isKeyFull ? tooMany("key", perKey) : undefined;
}
