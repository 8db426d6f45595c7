import { eq } from "drizzle-orm";
import { people } from "@/db/schema";
import type { Person } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";

export const FIRST_ADMIN_ID = "per_admin";

export async function firstAdmin(ctx: Services): Promise<Person> {
  const { id, name, isAdmin } = only(await ctx.db.select().from(people).where(eq(people.id, FIRST_ADMIN_ID)));
  return { type: "person", via: "token", id, name, isAdmin };
}
