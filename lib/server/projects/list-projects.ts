import type { Page } from "@/lib/contract/fields";
import type { Project } from "@/lib/contract/projects";
import { projectsOf } from "@/lib/server/access/enter-project";
import type { Principal } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";

export async function listProjects(ctx: Ctx<Principal>): Promise<Page<Project>> {
  const projects = await projectsOf(ctx);
  return { items: projects.map(({ slug, name, role }) => ({ slug, name, role })), next_cursor: null };
}
