import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { people } from "@/db/schema";
import { only } from "@/lib/server/base/queries";

export type PersonRow = typeof people.$inferSelect;

/** Everyone with this e-mail address, in any letter case. */
export function peopleAt(db: Db, address: string): Promise<PersonRow[]> {
  return db.select().from(people).where(sql`lower(${people.email}) = lower(${address})`).orderBy(people.createdAt);
}

/**
 * A person's row and those of their twins, who have the same address: a second invitation from an earlier release, or an
 * SSO account beside an invited one. An address proves nothing, so use this only to restrict someone, never to let them in.
 */
export async function withTwins(db: Db, personId: string): Promise<PersonRow[]> {
  const person = only(await db.select().from(people).where(eq(people.id, personId)));
  return person.email ? peopleAt(db, person.email) : [person];
}
