import { projects } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { Project, ProjectInput } from "@/lib/contract/projects";
import { type Principal, requireInstallAdmin } from "@/lib/server/base/actor";
import { transact } from "@/lib/server/base/transaction";

export async function createProject(principal: Principal, input: ProjectInput): Promise<Project> {
  requireInstallAdmin(principal);
  return transact(async (tx) => {
    const [project] = await tx.db.insert(projects).values(input).onConflictDoNothing().returning();
    if (!project) throw new Problem("conflict", `A project with the slug ${input.slug} exists. Choose another.`);
    tx.record({ type: "project.created", by: principal, projectPk: project.pk, data: input });
    return { ...input, role: "admin" };
  });
}
