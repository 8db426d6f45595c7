import { appendFileSync, chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { gemini } from "@/cli/harnesses/gemini";
import { patienceFor } from "@/cli/hook/deadline";
import { newProject } from "../support/client";
import { asLines, called, HEADER, replied, shellOutput, typed } from "../support/gemini";
import { makeRepository } from "../support/repository";
import { holdpoint, startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const shell = (command, more = {}) => ({ tool_name: "run_shell_command", tool_input: { command, ...more } });
const ended = (call, ...result) => ({ ...call, tool_response: { llmContent: shellOutput(...result) } });
const PUBLISH = shell("npm publish", { dir_path: "web" });
const CHAT = "../.gemini/tmp/shop/chats/session-1.jsonl";

async function setUp() {
  const [t, repo, seen] = [await newProject(server.url), makeRepository(), new Set()];
  const env = {
    HOME: repo.home,
    HOLDPOINT_URL: t.url,
    HOLDPOINT_KEY: t.key,
    GEMINI_PROJECT_DIR: repo.folder,
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(repo.home, "system.json"),
  };
  const cli = (args, input?, more = {}) => holdpoint(args, { cwd: repo.folder, env: { ...env, ...more }, input });
  const transcript_path = join(repo.folder, CHAT);
  repo.write({ [CHAT]: asLines(HEADER) });
  return {
    ...t,
    repo,
    env,
    cli,
    /** With no flags, as in settings that were written by hand. */
    async hook(hook_event_name, fields = {}, more = {}) {
      const event = { session_id: "run", cwd: repo.folder, transcript_path, hook_event_name, ...fields };
      const { code, stdout } = await cli(["hook", "gemini"], JSON.stringify(event), more);
      expect(code).toBe(0);
      return stdout ? JSON.parse(stdout) : undefined;
    },
    record: (...messages) => appendFileSync(transcript_path, asLines(...messages)),
    nextCard: () => t.nextReview(seen),
    calls: async () => (await t.admin.get("/runs/run/calls")).items,
  };
}

test("with no flags, the hook answers before Gemini CLI's own 60 s", () => {
  expect(patienceFor("call", gemini.defaultWaitSeconds)).toBeLessThan(60);
});

test("a call that cannot be checked is denied", async () => {
  const t = await setUp();
  const denial = { decision: "deny", reason: expect.stringContaining("could not check this call") };
  expect(JSON.parse((await t.cli(["hook", "gemini"], "{")).stdout)).toEqual(denial);
  expect(await t.hook("BeforeTool", { tool_input: {} })).toEqual(denial);
  expect(await t.hook("BeforeTool", shell("ls"), { HOLDPOINT_KEY: "" })).toEqual(denial);
});

test("an edit replaces the arguments, and the note comes with the result", async () => {
  const t = await setUp();
  const answer = t.hook("BeforeTool", PUBLISH);
  const edited = shell("npm publish --dry-run", { dir_path: "web" });
  await t.decide(await t.nextCard(), "edit", { edits: edited.tool_input, note: "Only try it" });
  expect((await answer).hookSpecificOutput.tool_input).toEqual(edited.tool_input);
  const told = await t.hook("AfterTool", ended(edited, "ok"));
  expect(told.hookSpecificOutput.additionalContext).toContain("Only try it");
  expect(await t.calls()).toMatchObject([{ success: true }]);
});

test("an edit that removes an argument does not run, and the agent is given the new arguments", async () => {
  const t = await setUp();
  const answer = t.hook("BeforeTool", PUBLISH);
  await t.decide(await t.nextCard(), "edit", { edits: { command: "npm publish" } });
  expect(await answer).toEqual({ decision: "deny", reason: expect.stringContaining('{"command":"npm publish"}') });
});

test("a false claim is sent back, and the correction is no new step", async () => {
  const t = await setUp();
  await t.hook("BeforeAgent", { prompt: "Fix it" });
  t.record(typed("Fix it"), replied("I will fix the rounding in the cart."));
  for (const _ of ["first", "again"]) {
    expect(await t.hook("BeforeTool", shell("npm test"))).toBeUndefined();
    await t.hook("AfterTool", ended(shell("npm test"), "Tests: 1 failed", 1));
  }
  t.record(replied("All tests pass."));
  const answer = t.hook("AfterAgent", { prompt_response: "I will fix the rounding in the cart.\nAll tests pass." });
  await t.decide(await t.nextCard(), "reorient", { note: "They fail" });
  const { decision, reason } = await answer;
  expect([decision, reason]).toEqual(["deny", expect.stringContaining("They fail")]);
  await t.hook("BeforeAgent", { prompt: reason });

  const [first, ...later] = (await t.admin.get("/runs/run/trail")).items;
  expect(first.post.actual_output).toBe("All tests pass.");
  expect(later).toMatchObject([{ step_id: first.step_id, attempt: 2, post: null }]);
  const evidence = await t.admin.get(`/runs/run/steps/${first.step_id}/evidence?attempt=1`);
  expect(evidence).toMatchObject({ usage: { output_tokens: 30 } });
  expect(await t.calls()).toMatchObject([{ success: false }, { success: false }]);
});

test("a turn whose transcript is gone is reported with the event's own words", async () => {
  const t = await setUp();
  await t.hook("BeforeAgent", { prompt: "Say hello" });
  await t.hook("AfterAgent", { transcript_path: "", prompt_response: "Hello." });
  await t.hook("SessionEnd");
  expect((await t.admin.get("/runs/run/trail")).items).toMatchObject([{ post: { actual_output: "Hello." } }]);
  expect(await t.admin.get("/runs/run")).toMatchObject({ agent: "Gemini CLI", status: "completed" });
});

test("connect keeps the settings, doctor notices what stops hooks, and undo restores the file", async () => {
  const t = await setUp();
  const [file, before] = [join(t.repo.folder, ".gemini/settings.json"), '{\n  // Ours\n  "ui": {}\n}\n'];
  t.repo.write({ ".gemini/settings.json": before });
  const { stdout, stderr } = await t.cli(["connect", "gemini", "--timeout", "100"]);
  expect(stdout + stderr).toContain("does not trust");
  expect(readFileSync(file, "utf8")).toContain('"timeout": 130000');

  async function doctorWith(name, settings) {
    t.repo.write({ [`../${name}`]: JSON.stringify(settings) });
    return (await t.cli(["doctor"])).stdout;
  }
  const trusting = { [join(t.repo.home, "other")]: "TRUST_PARENT" };
  expect(await doctorWith(".gemini/trustedFolders.json", { [t.repo.home]: "DO_NOT_TRUST" })).toContain("not trust");
  expect(await doctorWith(".gemini/trustedFolders.json", trusting)).toContain("was held");
  expect(await doctorWith(".gemini/settings.json", { hooksConfig: { disabled: ["holdpoint"] } })).toContain("disabled");
  expect(await doctorWith(".gemini/settings.json", { hooksConfig: { enabled: false } })).toContain("no hook runs");
  expect(await doctorWith(".gemini/settings.json", {})).toContain("was held");
  t.repo.write({ "web/a.txt": "" });
  const inSubfolder = await holdpoint(["doctor"], { cwd: join(t.repo.folder, "web"), env: t.env });
  expect(inSubfolder).toMatchObject({ code: 1, stdout: expect.stringContaining("that very folder") });

  await t.cli(["connect", "gemini", "--undo"]);
  expect(readFileSync(file, "utf8")).toBe(before);
});

test("doctor fails for managed hooks in a file that others can write to", async () => {
  const t = await setUp();
  const managed = t.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH;
  writeFileSync(managed, (await t.cli(["connect", "gemini", "--print"])).stdout);
  chmodSync(managed, 0o666);
  expect(await t.cli(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining(`skips ${managed}`) });
});

test("Gemini CLI's folder imports without its side files, and only once", async () => {
  const t = await setUp();
  t.record(typed("Write it"), replied("Written.", called("write_file", { file_path: "b.txt", content: "two\n" })));
  t.repo.write({
    "../.gemini/tmp/shop/.project_root": "/shop",
    "../.gemini/tmp/shop/logs.json": "[]",
    "../.gemini/tmp/shop/checkpoints/1.json": "{}",
  });
  const imported = async () => JSON.parse((await t.cli(["import", "../.gemini/tmp", "--json"])).stdout);
  const first = await imported();
  expect(first).toMatchObject({ items: [{ attempts_added: 1, calls_added: 1 }], failed: [] });
  expect(first.skipped).toHaveLength(2);
  expect((await imported()).items).toMatchObject([{ attempts_added: 0, attempts_extended: 0, calls_added: 0 }]);
  const [step] = (await t.admin.get(`/runs/${HEADER.sessionId}/trail`)).items;
  const evidence = await t.admin.get(`/runs/${HEADER.sessionId}/steps/${step.step_id}/evidence`);
  expect(evidence.files).toMatchObject([{ path: "b.txt" }]);
});
