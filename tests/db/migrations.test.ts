import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { load } from "@/db/dump";
import { readMigrations } from "@/db/migrate";
import { reviews } from "@/db/schema";
import { readSettings } from "@/lib/install/settings";
import { openDatabaseAnd } from "@/lib/server/database/open";
import { freshStorage } from "../support/storage";

async function restored(name) {
  const storage = await freshStorage();
  const lines = gunzipSync(readFileSync(`tests/fixtures/databases/${name}/backup.gz`))
    .toString()
    .trimEnd()
    .split("\n");
  const database = await openDatabaseAnd(readSettings(storage), storage.HOLDPOINT_DATA_DIR, ({ db }) =>
    load(db, readMigrations("db/migrations"), lines, false),
  );
  onTestFinished(() => database.close());
  return database.db;
}

test("a backup from before reviews had an action column restores with it filled", async () => {
  const rows = await (await restored("schema-2")).select().from(reviews);
  expect(rows.map(({ action }) => action)).toEqual(rows.map(({ decision }) => decision?.action ?? null));
  expect(new Set(rows.map(({ action }) => action))).toEqual(
    new Set(["answer", "approve", "continue", "continue_task"]),
  );
});
