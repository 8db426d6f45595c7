import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { integer, pgTable } from "drizzle-orm/pg-core";
import type { Db } from "./database";

const applied = pgTable("migrations", { version: integer().primaryKey() });
const MIGRATION_LOCK = 4_815_162_342;

/** Each migration's statements. */
export const readMigrations = (migrationsFolder: string) =>
  readMigrationFiles({ migrationsFolder }).map((migration) => migration.sql);

/** Until the transaction ends, nothing else migrates. Drizzle's own migrator takes no lock, so replicas that start together would both run it. */
export async function lockSchema(tx: Db): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  await tx.execute(sql`create table if not exists migrations (version integer primary key)`);
}

export const schemaVersion = (db: Db): Promise<number> => db.$count(applied);

export function requireKnown(what: string, version: number, migrations: readonly unknown[]): void {
  if (version > migrations.length)
    throw new Error(
      `The ${what} has schema version ${version}, and this Holdpoint knows only ${migrations.length}. Upgrade Holdpoint.`,
    );
}

export async function migrate(tx: Db, migrations: readonly string[][]): Promise<void> {
  await lockSchema(tx);
  const version = await schemaVersion(tx);
  requireKnown("database", version, migrations);
  for (const [index, statements] of migrations.entries()) {
    if (index < version) continue;
    for (const statement of statements) await tx.execute(sql.raw(statement));
    await tx.insert(applied).values({ version: index + 1 });
  }
}
