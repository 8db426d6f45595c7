import { once } from "node:events";
import { open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { createGzip } from "node:zlib";
import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { dump, load } from "@/db/dump";
import { readMigrations } from "@/db/migrate";
import { Problem } from "@/lib/contract/problem";
import { publicKeyOf, signingKeyOf } from "@/lib/rules/audit/chain";
import { type Principal, requireInstallAdmin } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { newId } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";
import { recordAbout } from "@/lib/server/people/record";

/** Stands for the secret in a backup, which must not hold the secret itself. */
const markOf = (secret: string | undefined) => secret && publicKeyOf(signingKeyOf(secret));

export async function writeBackup(
  db: Db,
  migrationsFolder: string,
  secret: string | undefined,
  to: Writable,
): Promise<number> {
  const gzip = createGzip();
  const write = async (text: string) => {
    if (gzip.destroyed) throw new Error("The backup can no longer be written.");
    if (!gzip.write(text)) await once(gzip, "drain");
  };
  const dumping = dump(db, readMigrations(migrationsFolder), markOf(secret), write);
  dumping.then(
    () => gzip.end(),
    (error) => gzip.destroy(error),
  );
  await pipeline(gzip, to);
  return dumping;
}

export async function readBackup(
  db: Db,
  migrationsFolder: string,
  secret: string | undefined,
  lines: AsyncIterable<string>,
  replace: boolean,
) {
  const { header, rows } = await load(db, readMigrations(migrationsFolder), lines, replace);
  return {
    rows,
    createdAt: header.created_at,
    secretDiffers: header.public_key !== undefined && header.public_key !== markOf(secret),
  };
}

/**
 * Through a file, so that a slow download keeps no snapshot of the database open.
 * The file has no name once it is open, so that no copy is left however this ends. The caller destroys the stream.
 */
export async function spoolBackup(ctx: Ctx<Principal>): Promise<Readable> {
  const principal = ctx.actor;
  requireInstallAdmin(principal);
  const { db, secret, migrationsFolder, dataFolder } = ctx;
  await transact(ctx, (tx) => recordAbout(tx, principal, { type: "backup.made", by: principal }));
  const path = join(dataFolder ?? tmpdir(), newId("backup"));
  const [writing, reading] = [await open(path, "wx", 0o600), await open(path, "r")];
  const spooled = reading.createReadStream();
  ctx.backups.underWay++;
  try {
    await rm(path);
    await writeBackup(db, migrationsFolder, secret, writing.createWriteStream());
    return spooled;
  } catch (error) {
    spooled.destroy();
    throw error;
  } finally {
    ctx.backups.underWay--;
  }
}

/** Shorter than the hook waits for a server that says nothing. */
const HOLD_MS = 4_000;

/** A backup takes the embedded database's one connection. A caller that hears why it must wait does not give up. */
export async function waitOutBackup({ backups, db }: Services): Promise<void> {
  if (backups.underWay === 0) return;
  const isFree = await Promise.race([
    db.execute(sql`select 1`).then(() => true),
    sleep(HOLD_MS, false, { ref: false }),
  ]);
  if (!isFree) throw new Problem("backing_up", "The database is being backed up. Send the same request again shortly.");
}
