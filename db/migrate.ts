import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { integer, pgTable } from "drizzle-orm/pg-core";
import type { Db } from "./database";

const applied = pgTable("migrations", { version: integer().primaryKey() });
const MIGRATION_LOCK = 4_815_162_342;

/** Drizzle's own migrator takes no lock, so replicas that start together would both run it. */
export async function migrate(db: Db, migrationsFolder: string): Promise<void> {
  const migrations = readMigrationFiles({ migrationsFolder });
  await db.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`);
    await tx.execute(sql`create table if not exists migrations (version integer primary key)`);
    const version = await tx.$count(applied);
    if (version > migrations.length) {
      throw new Error(
        `The database has schema version ${version}, and this Holdpoint knows only ${migrations.length}. Upgrade Holdpoint.`,
      );
    }
    for (const [index, migration] of migrations.entries()) {
      if (index < version) continue;
      for (const statement of migration.sql) await tx.execute(sql.raw(statement));
      await tx.insert(applied).values({ version: index + 1 });
    }
  });
}
