import { isNotNull } from "drizzle-orm";
import { projects } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { Project, ProjectInput } from "@/lib/contract/projects";
import { type Principal, requireInstallAdmin } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";

/** A removed project is empty, so its slug can be used again. Its audit log then goes on. */
export async function createProject(ctx: Ctx<Principal>, input: ProjectInput): Promise<Project> {
  requireInstallAdmin(ctx.actor);
  return transact(ctx, async (tx) => {
    const [project] = await tx.db
      .insert(projects)
      .values(input)
      .onConflictDoUpdate({
        target: projects.slug,
        set: { name: input.name, removedAt: null },
        setWhere: isNotNull(projects.removedAt),
      })
      .returning();
    if (!project) throw new Problem("conflict", `A project with the slug ${input.slug} exists. Choose another.`);
    tx.record({ type: "project.created", by: ctx.actor, projectPk: project.pk, data: input });
    return { ...input, role: "admin" };
  });
}
