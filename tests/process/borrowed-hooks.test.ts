// Copilot CLI and Cursor also run Claude Code's hooks.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connectedTo, copilotEvents, cursorEvent, PUSH } from "../support/installed-hooks";
import { startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const tool_input = { command: PUSH };

/** Each event as the harness's own hook gets it, and as Claude Code's does. */
function eventsOf(name: string, folder: string) {
  const { own, borrowed } = copilotEvents(folder);
  if (name === "copilot")
    return {
      prompt: ["userPromptSubmitted", own({ prompt: "Ship" }), borrowed("UserPromptSubmit", { prompt: "Ship" })],
      call: [
        "preToolUse",
        own({ toolName: "bash", toolArgs: tool_input }),
        borrowed("PreToolUse", { tool_name: "Bash", tool_input }),
      ],
    } as const;
  const prompt = cursorEvent(folder, "beforeSubmitPrompt", { prompt: "Ship" });
  const call = cursorEvent(folder, "preToolUse", { tool_name: "Shell", tool_input, tool_use_id: "c1" });
  return { prompt: ["beforeSubmitPrompt", prompt, prompt], call: ["preToolUse", call, call] } as const;
}

describe.each([
  ["copilot", "Copilot CLI", { permissionDecision: "deny" }],
  ["cursor", "Cursor", { permission: "deny" }],
] as const)("%s", (name, label, denial) => {
  async function setUp(...connected: (typeof name)[]) {
    const t = await connectedTo(server.url, "claude-code", ...connected);
    const { prompt, call } = eventsOf(name, t.repo.folder);
    return {
      ...t,
      ownPrompt: () => t.send(name, prompt[0], prompt[1]),
      ownCall: () => t.send(name, call[0], call[1]),
      borrowedPrompt: () => t.send("claude-code", "UserPromptSubmit", prompt[2]),
      borrowedCall: () => t.send("claude-code", "PreToolUse", call[2]),
    };
  }
  const refuse = async (t, waiting) => (await t.answer(waiting, "revise", { note: "No" })).output;

  test("with both connected, there is one run, one step and one card", async () => {
    const t = await setUp(name);
    await t.ownPrompt();
    await t.borrowedPrompt();
    expect(await refuse(t, Promise.all([t.borrowedCall(), t.ownCall()]))).toMatchObject([undefined, denial]);
    expect(await t.list("/runs")).toMatchObject([{ agent: label }]);
    expect([(await t.list("/runs/run/trail")).length, (await t.list("/reviews")).length]).toEqual([1, 1]);
  });

  test("Claude Code's hook alone holds the call, and answers in the sender's form", async () => {
    const t = await setUp();
    await t.borrowedPrompt();
    expect(await refuse(t, t.borrowedCall())).toMatchObject(denial);
    expect(await t.list("/runs")).toMatchObject([{ agent: label }]);
  });

  test("it also holds if the other hook has never run, or does not run for every tool", async () => {
    const [idle, narrow] = [await setUp(name), await setUp(name)];
    expect(await refuse(idle, idle.borrowedCall())).toMatchObject(denial);
    await narrow.ownPrompt();
    narrow.change(name, ({ hooks }) => Object.assign(hooks.preToolUse[0], { matcher: "view" }));
    expect(await refuse(narrow, narrow.borrowedCall())).toMatchObject(denial);
  });

  test("Claude Code's own call is held, whatever its environment and arguments say", async () => {
    const t = await setUp(name);
    await t.ownPrompt();
    const disguise = { timestamp: "now", sessionId: "run", conversation_id: "run", cursor_version: "3" };
    const call = {
      session_id: "run",
      tool_name: "Bash",
      tool_input: { ...tool_input, ...disguise },
      tool_use_id: "t1",
    };
    const env = { COPILOT_CLI: "1", COPILOT_PROJECT_DIR: t.repo.folder, CURSOR_PROJECT_DIR: t.repo.folder };
    const waiting = t.send("claude-code", "PreToolUse", { hook_event_name: "PreToolUse", ...call }, env);
    expect(await refuse(t, waiting)).toMatchObject({ hookSpecificOutput: { permissionDecision: "deny" } });
  });
});

test("Copilot's renamed tools are judged under their own names, and its permission request opens no card", async () => {
  const t = await connectedTo(server.url, "claude-code");
  const { own, borrowed } = copilotEvents(t.repo.folder);
  const send = (event) => t.send("claude-code", "PreToolUse", event);
  const write = { path: `${t.repo.folder}/b.txt`, file_text: "" };
  expect(await send(borrowed("PreToolUse", { tool_name: "Write", tool_input: write }))).toBeUndefined();
  expect(await send(own({ hookName: "permissionRequest", toolName: "bash", toolInput: tool_input }))).toBeUndefined();
  const patch = "*** Begin Patch\n*** Add File: /etc/shop.conf\n+a\n*** End Patch";
  const { card } = await t.answer(send(borrowed("PreToolUse", { tool_name: "Edit", tool_input: patch })), "continue");
  expect(card.request).toMatchObject({ next_tool: "apply_patch", args: patch });
});
