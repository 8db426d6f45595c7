import { type Database, isDatabaseAway } from "@/db/database";
import { openEmbedded } from "@/db/embedded";
import { migrate, readMigrations } from "@/db/migrate";
import { openPostgres, withDeadlines } from "@/db/postgres";
import type { ServerSettings } from "@/lib/contract/settings";
import { describeError, reportBackgroundError } from "@/lib/server/errors";

/** Opens the database that the settings name, and hands it to `first`. If that fails it is closed again. */
export async function openDatabaseAnd(
  settings: ServerSettings,
  dataFolder: string,
  first: (database: Database) => Promise<unknown>,
): Promise<Database> {
  const url = settings.DATABASE_URL;
  const database = url ? openPostgres(url) : await openEmbedded(dataFolder, reportBackgroundError);
  try {
    await first(database);
    return database;
  } catch (error) {
    await database.close();
    throw new Error(
      `${isDatabaseAway(error) ? "Cannot reach" : "Cannot use"} the database ${url ? "at DATABASE_URL" : `in ${dataFolder}`}: ${describeError(error).error}`,
    );
  }
}

/** Migrated, and ready to serve. */
export async function openDatabase(settings: ServerSettings, dataFolder: string, migrationsFolder: string) {
  const database = await openDatabaseAnd(settings, dataFolder, ({ db }) =>
    db.transaction((tx) => migrate(tx, readMigrations(migrationsFolder))),
  );
  const { DATABASE_URL: url, DATABASE_LISTEN_URL: listenUrl = url } = settings;
  if (!url) return database;
  // A migration may take as long as it needs, and a request may not.
  await database.close();
  return openPostgres(await withDeadlines(url), listenUrl);
}
