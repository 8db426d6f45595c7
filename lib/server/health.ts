import { sql } from "drizzle-orm";
import { Problem } from "@/lib/contract/problem";
import type { Services } from "@/lib/server/base/ctx";

export async function requireReady(ctx: Services): Promise<void> {
  const { db, closing } = ctx;
  if (closing.aborted) throw new Problem("database_away", "This server is shutting down.");
  await db.execute(sql`select 1`);
}
