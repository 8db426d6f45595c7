import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { TicketSpec } from "@/lib/contract/tickets";
import { readCalls } from "@/lib/formats/call-list";
import { decodeText } from "@/lib/formats/decode";
import { readGateRequest, readGateResponse } from "@/lib/formats/gate-files";
import { readHandoffComment } from "@/lib/formats/handoff-comment";
import { readHistory } from "@/lib/formats/read-history";
import { parseFields } from "@/lib/formats/yaml";
import { mutated } from "../support/arbitraries";
import { assistant, stepFile, toolResult, toolUse, transcript, user } from "../support/history";
import { handoff, SPEC } from "../support/tickets";

const json = (value) => JSON.stringify(value) ?? "";
const yaml = (value) => stringify(value) ?? "";
const lines = (value) => [value].flat().map(json).join("\n");
const fenced = (value) => `<!-- candace-work-checkpoint:v1 -->\n\`\`\`json\n${json(value)}\n\`\`\``;

const TURN = [
  user("Fix it"),
  assistant([{ type: "text", text: "On it" }, toolUse("t", "Bash", { command: "ls" })]),
  toolResult("t", [{ type: "text", text: "a" }]),
];
const LINES = transcript(TURN)
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const FAILURE = { class: "execution", tool: "Bash", args: { command: "npm test" }, err_summary: "Broke" };
const GATE = {
  stage: "plan",
  phase: 1,
  stage_output: "# Plan",
  akms_status: { a: 1 },
  warnings: ["w"],
  actions: ["approve"],
};
const HANDOFF = handoff("https://github.com/a/b/issues/1", {
  schema_version: 1,
  recorded_at: "2026-03-01T10:00:00Z",
  task_fingerprint: "f".repeat(64),
});

function readHandoff(bytes) {
  const read = readHandoffComment(decodeText(bytes));
  if (read.type === "malformed") throw new Error(read.error);
  return read;
}

describe.each([
  ["a step file", stepFile("a"), json, (bytes) => readHistory(bytes, "run")],
  ["a transcript", LINES, lines, (bytes) => readHistory(bytes, "run")],
  [
    "a recovery file",
    { tasks: { root: { last_failure: FAILURE } } },
    json,
    (bytes) => readHistory(bytes, "", "a.recovery.json"),
  ],
  [
    "a call list",
    [{ tool: "Bash", args: { command: "ls" }, ok: true, label: "routine" }],
    lines,
    (bytes) => readCalls(bytes, "calls"),
  ],
  ["a gate request", GATE, yaml, (bytes) => readGateRequest(decodeText(bytes), { stage: "plan" })],
  [
    "a gate response",
    { action: "edit", reason: "r", edits: { a: 1 } },
    yaml,
    (bytes) => readGateResponse(decodeText(bytes)),
  ],
  ["a handoff comment", HANDOFF, fenced, readHandoff],
  ["a ticket spec", SPEC, yaml, (bytes) => TicketSpec.safeParse(parseFields(decodeText(bytes)))],
])("%s", (_, example, write, read) => {
  const whole = Buffer.from(write(example));
  // A TypeError or a RangeError would be the reader's own fault, and tells a user nothing.
  function expectReadOrRefused(bytes) {
    try {
      read(bytes);
    } catch (error) {
      expect(error.name, error.stack).toMatch(/^(Error|HoldpointProblem|SyntaxError)$/);
      expect(error.message).not.toMatch(/Cannot read properties|is not a function|is not iterable/);
    }
  }

  test("with odd values is read, or refused with a cause", () => {
    expect(read(whole)).toBeTruthy();
    fc.assert(fc.property(mutated(example), (value) => expectReadOrRefused(Buffer.from(write(value)))));
  });

  test("with odd bytes is read, or refused with a cause", () => {
    const damaged = fc
      .tuple(fc.nat(whole.length), fc.nat(8), fc.uint8Array({ maxLength: 4 }))
      .map(([at, cut, put]) => Buffer.concat([whole.subarray(0, at), put, whole.subarray(at + cut)]));
    fc.assert(fc.property(damaged, expectReadOrRefused));
  });
});

test.each([
  [
    "aliases that multiply",
    `a0: &a0 [x,x,x,x,x,x,x,x,x]\n${Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n")}`,
  ],
  ["endless nesting", `a: ${"[".repeat(100_000)}`],
])("YAML with %s is refused", (_, text) => expect(() => parseFields(text)).toThrow(/^It is neither JSON nor YAML/));
