import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { beforeAll, expect, test } from "vitest";
import { readSettings } from "@/lib/install/settings";
import { openDatabaseAnd } from "@/lib/server/database/open";
import { ADMIN_TOKEN, httpClient } from "../support/client";
import { expectIntactLog } from "../support/load";
import { freePort } from "../support/local-server";
import { holdpoint } from "../support/server-process";
import { started } from "../support/started";
import { freshStorage, tempFolder } from "../support/storage";
import { backUpFullInstall, readInstall, SAME } from "../support/stored-install";

const emptyInstall = async () => ({ ...(await freshStorage({ migrated: false })), ...SAME });

const serve = async (env) => started({ env, port: await freePort() });

const file = join(tempFolder(), "backup.gz");
let t;
beforeAll(async () => {
  t = await backUpFullInstall(file);
}, 180_000);

const rowsIn = (backup) => gunzipSync(readFileSync(backup)).toString().split("\n").slice(1, -2).sort();

test("a backup of a running server restores whole, and work goes on from it", async () => {
  const env = await emptyInstall();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await holdpoint(["db", "restore"], { env, input: readFileSync(file) })).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Restored \d+ rows, as of \S+\n$/),
  });
  const again = join(tempFolder(), "again.gz");
  await holdpoint(["db", "backup", again], { env });
  expect(rowsIn(again)).toEqual(rowsIn(file));

  const { url, output } = await serve(env);
  expect(output.stderr).not.toContain("another secret");
  const admin = httpClient(url, ADMIN_TOKEN, t.slug);
  expect(await readInstall(admin, t.slug)).toEqual(t.replies);
  expect((await admin.get("/agents")).items[0].client).not.toBeNull();
  const { review } = await httpClient(url, t.key).post("/runs/next/proposals", {
    call_id: "c",
    tool: "Bash",
    args: { command: "git push" },
  });
  await admin.post(`/reviews/${review.id}/decision`, { action: "continue" });
  expect(t.replies["/grants?status=all"].items[0]).toMatchObject({ uses: 1, max_uses: 2 });
  expect(t.replies["/runs/shop"].budgets).toMatchObject([{ limit: 11_000 }]);
  const credit = (call_id, amount) =>
    httpClient(url, t.key).post("/runs/next/proposals", { call_id, tool: "credit", args: { amount } });
  expect([await credit("over", 0.6), await credit("full", 0.5)]).toMatchObject([
    { reason: "over_limit" },
    { route: "allow" },
  ]);
  await expectIntactLog(admin);
});

test("a damaged, cut or newer backup is refused, and so is one over data, with nothing changed", async () => {
  const env = await emptyInstall();
  const restore = (input, ...flags) => holdpoint(["db", "restore", ...flags], { env, input });
  const whole = readFileSync(file);
  const altered = (from, to) => gzipSync(gunzipSync(whole).toString().replace(from, to));
  await restore(whole);
  for (const [input, flags, cause] of [
    [whole, [], "already in use"],
    [whole.subarray(0, whole.length / 2), ["--replace"], "cannot be read"],
    [altered("test-agent", "best-agent"), ["--replace"], "does not match its digest"],
    [altered(/"schema_version":\d+/, '"schema_version":999'), ["--replace"], "Upgrade Holdpoint"],
    [gzipSync("name,age\n"), ["--replace"], "not a backup"],
  ])
    expect(await restore(input, ...flags)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  const after = join(tempFolder(), "after.gz");
  await holdpoint(["db", "backup", after], { env });
  expect(rowsIn(after)).toEqual(rowsIn(file));

  env.HOLDPOINT_SECRET = "o".repeat(32);
  expect(await restore(whole, "--replace")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("another secret"),
  });
  expect((await serve(env)).output.stderr).toContain("This database was used with another secret");
});

test("a database that a newer Holdpoint has migrated is refused", async () => {
  const env = await emptyInstall();
  await holdpoint(["db", "restore", file], { env });
  const upgrade = ({ db }) => db.execute(sql`insert into migrations select max(version) + 1 from migrations`);
  await (await openDatabaseAnd(readSettings(env), env.HOLDPOINT_DATA_DIR, upgrade)).close();
  expect(await holdpoint(["serve", "--port", "0"], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Upgrade Holdpoint"),
  });
});

const STORED = resolve("tests/fixtures/databases");

test.each(readdirSync(STORED))("the stored database %s migrates, and reads as it did", async (name) => {
  const env = await emptyInstall();
  expect(await holdpoint(["db", "restore", join(STORED, name, "backup.gz")], { env })).toMatchObject({ code: 0 });
  const stored = gunzipSync(readFileSync(join(STORED, name, "replies.json.gz"))).toString();
  // A handoff that was fresh when it was stored grows stale with the clock.
  const { slug, replies } = JSON.parse(stored, (_, value) =>
    value === "RESUME_CONDITION_READY" ? expect.stringMatching(/^RESUME_CONDITION_(READY|STALE)$/) : value,
  );
  const admin = httpClient((await serve(env)).url, ADMIN_TOKEN, slug);
  // Replies may gain fields, and lose none.
  for (const [path, reply] of Object.entries(replies))
    expect({ [path]: await admin.get(path) }).toMatchObject({ [path]: reply });
  await expectIntactLog(admin);
});

test("a download that is given up leaves no copy behind", async () => {
  const { url, env } = await started();
  const files = () => readdirSync(env.HOLDPOINT_DATA_DIR);
  const before = files();
  const ask = (init) => fetch(`${url}/api/v1/backup`, { headers: { Authorization: `Bearer ${ADMIN_TOKEN}` }, ...init });
  await ask({ method: "HEAD" });
  await ask({ signal: AbortSignal.timeout(15) }).catch(() => {});
  expect(gunzipSync(await (await ask({})).arrayBuffer()).toString()).toContain('{"holdpoint_backup":1');
  expect(files()).toEqual(before);
});
