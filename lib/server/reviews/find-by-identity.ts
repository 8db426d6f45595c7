import { and, desc, eq } from "drizzle-orm";
import { type ReviewRow, type RunRow, reviews } from "@/db/schema";
import type { Tx } from "@/lib/server/base/transaction";
import { currentReview } from "./load";

/** The review that an earlier send of the same request opened, or its latest renewal. */
export async function findByIdentity(tx: Tx, run: RunRow, identity: string): Promise<ReviewRow | undefined> {
  const [latest] = await tx.db
    .select({ id: reviews.id })
    .from(reviews)
    .where(and(eq(reviews.runPk, run.pk), eq(reviews.identity, identity)))
    .orderBy(desc(reviews.pk))
    .limit(1);
  return latest && currentReview(tx, latest.id);
}
