import { and, eq, isNull, sql } from "drizzle-orm";
import { credentials, dbNow, people, projects } from "@/db/schema";
import { isLocalProof } from "@/lib/contract/local-proof";
import { Problem } from "@/lib/contract/problem";
import { firstAdmin } from "@/lib/server/people/first-admin";
import { runtime } from "@/lib/server/runtime";
import { sha256 } from "@/lib/server/tokens";
import type { Principal } from "./actor";
import { projectRef } from "./enter-project";

export async function authenticateBearer(bearer: string): Promise<Principal> {
  const { db, secret, bus } = runtime();
  if (isLocalProof(bearer, secret)) return firstAdmin();

  const [found] = await db
    .select({
      id: credentials.id,
      name: credentials.name,
      paused: credentials.paused,
      useIsNews: sql<boolean>`coalesce(${credentials.lastUsedAt} < now() - interval '1 minute', true)`,
      project: projectRef,
      person: { id: people.id, name: people.name, isAdmin: people.isAdmin },
    })
    .from(credentials)
    .leftJoin(projects, eq(projects.pk, credentials.projectPk))
    .leftJoin(people, eq(people.id, credentials.personId))
    .where(and(eq(credentials.hash, sha256(bearer)), isNull(credentials.revokedAt)));

  if (found?.useIsNews) {
    await db.update(credentials).set({ lastUsedAt: dbNow }).where(eq(credentials.id, found.id));
    if (found.project) bus.publish([{ project: found.project.pk }]);
  }
  if (found?.project)
    return { type: "agent", id: found.id, name: found.name, paused: found.paused, project: found.project };
  if (found?.person) return { type: "person", via: "token", ...found.person };
  throw new Problem("unauthenticated", "This key or token is unknown or was revoked. Create one in Settings.");
}
