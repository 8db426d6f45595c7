import { and, eq, isNotNull, isNull } from "drizzle-orm";
import { credentials, dbNow, deviceLogins, projects } from "@/db/schema";
import { mayOwnKeys, type Role } from "@/lib/contract/projects";
import type { Identity } from "@/lib/server/base/actor";
import type { Tx } from "@/lib/server/base/transaction";

/**
 * Revokes the keys of those who may no longer own one. `roleOf` gives the role that someone has now.
 * The caller holds `lockPeople`, as does whoever makes such a key, so that none is made unseen.
 */
export async function revokeKeysWithoutRole(
  tx: Tx,
  by: Identity,
  scope: { personId: string } | { projectPk: number },
  roleOf: (projectPk: number, personId: string) => Role | undefined,
): Promise<void> {
  const inScope =
    "personId" in scope ? eq(credentials.ownerId, scope.personId) : eq(credentials.projectPk, scope.projectPk);
  const owned = await tx.db
    .select({ key: credentials, projectPk: projects.pk, policy: projects.policy })
    .from(credentials)
    .innerJoin(projects, eq(projects.pk, credentials.projectPk))
    .where(and(inScope, isNotNull(credentials.ownerId), isNull(credentials.revokedAt)));
  for (const { key, projectPk, policy } of owned) {
    const { id, name, ownerId } = key;
    if (ownerId && mayOwnKeys(roleOf(projectPk, ownerId), policy)) continue;
    await tx.db.update(credentials).set({ revokedAt: dbNow }).where(eq(credentials.id, id));
    tx.record({ type: "key.revoked", by, projectPk, affects: id, data: { id, name, owner_id: ownerId } });
  }
}

/** After a leak, when any of a person's keys may be someone else's. So may a login that is confirmed but not yet collected. */
export async function revokeAllKeysOf(tx: Tx, by: Identity, personId: string): Promise<void> {
  await revokeKeysWithoutRole(tx, by, { personId }, () => undefined);
  await tx.db.update(deviceLogins).set({ status: "refused" }).where(eq(deviceLogins.personId, personId));
}
