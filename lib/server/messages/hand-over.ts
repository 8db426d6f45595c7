import { and, eq, inArray } from "drizzle-orm";
import { dbNow, type MessageRow, type RunRow, runMessages, runs } from "@/db/schema";
import type { HandedMessage } from "@/lib/contract/messages";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";

/** As many of the longest messages as Claude Code gives its model whole. The rest go with the next reply. */
const MOST_AT_ONCE = 4;

export const ofRun = (run: Pick<RunRow, "pk">) => eq(runMessages.runPk, run.pk);

const waitingIn = (run: RunRow) => and(ofRun(run), eq(runMessages.status, "waiting"));

/** Read from the run's own row, so that a write to a run without messages costs no statement. */
export const hasWaitingMessages = (run: RunRow): boolean => run.status === "running" && Boolean(run.waitingMessages);

export const hasHadMessages = (run: RunRow): boolean => run.waitingMessages !== null;

/** Call it after any change to which messages wait. */
export async function recountWaiting({ db }: Tx, run: RunRow): Promise<void> {
  await db
    .update(runs)
    .set({ waitingMessages: db.$count(runMessages, waitingIn(run)) })
    .where(eq(runs.pk, run.pk));
}

const toHanded = ({ id, text, author }: MessageRow): HandedMessage => ({
  id,
  text,
  author,
  guidance: `A message from ${author}, who supervises this run in Holdpoint: ${text}`,
});

/** Takes the oldest waiting messages for the reply to one request, which `carrier` names. The caller holds the run's lock. */
export async function handOver(tx: ActorTx, run: RunRow, carrier: string): Promise<HandedMessage[]> {
  if (!hasWaitingMessages(run)) return [];
  const rows = await tx.db.select().from(runMessages).where(waitingIn(run)).orderBy(runMessages.pk).limit(MOST_AT_ONCE);
  const pks = rows.map(({ pk }) => pk);
  await tx.db
    .update(runMessages)
    .set({ status: "handed_over", carrier, handedOverAt: dbNow })
    .where(inArray(runMessages.pk, pks));
  await recountWaiting(tx, run);
  for (const { id } of rows) tx.record({ type: "message.handed_over", by: tx.actor, run, data: { id } });
  return rows.map(toHanded);
}

/** For a retry, whose first reply may have been lost: what that reply carried, unless the model has got it. */
export async function handOverAgain({ db }: Tx, run: RunRow, carrier: string): Promise<HandedMessage[]> {
  if (!hasHadMessages(run)) return [];
  const carried = and(ofRun(run), eq(runMessages.carrier, carrier), eq(runMessages.status, "handed_over"));
  return (await db.select().from(runMessages).where(carried).orderBy(runMessages.pk)).map(toHanded);
}
