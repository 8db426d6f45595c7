import fc from "fast-check";
import { expect, test } from "vitest";
import { readGeminiChat } from "@/lib/formats/gemini/chat";
import { readToolResult, SHELL_TOOL } from "@/lib/formats/gemini/content";
import { readHistory } from "@/lib/formats/read-history";
import { correctionOf } from "@/lib/wording/correction";
import { asLines, called, HEADER, replied, shellOutput, typed } from "../support/gemini";

const TEST = called(SHELL_TOOL, { command: "npm test" }, { output: shellOutput("1 failed", 1) });
const EDIT = called(
  "replace",
  { file_path: "a.ts" },
  { output: "Successfully modified file: /shop/a.ts (1 replacements)." },
);
const WORK = replied("I will fix the rounding in the cart.", EDIT, TEST);
const MESSAGES = [typed("<session_context>\nLinux"), typed("Fix it"), WORK, replied("Fixed."), typed("Thanks")];

test.each([
  ["lines", asLines(HEADER, ...MESSAGES)],
  ["one document", JSON.stringify({ ...HEADER, messages: MESSAGES }, null, 2)],
  ["one document on one line", JSON.stringify({ ...HEADER, messages: MESSAGES })],
])("a chat is recognised and read as %s", (_, text) => {
  const { runId, details, attempts, calls } = readHistory(Buffer.from(text), "chats");
  expect([runId, details]).toEqual([HEADER.sessionId, { agent: "Gemini CLI", goal: "Fix it", workspace: "/shop" }]);
  expect(attempts).toMatchObject([
    {
      pre: { instruction: "Fix it", interpretation: WORK.content },
      post: { actual_output: "Fixed." },
      sightings: { usage: [{ input_tokens: 204, output_tokens: 30, cache_read_tokens: 80 }] },
    },
    { pre: { instruction: "Thanks" }, post: undefined },
  ]);
  expect(calls).toMatchObject([
    { call_id: EDIT.id, success: true },
    { call_id: TEST.id, success: false, output: "Exit code 1\n1 failed" },
  ]);
});

test("a message counts once in its last form, and a call that was rewound still ran", () => {
  const prompt = typed("Fix it");
  const forgetting = [{ $rewindTo: prompt.id }, { $patch: { removeIds: [WORK.id] } }, { $set: { messages: [] } }];
  const text = asLines(HEADER, prompt, { ...WORK, toolCalls: [] }, WORK, ...forgetting);
  const { attempts, calls, warnings } = readGeminiChat(`${text}{"id":"half`);
  expect([calls.length, attempts[0].sightings.usage[0].output_tokens]).toEqual([2, 15]);
  expect(warnings).toEqual(["Line 8 is half-written and was left out."]);
});

test("only what a person typed starts a step", () => {
  const { attempts } = readGeminiChat(
    asLines(
      HEADER,
      typed("Read @a.ts", "\n--- Content from referenced files ---", "secret", "<hook_context>Say it</hook_context>"),
      { ...typed(), content: TEST.result },
      typed(correctionOf("Try again")),
      typed("<state_snapshot>So far</state_snapshot>"),
      replied("Done."),
      replied("Got it. Thanks for the additional context!"),
    ),
  );
  expect(attempts).toMatchObject([{ pre: { instruction: "Read @a.ts" }, post: { actual_output: "Done." } }]);
});

test("a sub-agent's calls and tokens join the turn, and one that cannot be read is named as missing", () => {
  const invoke = (agentId) => called("invoke_agent", { agent_name: "generalist" }, undefined, { agentId });
  const files = { [`${HEADER.sessionId}/one.jsonl`]: asLines(HEADER, typed("Brief"), replied("Mine.", TEST)) };
  const text = asLines(HEADER, typed("Delegate"), replied("Asking.", invoke("one"), invoke("../two")));
  const { attempts, calls } = readGeminiChat(text, { readNearby: (path) => files[path] });
  expect(calls.map(({ source_agent }) => source_agent)).toEqual([undefined, "generalist", undefined]);
  expect(attempts).toMatchObject([
    {
      post: { actual_output: "Asking." },
      sightings: { usage: [{ output_tokens: 30 }], missing: [expect.stringContaining("1 sub-agent")] },
    },
  ]);
});

const OLD = "Command: make\nDirectory: (root)\nOutput: built\nError: (none)\nExit Code: 0\nSignal: (none)";

test.each([
  [shellOutput("(empty)"), true, ""],
  [`${shellOutput("no", 2)}\n\n<hook_context>A note</hook_context>`, false, "Exit code 2\nno"],
  ["Output: half\nSignal: 9\nProcess Group PGID: 7", false, "Command was aborted by signal 9\nhalf"],
  [`${OLD}\nBackground PIDs: (none)\nProcess Group PGID: 7`, true, "built"],
  [OLD.replace("Code: 0", "Code: 2"), false, "Exit code 2\nbuilt"],
])("a command's result is read from %j", (content, success, output) => {
  expect(readToolResult(SHELL_TOOL, content)).toEqual({ success, output });
});

test("whatever a failed command prints, it is a failure", () => {
  const lines = fc.oneof(fc.string(), fc.constantFrom("Exit Code: 0", "Signal: (none)", "<hook_context>", "Output: "));
  fc.assert(
    fc.property(fc.array(lines), fc.integer({ min: 1, max: 255 }), (printed, code) => {
      const { success, output } = readToolResult(SHELL_TOOL, shellOutput(printed.join("\n"), code));
      expect([success, output.split("\n")[0]]).toEqual([false, `Exit code ${code}`]);
    }),
  );
});
