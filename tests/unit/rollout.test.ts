import fc from "fast-check";
import { expect, test } from "vitest";
import { readCalls } from "@/lib/formats/call-list";
import { readHistory } from "@/lib/formats/read-history";
import { errorAtEnd } from "@/lib/formats/rollout";
import { SAVED_AS } from "../support/history";
import {
  call,
  completed,
  event,
  item,
  meta,
  oldPrompt,
  oldRan,
  oldSaid,
  output,
  prompt,
  ran,
  rollout,
  SESSION,
  said,
  tokens,
  typed,
} from "../support/rollout";

const readText = (text) => readHistory(Buffer.from(text), "folder");
const read = (lines) => readText(rollout([meta(), ...lines]));
const callsIn = (lines) => read([prompt("t1", "Go"), ...lines]).calls;

const INTENT = "I will fix the rounding in the tax module.";
const session = (ask, say, run) => [
  ask("t1", "Fix the rounding"),
  say(INTENT),
  run("c1", "npm test", 1, "1 failed\n"),
  tokens(1),
  say("It still fails."),
  tokens(2),
  ask("t2", "Thanks"),
  tokens(2),
  say("Welcome."),
  tokens(3),
];

test.each([
  ["new", session(prompt, said, ran)],
  ["old", session(oldPrompt, oldSaid, oldRan)],
])("the %s form gives a step for each turn, with its words, calls and tokens", (_, lines) => {
  const usage = (replies) => [{ model: "a-model", input_tokens: 100 * replies, cache_read_tokens: 40 * replies }];
  expect(read(lines)).toMatchObject({
    runId: SESSION,
    details: { agent: "Codex", goal: "Fix the rounding", workspace: "/home/dev/app" },
    attempts: [
      {
        pre: { step_id: "t1", instruction: "Fix the rounding", interpretation: INTENT },
        post: { actual_output: "It still fails.", tools_used: ["Bash"] },
        sightings: { words: [{ text: INTENT, before_call_id: "c1" }, { text: "It still fails." }], usage: usage(2) },
      },
      { step_id: "t2", sightings: { usage: usage(1) } },
    ],
    calls: [
      { step_id: "t1", tool: "Bash", args: { command: "npm test" }, success: false, output: "Exit code 1\n1 failed\n" },
    ],
  });
});

test("what is typed during a turn joins its step, and a plan stands in for an interpretation", () => {
  const plan = call("c1", "update_plan", { plan: [{ step: "Read" }, { step: "Write" }] });
  expect(read([prompt("t1", "Go"), plan, typed("Carefully")]).attempts).toMatchObject([
    { pre: { instruction: "Go\n\nAdded during the turn: Carefully", interpretation: "- Read\n- Write" } },
  ]);
});

const PATCH = "*** Begin Patch\n*** Delete File: a\n*** End Patch";

test.each([
  [call("c", "exec_command", { cmd: "ls", workdir: "src" }), "Bash", { command: "ls" }, "/home/dev/app/src"],
  [call("c", "shell", { command: ["bash", "-lc", "a | b"], workdir: "/etc" }), "Bash", { command: "a | b" }, "/etc"],
  [call("c", "shell", { command: ["echo", "it's; x"] }), "Bash", { command: "echo 'it'\\''s; x'" }],
  [item("local_shell_call", { call_id: "c", action: { command: ["ls", "-l"] } }), "Bash", { command: "ls -l" }],
  [call("c", "shell", { command: ["apply_patch", PATCH] }), "apply_patch", { command: PATCH }],
  [item("custom_tool_call", { call_id: "c", name: "apply_patch", input: PATCH }), "apply_patch", { command: PATCH }],
  [call("c", "pay", { sum: 1 }, { namespace: "mcp__bank" }), "mcp__bank__pay", { sum: 1 }],
  [call("c", "sleep", { duration_ms: 1 }, { namespace: "clock" }), "clocksleep", { duration_ms: 1 }],
  [item("function_call", { call_id: "c", name: "exec_command", arguments: "{oops" }), "exec_command", "{oops"],
])("a call is named as the hook would get it (%#)", (line, tool, args, cwd = "/home/dev/app") =>
  expect(callsIn([line])).toMatchObject([{ tool, args, cwd }]),
);

test("a long command gets the result of the calls that waited for it, and typing is a call of its own", () => {
  const running = (text) => `Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID 7\nOutput:\n${text}`;
  const start = [call("c1", "exec_command", { cmd: "npm test" }), output("c1", running("a\n"))];
  expect(callsIn(start)[0].success).toBeUndefined();
  expect(
    callsIn([
      ...start,
      call("c2", "write_stdin", { session_id: 7, chars: "y\n" }),
      output("c2", running("b\n")),
      call("c3", "write_stdin", { session_id: 7, chars: "" }),
      output("c3", "Chunk ID: 2\nWall time: 1 seconds\nProcess exited with code 2\nOutput:\nc\n"),
    ]),
  ).toMatchObject([{ success: false, output: "Exit code 2\na\nb\nc\n" }, { tool: "write_stdin" }]);
});

test("a call that was blocked or failed is no success, and an edited one is shown as it ran", () => {
  const [, ...edited] = ran("c3", "echo edited", 0, "Process exited with code 9\n");
  expect(
    callsIn([
      call("c1", "exec_command", { cmd: "ls" }),
      output("c1", "Command blocked by PreToolUse hook: no"),
      call("c2", "mcp__bank__pay", {}),
      completed("McpToolCall", { id: "c2", status: "failed" }),
      output("c2", "No funds"),
      call("c3", "exec_command", { cmd: "echo asked" }),
      edited,
    ]),
  ).toMatchObject([{ success: false }, { success: false }, { success: true, args: { command: "echo edited" } }]);
});

const SCRIPTED = [
  item("custom_tool_call", { call_id: "c1", name: "exec", input: "await tools.exec_command({ cmd: 'npm test' })" }),
  item("custom_tool_call_output", { call_id: "c1", output: "Script running with cell ID 1" }),
  call("c2", "wait", { cell_id: "1" }),
  completed("CommandExecution", {
    id: "exec-1",
    command: ["/bin/bash", "-lc", "npm test"],
    cwd: "file:///home/dev/my%20app",
    status: "failed",
    exit_code: 1,
    aggregated_output: "1 failed",
  }),
  completed("FileChange", {
    id: "exec-2",
    status: "completed",
    changes: {
      a: { type: "add", content: "one\n" },
      b: { type: "update", unified_diff: "@@ -1 +1 @@\n-two\n+three\n", move_path: "c" },
      d: { type: "delete", content: "four\n" },
    },
  }),
  completed("McpToolCall", {
    id: "exec-3",
    server: "bank",
    tool: "pay",
    arguments: { sum: 1 },
    status: "completed",
    result: { content: [{ type: "text", text: "Paid" }] },
  }),
];

test("a script gives the calls that it made, and is not a call itself", () => {
  const changes = "*** Add File: a\n+one\n*** Update File: b\n*** Move to: c\n@@\n-two\n+three\n*** Delete File: d";
  expect(callsIn(SCRIPTED)).toMatchObject([
    {
      step_id: "t1",
      args: { command: "npm test" },
      cwd: "/home/dev/my app",
      success: false,
      output: "Exit code 1\n1 failed",
    },
    { tool: "apply_patch", args: { command: `*** Begin Patch\n${changes}\n*** End Patch` }, success: true },
    { tool: "mcp__bank__pay", args: { sum: 1 }, success: true, output: "Paid" },
  ]);
});

test("a sub-agent's rollout adds calls to the session that started it, and no step", () => {
  const source = { subagent: { thread_spawn: { parent_thread_id: SESSION, agent_nickname: "Scout" } } };
  expect(readText(rollout([meta({ id: "child", source }), prompt("t9", "Look"), ran("c", "ls", 0, "")]))).toMatchObject(
    {
      runId: SESSION,
      attempts: [],
      calls: [{ source_agent: "Scout" }],
    },
  );
});

test("an error counts only if it ended the last turn", () => {
  const failed = [prompt("t1", "Go"), event("task_complete", { error: { message: "Overloaded" } })];
  expect(errorAtEnd(rollout([...failed, event("task_started")]))).toBe("Overloaded");
  expect(errorAtEnd(rollout([...failed, prompt("t2", "Again")]))).toBeUndefined();
});

const WHOLE = rollout([meta(), ...session(prompt, said, ran)]);

test.each(Object.entries(SAVED_AS))("it reads the same as %s", (_, save) =>
  expect(readHistory(save(WHOLE), "folder")).toEqual(readText(WHOLE)),
);

test("cut off anywhere after its first line, it gives the steps so far", () =>
  fc.assert(
    fc.property(fc.integer({ min: WHOLE.indexOf("\n"), max: WHOLE.length }), (length) => {
      const ids = readText(WHOLE.slice(0, length)).attempts.map(({ step_id }) => step_id);
      expect(ids).toEqual(["t1", "t2"].slice(0, ids.length));
    }),
  ));

test("a field of any other type does not break the reader", () => {
  const lines = [...session(prompt, said, ran).flat(), ...SCRIPTED];
  fc.assert(
    fc.property(fc.nat(lines.length - 1), fc.nat(), fc.jsonValue(), (place, field, value) => {
      const { type, payload } = lines[place];
      const names = Object.keys(payload);
      const damaged = { type, payload: { ...payload, [names[field % names.length]]: value } };
      expect(read(lines.with(place, damaged)).runId).toBe(SESSION);
    }),
  );
});

test.each(["Dear diary", '{"type": "note"}\n{"type": "note"}', '{"text": "hi"}\n{"text": "hi"}'])(
  "a file in no known format gets the names of the formats (%#)",
  (text) => {
    const names = /^It is not a Claude Code transcript, a Codex rollout/;
    expect(() => readText(text)).toThrow(names);
    expect(() => readCalls(Buffer.from(text), "file")).toThrow(names);
  },
);
