import { sql } from "drizzle-orm";
import { Problem } from "@/lib/contract/problem";
import { runtime } from "./runtime";

export async function requireReady(): Promise<void> {
  const { db, closing } = runtime();
  if (closing.aborted) throw new Problem("database_away", "This server is shutting down.");
  await db.execute(sql`select 1`);
}
