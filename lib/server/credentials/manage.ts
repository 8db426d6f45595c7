import { and, desc, eq, isNull } from "drizzle-orm";
import { credentials, dbNow } from "@/db/schema";
import type { Page } from "@/lib/contract/fields";
import { Problem } from "@/lib/contract/problem";
import type { Credential, Issued } from "@/lib/contract/projects";
import type { Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { newId, newSecret } from "@/lib/server/base/tokens";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { recordAbout } from "@/lib/server/people/record";
import { type Owner, secretColumns, toCredential } from "./owner";

const notFound = (owner: Owner) => new Problem("not_found", `No such ${owner.kind} is in use here.`);

async function recordChange(
  tx: Tx,
  { kind, by }: Owner,
  verb: "created" | "rotated" | "revoked",
  row: typeof credentials.$inferSelect,
) {
  const event = {
    type: `${kind}.${verb}`,
    by,
    affects: row.personId ?? row.id,
    data: { id: row.id, name: row.name },
  } as const;
  if (row.projectPk) tx.record({ ...event, projectPk: row.projectPk });
  else await recordAbout(tx, by, event);
}

export async function listCredentials(ctx: Services, owner: Owner): Promise<Page<Credential>> {
  const rows = await ctx.db.select().from(credentials).where(owner.owns).orderBy(desc(credentials.createdAt));
  return { items: rows.map(toCredential), next_cursor: null };
}

export async function createCredential(ctx: Services, owner: Owner, name: string): Promise<Issued> {
  const secret = newSecret(`hp_${owner.kind}`);
  const id = newId(owner.kind);
  return transact(ctx, async (tx) => {
    const values = { id, name, ...owner.columns, ...secretColumns(secret) };
    const row = only(await tx.db.insert(credentials).values(values).returning());
    await recordChange(tx, owner, "created", row);
    return { credential: toCredential(row), secret };
  });
}

/** A new secret under the same identity, so that a key keeps its runs. */
export async function rotateCredential(ctx: Services, owner: Owner, id: string): Promise<Issued> {
  const secret = newSecret(`hp_${owner.kind}`);
  return transact(ctx, async (tx) => {
    const inUse = and(owner.owns, eq(credentials.id, id), isNull(credentials.revokedAt));
    const [row] = await tx.db.update(credentials).set(secretColumns(secret)).where(inUse).returning();
    if (!row) throw notFound(owner);
    await recordChange(tx, owner, "rotated", row);
    return { credential: toCredential(row), secret };
  });
}

export async function revokeCredential(ctx: Services, owner: Owner, id: string): Promise<Credential> {
  return transact(ctx, async (tx) => {
    const [row] = await tx.db
      .select()
      .from(credentials)
      .where(and(owner.owns, eq(credentials.id, id)))
      .for("update");
    if (!row) throw notFound(owner);
    if (row.revokedAt) return toCredential(row);
    await recordChange(tx, owner, "revoked", row);
    return toCredential(
      only(await tx.db.update(credentials).set({ revokedAt: dbNow }).where(eq(credentials.id, id)).returning()),
    );
  });
}
