import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { unique } from "../support/client";
import { connectedTo, cursorEvent, PUSH } from "../support/installed-hooks";
import { holdpoint, startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function setUp() {
  const t = await connectedTo(server.url, "cursor");
  return { ...t, hook: (event, fields = {}) => t.send("cursor", event, cursorEvent(t.repo.folder, event, fields)) };
}

const shell = (command: string) => ({ tool_name: "Shell", tool_input: { command }, tool_use_id: `${unique("c")}\nfc` });

const denial = (cause: string) => {
  const message = expect.stringContaining(cause);
  return { permission: "deny", user_message: message, agent_message: message };
};

test("a routine call is allowed aloud, and a held one gets the person's edit or refusal", async () => {
  const t = await setUp();
  const write = { tool_name: "Write", tool_input: { file_path: join(t.repo.folder, "a.txt"), content: "two" } };
  expect(await t.hook("preToolUse", write)).toEqual({ permission: "allow" });
  const edits = { command: "git push origin fix" };
  expect((await t.answer(t.hook("preToolUse", shell(PUSH)), "edit", { edits, note: "Then tag" })).output).toMatchObject(
    {
      permission: "allow",
      updated_input: edits,
      agent_message: expect.stringContaining("Then tag"),
    },
  );
  const refused = await t.answer(t.hook("preToolUse", shell(PUSH)), "revise", { note: "Not now" });
  expect(refused.output).toEqual(denial("Not now"));
});

test.each([
  ["", "not a Cursor event"],
  [JSON.stringify(cursorEvent("/app", "beforeShellExecution", { command: "ls" })), "belongs on preToolUse"],
  [`\uFEFF${JSON.stringify(cursorEvent("/app", "preToolUse", shell("ls")))}`, "127.0.0.1:1"],
])("with no flags, input %# is denied in both messages", async (input, cause) => {
  const env = { HOLDPOINT_URL: "http://127.0.0.1:1", HOLDPOINT_KEY: "hp_none" };
  expect(JSON.parse((await holdpoint(["hook", "cursor"], { env, input })).stdout)).toEqual(denial(cause));
});

test("a turn has its words and tokens, its failed check, and one step across a correction", async () => {
  const t = await setUp();
  expect(await t.hook("beforeSubmitPrompt", { prompt: "Fix the test" })).toMatchObject({ continue: true });
  const check = shell("npm test");
  await t.hook("preToolUse", check);
  await t.hook("postToolUse", { ...check, tool_output: JSON.stringify({ exitCode: 1, stdout: "oops" }) });
  const line = (role, ...content) => JSON.stringify({ role, message: { content } });
  const words = (text) => ({ type: "text", text });
  const transcript = [
    line("user", words("<user_query>\nFix the test\n</user_query>")),
    line("assistant", words("I will fix the parser"), { type: "tool_use", name: "Shell", input: check.tool_input }),
    line("assistant", words("Fixed")),
  ];
  t.repo.write({ "../t.jsonl": transcript.join("\n") });
  const stop = {
    status: "completed",
    transcript_path: join(t.repo.home, "t.jsonl"),
    input_tokens: 90,
    output_tokens: 7,
  };

  const { card, output } = await t.answer(t.hook("stop", stop), "reorient", { note: "Again" });
  expect([card.reasons, output.followup_message]).toEqual([["failing_check"], expect.stringContaining("Again")]);
  await t.hook("beforeSubmitPrompt", { prompt: output.followup_message, generation_id: "g2" });
  expect(await t.hook("stop", { status: "error" })).toEqual({});
  await t.hook("sessionEnd");
  const [first, ...rest] = await t.list("/runs/run/trail");
  expect(first).toMatchObject({ pre: { interpretation: "I will fix the parser" }, post: { actual_output: "Fixed" } });
  expect(rest).toMatchObject([{ step_id: first.step_id, attempt: 2 }]);
  expect(await t.admin.get(`/runs/run/steps/${first.step_id}/evidence?attempt=1`)).toMatchObject({
    checks: [{ command: "npm test", result: "failed" }],
    usage: { output_tokens: 7 },
  });
  expect(await t.list("/runs")).toMatchObject([{ agent: "Cursor", status: "failed" }]);
});

test("connect says that Cursor was not tried, doctor demands failClosed, and undo keeps other hooks", async () => {
  const t = await setUp();
  expect(t.said).toContain("the real program was not tried");
  expect((await t.cli(["doctor"])).code).toBe(0);
  t.change("cursor", ({ hooks }) => {
    hooks.preToolUse[0].failClosed = false;
    hooks.stop.push({ command: "notify" });
  });
  expect(await t.cli(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("failClosed") });
  await t.cli(["connect", "cursor", "--undo"]);
  expect(t.settings("cursor")).toEqual({ version: 1, hooks: { stop: [{ command: "notify" }] } });
});
