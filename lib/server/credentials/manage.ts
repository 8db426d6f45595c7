import { and, desc, eq, isNull } from "drizzle-orm";
import { credentials, dbNow, people } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import { Problem } from "@/lib/contract/problem";
import type { Credential, Issued } from "@/lib/contract/projects";
import type { Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { newId, newSecret } from "@/lib/server/base/tokens";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { recordAbout } from "@/lib/server/people/record";
import { lockPeople } from "@/lib/server/people/role-changes";
import { inheritsBrake } from "./inherited-brake";
import { type Keyring, secretColumns, toCredential } from "./owner";

type Row = typeof credentials.$inferSelect;

const notFound = ({ kind }: Keyring) => new Problem("not_found", `No such ${kind} is in use here.`);

const ownerColumns = { id: people.id, name: people.name };

async function withOwner({ db }: Tx, row: Row): Promise<Credential> {
  const [owner] = row.ownerId ? await db.select(ownerColumns).from(people).where(eq(people.id, row.ownerId)) : [];
  return toCredential(row, owner ?? null);
}

async function recordChange(tx: Tx, { kind, by }: Keyring, verb: "created" | "rotated" | "revoked", row: Row) {
  const event = {
    type: `${kind}.${verb}`,
    by,
    affects: row.personId ?? row.id,
    data: { id: row.id, name: row.name, owner_id: row.ownerId ?? undefined },
  } as const;
  if (row.projectPk) tx.record({ ...event, projectPk: row.projectPk });
  else if (by.type === "person") await recordAbout(tx, by, event);
}

export async function listCredentials(ctx: Services, keyring: Keyring): Promise<Page<Credential>> {
  const rows = await ctx.db
    .select({ row: credentials, owner: ownerColumns })
    .from(credentials)
    .leftJoin(people, eq(people.id, credentials.ownerId))
    .where(keyring.owns)
    .orderBy(desc(credentials.createdAt));
  return { items: rows.map(({ row, owner }) => toCredential(row, owner)), next_cursor: null };
}

export async function addCredential(tx: Tx, keyring: Keyring, name: string): Promise<Issued> {
  const secret = newSecret(`hp_${keyring.kind}`);
  const { projectPk, ownerId } = keyring.columns;
  // Removing the owner at this moment would otherwise miss the new key.
  if (ownerId) await lockPeople(tx);
  const paused = projectPk && ownerId ? await inheritsBrake(tx, { projectPk, ownerId }) : false;
  const values = { id: newId(keyring.kind), name, paused, pauseInherited: paused, ...keyring.columns };
  const row = only(
    await tx.db
      .insert(credentials)
      .values({ ...values, ...secretColumns(secret) })
      .returning(),
  );
  await recordChange(tx, keyring, "created", row);
  return { credential: await withOwner(tx, row), secret };
}

export const createCredential = (ctx: Services, keyring: Keyring, name: string): Promise<Issued> =>
  transact(ctx, (tx) => addCredential(tx, keyring, name));

/** A new secret under the same identity, so that a key keeps its runs. */
export async function rotateCredential(ctx: Services, keyring: Keyring, id: string): Promise<Issued> {
  const secret = newSecret(`hp_${keyring.kind}`);
  return transact(ctx, async (tx) => {
    const inUse = and(keyring.owns, eq(credentials.id, id), isNull(credentials.revokedAt));
    const [row] = await tx.db.update(credentials).set(secretColumns(secret)).where(inUse).returning();
    if (!row) throw notFound(keyring);
    if (row.ownerId && row.ownerId !== keyring.by.id)
      throw new Problem(
        "forbidden",
        "Only its owner can rotate this key, as its runs bear their name. You can revoke it.",
      );
    await recordChange(tx, keyring, "rotated", row);
    return { credential: await withOwner(tx, row), secret };
  });
}

export async function revokeCredential(ctx: Services, keyring: Keyring, id: string): Promise<Credential> {
  return transact(ctx, async (tx) => {
    const [row] = await tx.db
      .select()
      .from(credentials)
      .where(and(keyring.owns, eq(credentials.id, id)))
      .for("update");
    if (!row) throw notFound(keyring);
    if (row.revokedAt) return withOwner(tx, row);
    await recordChange(tx, keyring, "revoked", row);
    return withOwner(
      tx,
      only(await tx.db.update(credentials).set({ revokedAt: dbNow }).where(eq(credentials.id, id)).returning()),
    );
  });
}
