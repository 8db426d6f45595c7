import { type Database, isDatabaseAway } from "@/db/database";
import { openEmbedded } from "@/db/embedded";
import { migrate, readMigrations } from "@/db/migrate";
import { openPostgres } from "@/db/postgres";
import type { ServerSettings } from "@/lib/contract/settings";
import { describeError, reportBackgroundError } from "@/lib/server/errors";

/** Opens the database that the settings name, and hands it to `first`. If that fails it is closed again. */
export async function openDatabaseAnd(
  settings: ServerSettings,
  dataFolder: string,
  first: (database: Database) => Promise<unknown>,
): Promise<Database> {
  const { DATABASE_URL: url, DATABASE_LISTEN_URL: listenUrl } = settings;
  const database = url ? openPostgres(url, listenUrl) : await openEmbedded(dataFolder, reportBackgroundError);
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

export const openDatabase = (settings: ServerSettings, dataFolder: string, migrationsFolder: string) =>
  openDatabaseAnd(settings, dataFolder, ({ db }) =>
    db.transaction((tx) => migrate(tx, readMigrations(migrationsFolder))),
  );
