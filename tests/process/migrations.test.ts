// The fixture is a backup that version 0.1.0 wrote after it had erased payloads. Each run is named for what it holds.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { load } from "@/db/dump";
import { readMigrations } from "@/db/migrate";
import { readSettings } from "@/lib/install/settings";
import { openDatabaseAnd } from "@/lib/server/database/open";
import { ADMIN_TOKEN, httpClient } from "../support/client";
import { freePort } from "../support/local-server";
import { holdpoint } from "../support/server-process";
import { started } from "../support/started";
import { freshStorage } from "../support/storage";
import { SAME } from "../support/stored-install";

const BACKUP = resolve("tests/fixtures/erased-by-0.1.0.gz");
const released = gunzipSync(readFileSync(BACKUP)).toString();

const UPGRADES = {
  async "when a server starts on its database"(env) {
    const itsMigrations = readMigrations("db/migrations").slice(0, 2);
    const fill = ({ db }) => load(db, itsMigrations, released.trimEnd().split("\n"), false);
    await (await openDatabaseAnd(readSettings(env), env.HOLDPOINT_DATA_DIR, fill)).close();
  },
  async "when its backup is restored"(env) {
    expect(await holdpoint(["db", "restore", BACKUP], { env })).toMatchObject({ code: 0 });
  },
};

test.each(Object.keys(UPGRADES))("what version 0.1.0 erased by halves is mended %s", async (how) => {
  const env = { ...(await freshStorage({ migrated: false })), ...SAME };
  await UPGRADES[how](env);
  const { url } = await started({ env, port: await freePort() });
  const admin = httpClient(url, ADMIN_TOKEN, "erased");

  const { items } = await admin.get("/reviews?status=decided");
  const standing = items.map(({ run_id, outcome, taken_back_at }) => [run_id, [outcome, Boolean(taken_back_at)]]);
  expect(Object.fromEntries(standing)).toEqual({
    "edited-gate": ["stop", true],
    answer: ["stop", true],
    "collected-call": ["revise", true],
    "approved-gate": ["proceed", false],
    "kept-gate": ["proceed", false],
    "refused-call": ["revise", false],
  });

  const backup = await fetch(`${url}/api/v1/backup`, { headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  const upgraded = gunzipSync(await backup.arrayBuffer()).toString();
  expect(released).toContain("LATE-SECRET");
  expect(upgraded).not.toContain("LATE-SECRET");
  expect(upgraded).toContain("KEPT-RESULT");

  // That version kept no time for a ticket's latest handoff, and the board must still judge its age.
  const [ticket] = (await admin.get("/tickets")).items;
  const isOld = Date.now() - Date.parse(ticket.updated_at) > 86_400_000;
  expect(ticket.condition).toBe(isOld ? "RESUME_CONDITION_STALE" : "RESUME_CONDITION_READY");
});
