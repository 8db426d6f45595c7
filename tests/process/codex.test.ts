import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bash } from "../support/claude-code";
import { newProject } from "../support/client";
import { makeRepository } from "../support/repository";
import { meta, prompt, ran, rollout, SESSION, said, tokens } from "../support/rollout";
import { holdpoint, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const PUSH = "git push --force origin main";

async function setUp(flags = []) {
  const [t, repo, seen] = [await newProject(server.url), makeRepository(), new Set()];
  const transcript_path = join(repo.home, "rollout.jsonl");
  const record = (...lines) => appendFileSync(transcript_path, rollout(lines, Date.now()));
  record(meta({ cwd: repo.folder }));
  const env = { HOME: repo.home, HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key };
  const cli = (args, more = {}, input = "") => holdpoint(args, { cwd: repo.folder, env: { ...env, ...more }, input });
  async function hook(hook_event_name, fields = {}, more = {}) {
    const event = { session_id: "run", turn_id: "t1", cwd: repo.folder, transcript_path, hook_event_name, ...fields };
    const { code, stdout } = await cli(["hook", "codex", ...flags], more, JSON.stringify(event));
    expect(code).toBe(0);
    return stdout ? JSON.parse(stdout) : undefined;
  }
  async function answered(name, fields, action, more = {}) {
    const output = hook(name, fields);
    await t.decide(await t.nextReview(seen), action, more);
    return output;
  }
  return { ...t, repo, record, cli, hook, answered };
}

const before = (fields) => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });
const denial = (words) =>
  before({ permissionDecision: "deny", permissionDecisionReason: expect.stringContaining(words) });

test("each answer to a call holds only what Codex accepts", async () => {
  const t = await setUp();
  expect(await t.hook("PreToolUse", bash("ls"))).toBeUndefined();
  expect(await t.answered("PreToolUse", bash(PUSH), "continue")).toBeUndefined();
  expect(await t.answered("PreToolUse", bash(PUSH), "continue", { note: "Then tag it" })).toEqual(
    before({ additionalContext: expect.stringContaining("Then tag it") }),
  );
  const edits = { command: "git push" };
  expect(await t.answered("PreToolUse", bash(PUSH), "edit", { edits })).toEqual(
    before({ permissionDecision: "allow", updatedInput: edits, additionalContext: expect.any(String) }),
  );
  expect(await t.answered("PreToolUse", bash(PUSH), "revise", { note: "Not now" })).toEqual(denial("Not now"));
});

test("a call that cannot be checked is denied", async () => {
  const t = await setUp();
  expect(await t.hook("PreToolUse", bash("ls"), { HOLDPOINT_KEY: "revoked" })).toEqual(denial("could not check"));
  expect(await t.hook("PreToolUse", { agent_id: "a1" })).toEqual(denial("has no tool_name"));
  expect(JSON.parse((await t.cli(["hook", "codex"], {}, "{")).stdout)).toEqual(denial("not a Codex event"));
});

test("the folder that the model chooses for its first call does not become the workspace", async () => {
  const t = await setUp();
  await t.hook("PreToolUse", bash("ls", { cwd: "/srv/other" }));
  expect((await t.agent.get("/runs/run")).workspace).toBe(t.repo.folder);
});

test("with --unattended, a routine call gets no bare allow, and Codex's prompt comes to the queue", async () => {
  const t = await setUp(["--unattended"]);
  expect(await t.hook("PreToolUse", bash("ls"))).toBeUndefined();
  expect(await t.answered("PermissionRequest", bash("ls"), "continue")).toEqual({
    hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } },
  });
});

test("a turn is one step, whose checks get their exit codes from the rollout", async () => {
  const t = await setUp();
  await t.hook("UserPromptSubmit", { prompt: "Fix it" });
  await t.hook("UserPromptSubmit", { prompt: "A sub-agent's brief", agent_id: "a1", turn_id: "t2" });
  const call = bash("npm test");
  await t.hook("PreToolUse", call);
  t.record(prompt("t1", "Fix it"), ran(call.tool_use_id, "npm test", 1, "x".repeat(100_000)), tokens(1));
  await t.hook("PostToolUse", { ...call, tool_response: "" });
  t.record(said("All tests pass."));
  expect(await t.answered("Stop", { last_assistant_message: null }, "reorient", { note: "They do not" })).toEqual({
    decision: "block",
    reason: expect.stringContaining("They do not"),
  });
  expect(await t.admin.get("/runs/run/steps/t1/evidence?attempt=1")).toMatchObject({
    checks: [{ command: "npm test", result: "failed" }],
    claims: [{ status: "contradicted" }],
    usage: { input_tokens: 100 },
  });
});

/** A folder for the PATH, with a `codex` that lists these hooks. Without them it has no `codex`. */
function pathWithCodex(hooks?) {
  const folder = tempFolder();
  const reply = JSON.stringify({ id: 2, result: { data: [{ hooks }] } });
  if (hooks) writeFileSync(join(folder, "codex"), `#!/bin/sh\necho '${reply}'\n`, { mode: 0o755 });
  return { PATH: folder };
}

test("connect and doctor say whether Codex trusts the hooks, and warn if it cannot be asked", async () => {
  const t = await setUp();
  const listing = (trustStatus) =>
    pathWithCodex([{ eventName: "preToolUse", command: "holdpoint hook codex", enabled: true, trustStatus }]);
  const says = (code, pattern) => ({ code, stdout: expect.stringMatching(pattern) });
  expect(await t.cli(["connect", "codex"], listing("untrusted"))).toMatchObject(says(0, /not held yet.*\/hooks/));
  expect(await t.cli(["doctor"], listing("modified"))).toMatchObject(says(1, /FAILED.*until you trust them/));
  expect(await t.cli(["doctor"], pathWithCodex())).toMatchObject(says(0, /NOTE.*nobody has trusted/));
  expect(await t.cli(["doctor"], listing("trusted"))).toMatchObject(says(0, /was held, withdrawn, and denied\.\n$/));
});

test("the installed command blocks with a reason when Holdpoint has gone, and undoing removes it", async () => {
  const t = await setUp();
  const file = join(t.repo.folder, ".codex/hooks.json");
  await t.cli(["connect", "codex"], pathWithCodex());
  const [{ command, onFailure }] = JSON.parse(readFileSync(file, "utf8")).hooks.PreToolUse[0].hooks;
  const { status, stderr } = spawnSync(command.replace("/dist/cli/", "/gone/"), { shell: true, encoding: "utf8" });
  expect([onFailure, status, stderr]).toEqual(["block", 2, expect.stringContaining("the call was not run")]);
  await t.cli(["connect", "codex", "--undo"]);
  expect(existsSync(file)).toBe(false);
});

test("a folder of sessions imports with evidence, a second time adds nothing, and it replays", async () => {
  const t = await setUp();
  const [sessions, source] = [
    join(t.repo.home, ".codex/sessions"),
    { subagent: { thread_spawn: { parent_thread_id: SESSION } } },
  ];
  mkdirSync(join(sessions, "2026/04/30"), { recursive: true });
  const parent = [meta(), prompt("t1", "Fix it"), ran("c1", "npm test", 1, "1 failed"), said("All tests pass.")];
  writeFileSync(join(sessions, "2026/04/30/rollout-1.jsonl"), rollout(parent));
  const child = [meta({ id: "child", source }), prompt("t2", "Push"), ran("c2", PUSH, 0, "")];
  writeFileSync(join(sessions, "2026/04/30/rollout-2.jsonl"), rollout(child));
  expect((await t.cli(["import", sessions])).stdout).toContain(`${SESSION}: 1 new step, 2 tool calls`);
  expect((await t.cli(["import", sessions])).stdout).toContain(`${SESSION}: nothing new`);
  expect(await t.admin.get(`/runs/${SESSION}/steps/t1/evidence`)).toMatchObject({
    claims: [{ status: "contradicted" }],
    effects: [{ call_id: "c2" }],
  });
  expect((await t.cli(["replay", sessions])).stdout).toMatch(/1 report did not hold up.*\n2 calls; held 1 of 2/);
});
