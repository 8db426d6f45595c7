import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bash } from "../support/claude-code";
import { ADMIN_TOKEN, AGENT_KEY, httpClient, newProject, unique } from "../support/client";
import { CLI, holdpoint, startServer } from "../support/server-process";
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
    HOME,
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

test("the installed hook asks for a commitment with each prompt, unless that is switched off", async () => {
  const p = project();
  async function answerToPrompt(flags) {
    await p.connect(flags);
    const [{ command }] = JSON.parse(p.read()).hooks.UserPromptSubmit[0].hooks;
    const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: unique("s"), prompt: "Fix it" });
    return execFileSync(command, { shell: true, cwd: p.cwd, input, env: { HOME: tempFolder() }, encoding: "utf8" });
  }
  expect(await answerToPrompt([])).toContain("Will leave alone:");
  expect(await answerToPrompt(["--no-commitment"])).toBe("");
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

test("doctor says that a pilot holds no calls, and still proves the hook", async () => {
  const [p, t] = [project(), await newProject(server.url)];
  await t.admin.put(`/projects/${t.slug}/policy`, { pilot: true });
  await p.connect([], { HOLDPOINT_KEY: t.key });
  expect(await p.run(["doctor"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Calls are not being held.*\n.*touches Holdpoint was held/),
  });
});

test("the settings that version 0.1.0 wrote work unchanged, and doctor names the event that they lack", async () => {
  const p = project();
  await p.connect();
  const [, connection] = /--connection (.*) --timeout/.exec(JSON.parse(p.read()).hooks.Stop[0].hooks[0].command);
  const paths = { NODE: `'${process.execPath}'`, HOLDPOINT: `'${CLI}'`, CONNECTION: connection };
  const released = readFileSync("tests/fixtures/hook-settings/claude-code-0.1.0.json", "utf8").replace(
    /'<(\w+)>'/g,
    (_, name) => JSON.stringify(paths[name]).slice(1, -1),
  );
  writeFileSync(p.file, released);

  const session_id = unique("session");
  const send = (hook_event_name, fields = {}) => {
    const input = JSON.stringify({ hook_event_name, session_id, ...fields });
    const [{ command }] = JSON.parse(released).hooks[hook_event_name][0].hooks;
    return execFileSync(command, { shell: true, cwd: p.cwd, input, env: { HOME: p.cwd }, encoding: "utf8" });
  };
  const call = bash("ls");
  expect([
    send("UserPromptSubmit", { prompt: "Look around" }),
    send("PreToolUse", call),
    send("PostToolUse", call),
    send("Stop"),
    send("SessionEnd"),
  ]).toEqual(["", "", "", "", ""]);
  expect(await httpClient(server.url, AGENT_KEY).get(`/runs/${session_id}`)).toMatchObject({
    status: "completed",
    step_count: 1,
  });

  expect(await p.run(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringContaining("lack StopFailure, so") });
  expect(p.read()).toBe(released);
  await p.connect();
  expect(JSON.parse((await p.run(["doctor", "--json"])).stdout)).toMatchObject({ ok: true, missing_events: [] });
});

const sendTo = (settings, hook_event_name, fields, options) => {
  const [{ command }] = JSON.parse(settings).hooks[hook_event_name][0].hooks;
  return execFileSync(command, { shell: true, input: JSON.stringify({ hook_event_name, ...fields }), ...options });
};

test("--global connects every folder, warns of a folder that would report twice, and is undone by itself", async () => {
  const p = project();
  const userFile = join(p.HOME, ".claude/settings.json");
  expect(await p.connect(["--global"])).toMatchObject({ code: 0, stderr: "" });
  expect([existsSync(userFile), existsSync(p.file)]).toEqual([true, false]);
  const elsewhere = await holdpoint(["doctor"], { cwd: tempFolder(), env: { HOME: p.HOME } });
  expect(elsewhere).toMatchObject({ code: 0, stdout: expect.stringContaining("held, withdrawn, and denied") });

  expect((await p.connect()).stderr).toContain("report twice");
  expect((await p.connect(["--global"])).stderr).toContain("1 folder");
  expect((await p.run(["doctor"])).stdout).toContain("reported twice");
  expect((await p.connect(["--undo"])).stderr).toContain("still connected for all folders");
  await p.connect(["--global", "--undo"]);
  expect([existsSync(userFile), existsSync(p.file)]).toEqual([false, false]);
});

test("--mode starts a run in that mode, and leaves a supervisor's later change alone", async () => {
  const [p, session_id] = [project(), unique("session")];
  expect((await p.connect(["--mode", "strict"])).stderr).toContain("unsupervised, supervised, human");
  await p.connect(["--mode", "human"]);
  const send = (event, fields) => sendTo(p.read(), event, { session_id, ...fields }, { env: { HOME: p.HOME } });
  const admin = httpClient(server.url, ADMIN_TOKEN);
  send("PreToolUse", bash("ls"));
  expect((await admin.get(`/runs/${session_id}`)).mode).toBe("human");
  await admin.put(`/runs/${session_id}`, { mode: "supervised" });
  send("UserPromptSubmit", { prompt: "Go on" });
  expect(await admin.get(`/runs/${session_id}`)).toMatchObject({ mode: "supervised", step_count: 1 });
});

test("--print gives managed settings that name no key, and that deny until the person has one", async () => {
  const p = project();
  const { stdout } = await p.run(["connect", "claude-code", "--print"]);
  expect([stdout.includes("--connection"), existsSync(p.file)]).toEqual([false, false]);
  const answer = (env) =>
    String(sendTo(stdout, "PreToolUse", { session_id: unique("s"), ...bash("ls") }, { env: { HOME: p.HOME, ...env } }));
  expect(answer({})).toMatch(/"deny".*holdpoint login/);
  expect(answer({ HOLDPOINT_URL: server.url, HOLDPOINT_KEY: AGENT_KEY })).toBe("");
});

test("a comment is kept, and connect and doctor say that Claude Code ignores such a file", async () => {
  const p = project('{\n  // Ours\n  "model": "opus"\n}\n');
  expect((await p.connect()).stdout).toMatch(/not held yet.*ignores .* while it has a comment/);
  expect(p.read()).toContain("// Ours");
  expect(await p.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("has a comment") });
});
