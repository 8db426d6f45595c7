import { and, eq, sql } from "drizzle-orm";
import { type RunRow, runMessages } from "@/db/schema";
import { ERASED, type ErasureInput } from "@/lib/contract/audit";
import { digest } from "@/lib/server/base/tokens";
import type { Tx } from "@/lib/server/base/transaction";
import { ofRun, recountWaiting } from "@/lib/server/messages/hand-over";

/** An erased message is handed to nobody, not even in a retry. Returns the digests of the texts. */
export async function eraseMessages(tx: Tx, run: RunRow, { everything, message_id }: ErasureInput): Promise<string[]> {
  if (!everything && !message_id) return [];
  const meant = and(ofRun(run), message_id ? eq(runMessages.id, message_id) : undefined);
  const rows = await tx.db.select({ text: runMessages.text }).from(runMessages).where(meant);
  if (rows.length === 0) return [];
  const status = sql`case ${runMessages.status} when 'waiting' then 'withdrawn' else ${runMessages.status} end`;
  await tx.db.update(runMessages).set({ text: ERASED, carrier: null, status }).where(meant);
  await recountWaiting(tx, run);
  return rows.map(({ text }) => digest(text));
}
