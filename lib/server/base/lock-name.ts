import { sql } from "drizzle-orm";
import type { Tx } from "./transaction";

/** Orders the transactions that lock the same name, for a check that has no row to lock, such as "there is none yet". */
export async function lockName(tx: Tx, name: string): Promise<void> {
  await tx.db.execute(sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`);
}
