import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectedTo, copilotEvents, PUSH } from "../support/installed-hooks";
import { holdpoint, startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function setUp() {
  const t = await connectedTo(server.url, "copilot");
  const events = copilotEvents(t.repo.folder);
  return { ...t, events, hook: (event, fields) => t.send("copilot", event, events.own(fields)) };
}

const bash = (command: string) => ({ toolName: "bash", toolArgs: { command } });
const ended = (text: string) => ({ toolResult: { resultType: "success", textResultForLlm: text } });

test("a routine call gets no opinion, and a held one gets the person's edit, note or refusal", async () => {
  const t = await setUp();
  expect(await t.hook("preToolUse", bash("ls"))).toBeUndefined();
  const edits = { command: "git push origin fix" };
  expect((await t.answer(t.hook("preToolUse", bash(PUSH)), "edit", { edits, note: "Then tag" })).output).toMatchObject({
    permissionDecision: "allow",
    modifiedArgs: edits,
    additionalContext: expect.stringContaining("Then tag"),
  });
  expect((await t.answer(t.hook("preToolUse", bash(PUSH)), "revise", { note: "Not now" })).output).toEqual({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("Not now"),
  });
});

test("with no flags it reads arguments as JSON text and in snake_case, and denies within Copilot's 30 s", async () => {
  const t = await setUp();
  for (const event of [
    t.events.own({ toolName: "bash", toolArgs: JSON.stringify({ command: PUSH }) }),
    t.events.borrowed("PreToolUse", { tool_name: "Bash", tool_input: { command: PUSH } }),
  ]) {
    const { card, output } = await t.answer(t.cli(["hook", "copilot"], JSON.stringify(event)), "revise", {
      note: "No",
    });
    expect(card.request).toMatchObject({ next_tool: "bash", args: { command: PUSH } });
    expect(Date.parse(card.deadline) - Date.parse(card.created_at)).toBeLessThan(15_000);
    expect(JSON.parse(output.stdout).permissionDecision).toBe("deny");
  }
});

test.each(["", "{", "{}", '{"sessionId":"s","toolArgs":{}}', '{"sessionId":"s","toolName":"view","toolArgs":{}}'])(
  "%j is denied with a reason when there is no server",
  async (input) => {
    const env = { HOLDPOINT_URL: "http://127.0.0.1:1", HOLDPOINT_KEY: "hp_none" };
    expect(JSON.parse((await holdpoint(["hook", "copilot"], { env, input })).stdout)).toEqual({
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("could not check"),
    });
  },
);

test("a turn has its words and tokens, its failed check, and one step across a correction", async () => {
  const t = await setUp();
  await t.hook("userPromptSubmitted", { prompt: "Fix the test" });
  await t.hook("userPromptSubmitted", { sessionId: "a1", agentId: "a1", parentAgentId: "run", prompt: "Look around" });
  await t.hook("preToolUse", bash("npm test"));
  await t.hook("postToolUse", { ...bash("npm test"), ...ended("oops\n<shellId: 1 completed with exit code 1>") });
  const usage = { model: "gpt-4.1", inputTokens: 100, outputTokens: 7 };
  const lines = [
    { type: "user.message", data: { content: "Fix the test" } },
    { type: "session.usage_record", data: { usage } },
    { type: "assistant.message", data: { content: "I will fix the parser", toolRequests: [{ name: "view" }] } },
    { type: "user.message", agentId: "a1", data: { content: "Look around" } },
    { type: "session.usage_record", agentId: "a1", data: { usage } },
    { type: "assistant.message", data: { content: "Fixed" } },
  ];
  const transcript = lines.map((line) => JSON.stringify({ ...line, timestamp: new Date() })).join("\n");
  t.repo.write({ "../.copilot/session-state/run/events.jsonl": transcript });

  const { card, output } = await t.answer(t.hook("agentStop", { stopReason: "end_turn" }), "reorient", {
    note: "Again",
  });
  expect([card.reasons, output.decision]).toEqual([["failing_check"], "block"]);
  await t.hook("userPromptSubmitted", { prompt: output.reason });
  const [first, ...rest] = await t.list("/runs/run/trail");
  expect(first).toMatchObject({ pre: { interpretation: "I will fix the parser" }, post: { actual_output: "Fixed" } });
  expect(rest).toMatchObject([{ step_id: first.step_id, attempt: 2, post: null }]);
  expect(await t.admin.get(`/runs/run/steps/${first.step_id}/evidence?attempt=1`)).toMatchObject({
    checks: [{ command: "npm test", result: "failed" }],
    usage: { output_tokens: 14 },
  });
  expect(await t.list("/runs/run/calls")).toHaveLength(1);
});

test("connect and doctor say what would make Copilot skip the hook, and undo leaves nothing", async () => {
  const t = await setUp();
  const file = ".github/hooks/holdpoint.json";
  expect(t.said).toContain("until you trust this folder");
  t.repo.write({ "../.copilot/config.json": `// Managed.\n${JSON.stringify({ trustedFolders: [t.repo.folder] })}` });
  expect(await t.cli(["doctor"])).toMatchObject({ code: 0, stdout: expect.not.stringContaining("trust") });
  const plain = readFileSync(join(t.repo.folder, file), "utf8");
  t.repo.write({ [file]: `// Ours\n${plain}` });
  expect(await t.cli(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("comment") });
  t.repo.write({ [file]: plain.replaceAll("--timeout 3600", "--timeout=9000") });
  expect(await t.cli(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("would stop waiting") });
  t.repo.write({ [file]: plain, ".github/copilot/settings.json": '{"disableAllHooks":true}' });
  expect(await t.cli(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("disableAllHooks") });
  await t.cli(["connect", "copilot", "--undo"]);
  expect(existsSync(join(t.repo.folder, file))).toBe(false);
});

test("hooks in a subfolder are not called connected, since Copilot never reads them", async () => {
  const t = await connectedTo(server.url);
  t.repo.write({ "inside/a.txt": "" });
  const env = { HOME: t.repo.home, HOLDPOINT_URL: server.url, HOLDPOINT_KEY: t.key };
  const inside = (...args: string[]) => holdpoint(args, { cwd: join(t.repo.folder, "inside"), env });
  expect((await inside("connect", "copilot")).stdout).toContain("calls are not held yet");
  expect(await inside("doctor")).toMatchObject({ code: 1, stdout: expect.stringContaining("top of a repository") });
});
