import { eq } from "drizzle-orm";
import { credentials, people, projects } from "@/db/schema";
import { DEFAULT_PROJECT } from "@/lib/contract/projects";
import type { Services } from "@/lib/server/base/ctx";
import { FIRST_ADMIN_ID } from "./access/first-admin";
import { SYSTEM } from "./base/actor";
import { only } from "./base/queries";
import { transact } from "./base/transaction";
import { secretColumns } from "./credentials/owner";
import { endInterruptedDemos } from "./demo/end-demo";

/** Makes the first admin and the default project. Runs at every start, also on several replicas at once. */
export async function bootstrap(ctx: Services): Promise<void> {
  const { HOLDPOINT_INIT_ADMIN_TOKEN, HOLDPOINT_INIT_AGENT_KEY } = ctx.settings;
  await transact(ctx, async (tx) => {
    await tx.db.insert(people).values({ id: FIRST_ADMIN_ID, name: "Admin", isAdmin: true }).onConflictDoNothing();
    const made = await tx.db
      .insert(projects)
      .values({ slug: DEFAULT_PROJECT, name: "Default" })
      .onConflictDoNothing()
      .returning();
    for (const { pk } of made) tx.record({ type: "project.created", by: SYSTEM, projectPk: pk });
    const project = only(await tx.db.select().from(projects).where(eq(projects.slug, DEFAULT_PROJECT)));

    const initial = [
      { kind: "token", secret: HOLDPOINT_INIT_ADMIN_TOKEN, name: "Initial token", personId: FIRST_ADMIN_ID },
      { kind: "key", secret: HOLDPOINT_INIT_AGENT_KEY, name: "Initial key", projectPk: project.pk },
    ] as const;
    for (const { kind, secret, ...row } of initial) {
      if (!secret) continue;
      // The id comes from the secret, so that one that was revoked or rotated does not come back with a restart.
      const columns = secretColumns(secret);
      const id = `${kind}_${columns.hash.slice(0, 24)}`;
      const added = await tx.db
        .insert(credentials)
        .values({ id, ...row, ...columns })
        .onConflictDoNothing()
        .returning();
      if (added.length > 0)
        tx.record({ type: `${kind}.created`, by: SYSTEM, projectPk: project.pk, data: { id, name: row.name } });
    }
  });
  await endInterruptedDemos(ctx);
}
