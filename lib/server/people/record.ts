import { eq } from "drizzle-orm";
import { members, projects } from "@/db/schema";
import { DEFAULT_PROJECT } from "@/lib/contract/projects";
import type { NewEvent, Tx } from "@/lib/server/base/transaction";

/** An event about a person belongs in the log of each project that they can reach; failing any, in the default one's. */
export async function recordAbout(tx: Tx, person: { id: string; isAdmin: boolean }, event: NewEvent): Promise<void> {
  const reached = await tx.db
    .selectDistinct({ pk: projects.pk })
    .from(projects)
    .leftJoin(members, eq(members.projectPk, projects.pk))
    .where(person.isAdmin ? undefined : eq(members.personId, person.id));
  const logs =
    reached.length > 0
      ? reached
      : await tx.db.select({ pk: projects.pk }).from(projects).where(eq(projects.slug, DEFAULT_PROJECT));
  for (const { pk } of logs) tx.record({ ...event, projectPk: pk });
}
