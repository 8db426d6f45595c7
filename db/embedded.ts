import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";
import { Db } from "./connection";
import type { Database } from "./database";
import { embeddedConnection } from "./embedded-client";
import { Engine } from "./embedded-engine";
import { lockFolder } from "./folder-lock";

const CHECKPOINT_EVERY_MS = 60_000;
const VACUUM_EVERY_MS = 15 * 60_000;

/** Built aside and renamed, so that a first start that is killed leaves no half-made database. */
async function create(path: string): Promise<void> {
  const draft = `${path}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, path);
}

export async function openEmbedded(folder: string, onError: (error: unknown) => void): Promise<Database> {
  const unlock = await lockFolder(folder);
  const path = join(folder, "db");
  if (!existsSync(path)) await create(path);
  const pglite = new Engine(path, { extensions: { pg_trgm } });
  await pglite.waitReady.catch((error) => Promise.reject(pglite.failure ?? error));
  const { connection, inTurn } = embeddedConnection(pglite);
  const chore = (statement: string) => () => inTurn(() => pglite.exec(statement)).catch(onError);
  // PGlite has no background processes, so nothing else would ever run these chores.
  const chores = [
    setInterval(chore("checkpoint"), CHECKPOINT_EVERY_MS).unref(),
    setInterval(chore("vacuum analyze"), VACUUM_EVERY_MS).unref(),
  ];
  return {
    db: new Db(connection),
    async close() {
      for (const timer of chores) clearInterval(timer);
      await inTurn(() => (pglite.failure ? undefined : pglite.close()));
      await unlock();
    },
  };
}
