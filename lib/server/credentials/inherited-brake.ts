import { and, eq, isNotNull } from "drizzle-orm";
import { credentials } from "@/db/schema";
import { lockName } from "@/lib/server/base/lock-name";
import type { Tx } from "@/lib/server/base/transaction";

// While one of a person's keys is braked, so are their new ones. A revoked key counts too, or logging out and in again
// would lift the brake.

type Owned = { projectPk: number; ownerId: string };

const brakedKeysOf = ({ projectPk, ownerId }: Owned) =>
  and(eq(credentials.projectPk, projectPk), eq(credentials.ownerId, ownerId), eq(credentials.paused, true));

const lockBrakes = (tx: Tx, { ownerId }: Owned) => lockName(tx, `brakes of ${ownerId}`);

export async function inheritsBrake(tx: Tx, owned: Owned): Promise<boolean> {
  await lockBrakes(tx, owned);
  return (await tx.db.$count(credentials, brakedKeysOf(owned))) > 0;
}

/** After one of a person's keys was resumed. Returns the keys in use that go on with it. */
export async function liftInheritedBrakes(tx: Tx, owned: Owned): Promise<{ id: string; name: string }[]> {
  await lockBrakes(tx, owned);
  const lifted = { paused: false, pauseInherited: false };
  const braked = brakedKeysOf(owned);
  await tx.db
    .update(credentials)
    .set(lifted)
    .where(and(braked, isNotNull(credentials.revokedAt)));
  if (await tx.db.$count(credentials, and(braked, eq(credentials.pauseInherited, false)))) return [];
  return tx.db.update(credentials).set(lifted).where(braked).returning({ id: credentials.id, name: credentials.name });
}
