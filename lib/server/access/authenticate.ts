import { and, eq, inArray, isNull, sql } from "drizzle-orm";
import { prepared } from "@/db/prepared";
import { credentials, dbNow, people, projects } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import { isLocalProof } from "@/lib/install/local-proof";
import type { Principal } from "@/lib/server/base/actor";
import { createBatcher } from "@/lib/server/base/batcher";
import type { Services } from "@/lib/server/base/ctx";
import { sha256 } from "@/lib/server/base/tokens";
import { projectRef } from "./enter-project";
import { firstAdmin } from "./first-admin";

const selectCredentials = prepared((db) =>
  db
    .select({
      id: credentials.id,
      hash: credentials.hash,
      name: credentials.name,
      paused: credentials.paused,
      ownerId: credentials.ownerId,
      useIsNews: sql<boolean>`coalesce(${credentials.lastUsedAt} < now() - interval '1 minute', true)`,
      project: projectRef,
      person: { id: people.id, name: people.name, isAdmin: people.isAdmin },
    })
    .from(credentials)
    .leftJoin(projects, eq(projects.pk, credentials.projectPk))
    .leftJoin(people, eq(people.id, credentials.personId))
    .where(
      and(
        sql`${credentials.hash} = any(string_to_array(${sql.placeholder("hashes")}, ','))`,
        isNull(credentials.revokedAt),
      ),
    ),
);

/** Shared between concurrent requests but never cached, so that a revocation, a brake or a new rule holds at once. */
const findCredential = createBatcher(async (ctx: Services, hashes: string[]) => {
  const { db, bus } = ctx;
  const rows = await selectCredentials(db, { hashes: [...new Set(hashes)].join(",") });
  for (const { id, project } of rows.filter(({ useIsNews }) => useIsNews)) {
    // A lock on one key's row must not hold up everyone's requests.
    const unlocked = db
      .select({ id: credentials.id })
      .from(credentials)
      .where(eq(credentials.id, id))
      .for("no key update", { skipLocked: true });
    await db.update(credentials).set({ lastUsedAt: dbNow }).where(inArray(credentials.id, unlocked));
    if (project) bus.publish([{ project: project.pk }]);
  }
  return hashes.map((hash) => rows.find((row) => row.hash === hash));
});

export async function authenticateBearer(ctx: Services, bearer: string): Promise<Principal> {
  if (isLocalProof(bearer, ctx.secret)) return firstAdmin(ctx);
  const found = await findCredential(ctx, sha256(bearer));
  if (found?.project) {
    const { id, name, paused, ownerId, project } = found;
    return { type: "agent", id, name, paused, ownerId, project };
  }
  if (found?.person) return { type: "person", via: "token", ...found.person };
  throw new Problem(
    "unauthenticated",
    "This key or token is unknown or was revoked. Create one in Settings, or run `holdpoint login`.",
  );
}
