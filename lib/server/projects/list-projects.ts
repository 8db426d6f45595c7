import type { Page } from "@/lib/contract/fields";
import type { Project } from "@/lib/contract/projects";
import type { Principal } from "@/lib/server/access/actor";
import { projectsOf } from "@/lib/server/access/enter-project";

export async function listProjects(principal: Principal): Promise<Page<Project>> {
  const projects = await projectsOf(principal);
  return { items: projects.map(({ slug, name, role }) => ({ slug, name, role })), next_cursor: null };
}
