import { eq } from "drizzle-orm";
import { people } from "@/db/schema";
import type { Person } from "@/lib/server/base/actor";
import { only } from "@/lib/server/base/queries";
import { runtime } from "@/lib/server/runtime";

export const FIRST_ADMIN_ID = "per_admin";

export async function firstAdmin(): Promise<Person> {
  const { id, name, isAdmin } = only(await runtime().db.select().from(people).where(eq(people.id, FIRST_ADMIN_ID)));
  return { type: "person", via: "token", id, name, isAdmin };
}
