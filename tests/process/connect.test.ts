import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ADMIN_TOKEN, AGENT_KEY } from "../support/client";
import { holdpoint, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

function project(settings = undefined) {
  const [cwd, HOME] = [tempFolder(), join(tempFolder(), "it's home")];
  const file = join(cwd, ".claude/settings.local.json");
  execFileSync("git", ["init", "-q"], { cwd });
  mkdirSync(join(cwd, ".claude"));
  if (settings) writeFileSync(file, settings);
  const run = (args, env = {}) => holdpoint(args, { cwd, env: { HOME, ...env } });
  return {
    cwd,
    file,
    run,
    read: () => readFileSync(file, "utf8"),
    connect: (flags = [], env = { HOLDPOINT_KEY: AGENT_KEY }) =>
      run(["connect", "claude-code", ...flags], { HOLDPOINT_URL: server.url, ...env }),
  };
}

const THEIRS = {
  permissions: { allow: ["Bash(ls)"] },
  hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "lint" }] }] },
};

test("connecting merges, can be repeated and undone, and leaves nothing to commit", async () => {
  const original = `${JSON.stringify(THEIRS, null, "\t")}\n`.replaceAll("\n", "\r\n");
  const p = project(original);
  await p.connect(["--unattended"]);
  await p.connect();
  const once = p.read();
  expect((await p.connect()).code).toBe(0);
  expect(p.read()).toBe(once);
  expect(once).not.toMatch(new RegExp(`${AGENT_KEY}|PermissionRequest`));
  expect(JSON.parse(once)).toMatchObject({
    ...THEIRS,
    hooks: { PreToolUse: [THEIRS.hooks.PreToolUse[0], { hooks: [{ onFailure: "block" }] }] },
  });
  expect(execFileSync("git", ["status", "--porcelain"], { cwd: p.cwd, encoding: "utf8" })).toBe("");
  await p.connect(["--undo"]);
  expect(p.read()).toBe(original);
});

test("an admin's token makes a key, once; as a key it is refused, as are broken settings", async () => {
  const p = project();
  expect((await p.connect([], { HOLDPOINT_KEY: ADMIN_TOKEN })).stderr).toContain("personal token");
  expect(existsSync(p.file)).toBe(false);
  const asAdmin = async () =>
    (await p.connect([], { HOLDPOINT_TOKEN: ADMIN_TOKEN })).stdout.includes("Created the agent key");
  expect([await asAdmin(), await asAdmin()]).toEqual([true, false]);
  const broken = project("{ oops");
  expect([(await broken.connect()).code, broken.read()]).toEqual([1, "{ oops"]);
});

test("doctor sees a held call denied, and fails on a hook that is missing, off, or not there to run", async () => {
  const p = project("\ufeff{}");
  const doctor = async () =>
    JSON.parse(
      (await p.run(["doctor", "--json"], { HOLDPOINT_URL: server.url, HOLDPOINT_KEY: AGENT_KEY })).stdout,
    ).items.at(-1);
  expect(await doctor()).toMatchObject({ ok: false, detail: expect.stringContaining("No hook is installed") });
  await p.connect();
  expect(await p.run(["doctor"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("held, withdrawn, and denied"),
  });

  const installed = p.read();
  writeFileSync(p.file, JSON.stringify({ ...JSON.parse(installed), disableAllHooks: true }));
  expect((await doctor()).detail).toContain("disableAllHooks");
  writeFileSync(p.file, installed.replaceAll("/dist/", "/moved/"));
  expect((await doctor()).detail).toContain("Cannot find module");
  expect(spawnSync(JSON.parse(p.read()).hooks.PreToolUse[0].hooks[0].command, { shell: true }).status).toBe(2);
});
