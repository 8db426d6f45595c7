import { type Database, isDatabaseAway } from "@/db/database";
import { openEmbedded } from "@/db/embedded";
import { migrate, readMigrations } from "@/db/migrate";
import { openPostgres, withDeadlines, withWorkingTls } from "@/db/postgres";
import { type Address, readAddress } from "@/db/postgres-address";
import type { ServerSettings } from "@/lib/install/settings";
import { describeError, reportBackgroundError } from "@/lib/server/base/errors";
import { createLog } from "@/lib/server/base/log";

async function addressIn(settings: ServerSettings, name: "DATABASE_URL" | "DATABASE_LISTEN_URL") {
  const url = settings[name];
  try {
    return url ? await withWorkingTls(readAddress(url, process.env)) : undefined;
  } catch (error) {
    throw new Error(`${name} cannot be used. ${describeError(error).error}`);
  }
}

const reportFailedChore = (error: unknown) => reportBackgroundError({ log: createLog("error") }, error);

type First = (database: Database) => Promise<unknown>;

async function openAnd(address: Address | undefined, dataFolder: string, first: First): Promise<Database> {
  const database = address ? openPostgres(address) : await openEmbedded(dataFolder, reportFailedChore);
  try {
    await first(database);
    return database;
  } catch (error) {
    await database.close();
    throw new Error(
      `${isDatabaseAway(error) ? "Cannot reach" : "Cannot use"} the database ${address ? "at DATABASE_URL" : `in ${dataFolder}`}: ${describeError(error).error}`,
    );
  }
}

/** Opens the database that the settings name, and hands it to `first`. If that fails it is closed again. */
export async function openDatabaseAnd(settings: ServerSettings, dataFolder: string, first: First): Promise<Database> {
  return openAnd(await addressIn(settings, "DATABASE_URL"), dataFolder, first);
}

/** Migrated, and ready to serve. */
export async function openDatabase(settings: ServerSettings, dataFolder: string, migrationsFolder: string) {
  const address = await addressIn(settings, "DATABASE_URL");
  const listenAt = address && ((await addressIn(settings, "DATABASE_LISTEN_URL")) ?? address);
  const database = await openAnd(address, dataFolder, ({ db }) =>
    db.inTransaction((tx) => migrate(tx, readMigrations(migrationsFolder))),
  );
  if (!address) return database;
  // A migration may take as long as it needs, and a request may not.
  await database.close();
  return openPostgres(await withDeadlines(address), listenAt);
}
