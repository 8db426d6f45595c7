import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Holdpoint } from "@/sdk";
import { commitment, newProject } from "../support/client";
import { holdpoint } from "../support/server-process";
import { started } from "../support/started";
import { tempFolder } from "../support/storage";

test.each(["SIGKILL", "SIGTERM"])("cards, grants, deadlines and a waiting agent survive %s", async (signal) => {
  const server = await started();
  const t = await newProject(server.url);
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  await t.decide((await t.propose("git push origin fix")).review, "continue_task");
  const step = run.step(commitment("a"), () => ({ actual_output: "kept", met_commitment: false }));
  await expect.poll(() => t.nextReview(), { timeout: 30_000 }).toMatchObject({ agent_waiting: true });
  const before = await t.nextReview();

  const { code } = await server.stop(signal);
  expect(code).toBe(signal === "SIGTERM" ? 0 : null);
  await started({ env: server.env, port: server.port });
  // The agent counts as waiting again once it has reconnected.
  await expect.poll(() => t.nextReview(), { timeout: 30_000 }).toEqual(before);
  expect((await t.propose("git push origin fix")).reason).toBe("grant");
  await t.decide(before, "continue");
  expect(await step).toBe("kept");
});

test("a second server on one embedded database is refused, and the first is unharmed", async () => {
  const env = { HOLDPOINT_DATA_DIR: tempFolder() };
  const server = await started({ env });
  const second = await holdpoint(["serve", "--port", String(server.port)], { env });
  expect([second.code, second.stderr]).toEqual([
    1,
    expect.stringContaining("Another Holdpoint server is using the data folder"),
  ]);
  expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
  expect(statSync(join(env.HOLDPOINT_DATA_DIR, "secret")).mode & 0o777).toBe(0o600);
});

test("a bad setting is named, also from a .env that Windows saved", async () => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, ".env"), "\ufeffHOLDPOINT_RATE_LIMIT=lots\r\n");
  expect(await holdpoint(["serve"], { cwd })).toMatchObject({
    code: 1,
    stderr: "holdpoint: HOLDPOINT_RATE_LIMIT must be a number.\n",
  });
});

test.each([
  ["a line of spaces", "   "],
  ["an indented comment", "  # The team's database"],
  ["an empty setting", "HOLDPOINT_MODEL_KEY="],
  ["a line without a value", "TODO"],
])("%s in .env does not hide the setting below it", async (_, line) => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, ".env"), `HOLDPOINT_LOG_LEVEL=warn\n${line}\nDATABASE_URL=mysql://127.0.0.1:1/db\n`);
  expect((await holdpoint(["db", "backup", "out"], { cwd })).stderr).toContain("DATABASE_URL must start with");
});

test("a Postgres that cannot be reached is named, without its password", async () => {
  const { code, stderr } = await holdpoint(["serve"], { env: { DATABASE_URL: "postgres://u:hunter2@127.0.0.1:1/db" } });
  expect([code, stderr]).toEqual([1, expect.stringContaining("Cannot reach the database at DATABASE_URL")]);
  expect(stderr).not.toContain("hunter2");
});

test("a server goes on answering when whatever read its log has gone", async () => {
  const server = await started();
  server.child.stderr.destroy();
  const t = await newProject(server.url);
  expect((await t.propose("ls")).route).toBe("allow");
  expect((await server.stop("SIGTERM")).code).toBe(0);
});
