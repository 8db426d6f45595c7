import { and, eq, isNull, type Placeholder, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { prepared } from "@/db/prepared";
import { members, projects, reviews } from "@/db/schema";
import type { StoredPolicy } from "@/lib/contract/policy";
import { Problem } from "@/lib/contract/problem";
import { DEFAULT_PROJECT, highestRole, type Role, Slug } from "@/lib/contract/projects";
import { ReviewId } from "@/lib/contract/reviews";
import type { Actor, Person, Principal, ProjectRef } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { parseExact } from "@/lib/text/json";

const MAX_KEPT_POLICIES = 100;
const policiesByText = new Map<string, StoredPolicy>();

/** A policy is read for every request. The same text gives the same object, so that its rules are indexed only once. */
function parsePolicy(text: string): StoredPolicy {
  const known = policiesByText.get(text);
  if (known) return known;
  if (policiesByText.size >= MAX_KEPT_POLICIES) policiesByText.clear();
  const policy = parseExact(text) as StoredPolicy;
  policiesByText.set(text, policy);
  return policy;
}

export const projectRef = {
  pk: projects.pk,
  slug: projects.slug,
  name: projects.name,
  leastMode: projects.leastMode,
  policy: sql`${projects.policy}`.mapWith(parsePolicy),
  paused: projects.paused,
};

/** The projects that a person may read, oldest first. */
export async function projectsOf(ctx: Ctx<Principal>, where?: SQL): Promise<(ProjectRef & { role: Role })[]> {
  const principal = ctx.actor;
  if (principal.type === "agent") return [{ ...principal.project, role: "viewer" }];
  return withRoles(principal, await selectProjects(ctx.db, principal.id, where));
}

const selectProjects = (db: Db, personId: string | Placeholder, where: SQL | undefined) =>
  db
    .select({ ...projectRef, role: members.role })
    .from(projects)
    .leftJoin(members, and(eq(members.projectPk, projects.pk), eq(members.personId, personId)))
    .where(and(isNull(projects.removedAt), where))
    .orderBy(projects.pk);

const selectBySlug = prepared((db) =>
  selectProjects(db, sql.placeholder("personId"), eq(projects.slug, sql.placeholder("slug"))),
);

function withRoles(principal: Person, all: (ProjectRef & { role: Role | null })[]) {
  const rows = all.filter(({ role }) => role || principal.isAdmin);
  const roleIn = (pk: number) => highestRole(rows.flatMap((row) => (row.pk === pk && row.role) || [])) ?? "viewer";
  return [...new Map(rows.map((row) => [row.pk, row])).values()].map((row) => ({
    ...row,
    role: principal.isAdmin ? "admin" : roleIn(row.pk),
  }));
}

/** A project that does not exist and one that is closed to you look the same. */
export async function enterProject(ctx: Ctx<Principal>, slug?: string): Promise<Actor> {
  const principal = ctx.actor;
  if (principal.type === "agent" && (slug === undefined || slug === principal.project.slug)) return principal;
  const wanted = Slug.safeParse(slug ?? DEFAULT_PROJECT).data;
  const [found] =
    wanted && principal.type === "person"
      ? withRoles(principal, await selectBySlug(ctx.db, { personId: principal.id, slug: wanted }))
      : [];
  if (!found || principal.type === "agent") {
    throw new Problem(
      "not_found",
      "No such project is open to you. Check its slug in the Holdpoint-Project header or the path.",
    );
  }
  return { ...principal, project: found, role: found.role };
}

/** Where a review's link leads, if the person may go there. */
export async function projectOfReview(ctx: Ctx<Person>, id: string): Promise<string | undefined> {
  if (!ReviewId.safeParse(id).success) return undefined;
  const owner = ctx.db.select({ pk: reviews.projectPk }).from(reviews).where(eq(reviews.id, id));
  const [project] = await projectsOf(ctx, eq(projects.pk, owner));
  return project?.slug;
}
