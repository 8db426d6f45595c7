import { createReadStream, createWriteStream, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline as connectStreams, type Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { openDownload, serverOfDataFolder } from "@/cli/connection";
import { dataFolder, readIfThere, secretFile } from "@/cli/environment";
import { messageOf, say, UsageError } from "@/cli/output";
import { decodeLines } from "@/lib/formats/decode";
import { readSettings } from "@/lib/install/settings";
import { readBackup, writeBackup } from "@/lib/server/database/backup";
import { openDatabaseAnd } from "@/lib/server/database/open";
import { plural } from "@/lib/text/plain";
import { migrationsFolder, prepareDataFolder, whereSecretIs } from "./install";

const secretAtHand = () => process.env.HOLDPOINT_SECRET || readIfThere(secretFile());

async function backUpTo(output: Writable): Promise<void> {
  const settings = readSettings(process.env);
  if (!settings.DATABASE_URL && !existsSync(join(dataFolder(), "db")))
    throw new Error(`There is no database in ${dataFolder()}. Set HOLDPOINT_DATA_DIR or DATABASE_URL.`);
  try {
    const database = await openDatabaseAnd(settings, dataFolder(), ({ db }) =>
      writeBackup(db, migrationsFolder(), secretAtHand(), output),
    );
    await database.close();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    // Only the server that has the embedded database open can read it.
    await pipeline(await openDownload("/backup", {}, serverOfDataFolder()), output);
  }
}

export async function backup(file = "-"): Promise<void> {
  if (file === "-" && process.stdout.isTTY) throw new UsageError("Name a file, or redirect the output.");
  if (file === "-") await backUpTo(process.stdout);
  else {
    // The backup is written aside first, so that a failure leaves an earlier one of that name intact.
    const partial = `${file}.${process.pid}.partial`;
    try {
      await backUpTo(createWriteStream(partial, { mode: 0o600, flush: true }).on("error", () => {}));
      renameSync(partial, file);
    } finally {
      rmSync(partial, { force: true });
    }
  }
  say(`The backup is complete. It does not hold the secret, which is in ${whereSecretIs()}: keep that too.`);
}

async function* linesOf(input: Readable): AsyncGenerator<string> {
  try {
    for await (const line of decodeLines(connectStreams(input, createGunzip(), () => {}))) if (line.trim()) yield line;
  } catch (error) {
    // Some browsers unpack a download by themselves.
    const advice = messageOf(error).includes("header check") ? " If it was unpacked, gzip it again." : "";
    throw new Error(`The backup cannot be read (${messageOf(error)}). Nothing was changed.${advice}`);
  }
}

export async function restore(file = "-", { replace = false }: { replace?: boolean }): Promise<void> {
  if (file === "-" && process.stdin.isTTY) throw new UsageError("Name a file, or redirect the input.");
  if (file !== "-" && !existsSync(file)) throw new Error(`${file} does not exist.`);
  const settings = readSettings(process.env);
  const database = await openDatabaseAnd(settings, settings.DATABASE_URL ? "" : prepareDataFolder(), async ({ db }) => {
    const lines = linesOf(file === "-" ? process.stdin : createReadStream(file));
    const { rows, createdAt, secretDiffers } = await readBackup(db, migrationsFolder(), secretAtHand(), lines, replace);
    say(`Restored ${plural(rows, "row")}, as of ${createdAt}.`);
    if (secretDiffers)
      say(
        `It was made under another secret. Put that one in ${whereSecretIs()} before you serve it, or its audit log will never verify and its channels will not work.`,
      );
  });
  await database.close();
}
