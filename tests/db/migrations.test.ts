import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { load } from "@/db/dump";
import { migrate, readMigrations } from "@/db/migrate";
import { projects, reviews } from "@/db/schema";
import { TRIGGERS } from "@/lib/contract/reviews";
import { readSettings } from "@/lib/install/settings";
import { triggerEffect } from "@/lib/rules/steps/triggers";
import { openDatabaseAnd } from "@/lib/server/database/open";
import { loadAllTasks } from "@/lib/server/recovery/load";
import { search } from "@/lib/server/search/search";
import { freshStorage } from "../support/storage";

async function restored(name) {
  const storage = await freshStorage({ migrated: false });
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

test("what the released version stored can be searched", async () => {
  const db = await restored("schema-2");
  const [{ projectPk }] = await db.select().from(reviews);
  const ctx = { db, publicUrl: "", actor: { type: "person", project: { pk: projectPk, slug: "p" } } };
  const typesFound = async (q) => (await search(ctx, { q, limit: 10 })).items.map(({ type }) => type).sort();
  expect(await typesFound("git push granted")).toEqual(["call", "review"]);
  expect(await typesFound("half 注文")).toEqual(["step"]);
});

test("a released run's episodes are split into a row for each task, whatever characters they hold", async () => {
  const migrations = readMigrations("db/migrations");
  const failure = { err_summary: "NUL \0, half a pair \ud83d, C:\\users\\u0000" };
  const tasks = [
    ["root", { generation: 2 }],
    ['sub\\u "agent" é', { generation: 3, failure }],
  ];
  const shared = { generation: 3, baseGeneration: 2, refusals: { abc: "rev_1" } };
  const storage = await freshStorage();
  const { db, close } = await openDatabaseAnd(readSettings(storage), storage.HOLDPOINT_DATA_DIR, async ({ db }) => {
    await db.execute(sql`drop schema public cascade`);
    await db.execute(sql`create schema public`);
    await db.inTransaction((tx) => migrate(tx, migrations.slice(0, 2)));
    await db.execute(sql`insert into projects (pk, slug, name, policy) values (1, 'p', 'P', '{}')`);
    await db.execute(sql`
      insert into runs (pk, project_pk, id, owner_id, mode, details, agent, title) values (1, 1, 'r', 'k', 'human', '{}', 'a', 't')`);
    await db.execute(sql`insert into recoveries values (1, ${JSON.stringify({ ...shared, tasks })})`);
    await db.inTransaction((tx) => migrate(tx, migrations));
  });
  onTestFinished(close);
  expect(await loadAllTasks(db, { pk: 1 })).toEqual({ ...shared, tasks, questions: {} });
});

test("a released project keeps its behaviour: the new triggers only mark, and diffs are off", async () => {
  const db = await restored("schema-2");
  for (const { policy } of await db.select().from(projects)) {
    expect(policy.diffs).toBe(false);
    expect(TRIGGERS.filter((trigger) => triggerEffect(policy, trigger) === "mark")).toEqual(TRIGGERS.slice(8));
  }
});
