import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeLines } from "@/lib/formats/decode";
import { readHistory } from "@/lib/formats/read-history";
import { toFileName } from "@/lib/formats/step-files";
import { assistant, SAVED_AS, stepFile, toolResult, toolUse, transcript, user } from "../support/history";

const read = (content) =>
  readHistory(Buffer.from(typeof content === "string" ? content : JSON.stringify(content)), "folder");

describe.each([
  ["a step file", JSON.stringify(stepFile("a"), null, 2)],
  ["a transcript", transcript([user("こんにちは"), assistant("Hello")])],
])("%s", (_, text) => {
  test.each(Object.entries(SAVED_AS))("reads the same as %s", (_, save) => {
    expect(readHistory(save(text), "folder")).toEqual(read(text));
  });

  test("cut off anywhere, reads in part or fails with a cause", () => {
    fc.assert(
      fc.property(fc.nat(text.length), (length) => {
        try {
          read(text.slice(0, length));
        } catch (error) {
          expect(error.message).toMatch(/^It is (empty|not whole JSON)/);
        }
      }),
    );
  });
});

describe("step files", () => {
  test("take the step id from the content and the run id from the folder", () => {
    expect(read(stepFile("subagent:x"))).toMatchObject({ runId: "folder", attempts: [{ step_id: "subagent:x" }] });
  });

  test("give a phase that is a nanosecond older than pre to an earlier attempt", () => {
    const file = stepFile("a");
    file.pre.timestamp = file.supervise.timestamp.replace("123456789", "12345679");
    expect(read(file).attempts.map(Object.keys)).toEqual([
      ["step_id", "post", "reconcile", "supervise"],
      ["step_id", "pre"],
    ]);
  });

  test("read keys in any case", () => {
    expect(read({ Pre: { Step_ID: "a" } }).attempts).toEqual([{ step_id: "a", pre: { step_id: "a" } }]);
  });

  test.each([
    [{ pre: [] }, /"pre" is not an object/],
    [{ pre: {} }, /step_id/],
    [{ pre: { step_id: ".." } }, /cannot be/],
    [{ name: "package" }, /^It is not a Claude Code transcript, .*a step file or a \*.recovery.json file\.$/],
  ])("refuse %j", (file, cause) => expect(() => read(file)).toThrow(cause));

  test("are never written outside their folder", () => {
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom(".", "/", "\\", "a", "界"), minLength: 1, maxLength: 256, size: "max" }),
        (id) => {
          expect(toFileName(id)).toMatch(/^[^./\\][^/\\]*$/);
          expect(Buffer.byteLength(toFileName(id))).toBeLessThan(240);
        },
      ),
    );
  });
});

describe("transcripts", () => {
  test("make a step of each real prompt, and of nothing else", () => {
    const { attempts } = read(
      transcript([
        { type: "a-future-line-type" },
        user("First"),
        user("[Request interrupted by user]"),
        user("<command-name>/exit</command-name>"),
        user("<local-command-stdout>Bye</local-command-stdout>"),
        user("Caveat", { isMeta: true }),
        user(
          "<command-message>x</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>",
        ),
        user("The command's own text", { isMeta: true }),
        assistant("On it"),
        user("A sub-agent's brief", { isSidechain: true }),
      ]),
    );
    expect(attempts.map(({ pre, post }) => [pre.instruction, Boolean(post)])).toEqual([
      ["First", false],
      ["/review 12", true],
    ]);
  });

  test("take the plan as the interpretation, the last words as the output, and the calls as evidence", () => {
    const { attempts, calls } = read(
      transcript([
        user("Fix it"),
        assistant([
          { type: "text", text: "Looking" },
          toolUse("1", "TodoWrite", { todos: [{ content: "Find the bug" }] }),
        ]),
        assistant([toolUse("2", "Bash", { command: "npm test" })], { isSidechain: true }),
        toolResult("2", [{ type: "text", text: "1 failed" }], true),
        assistant("Fixed"),
        assistant("A sub-agent's words", { isSidechain: true }),
      ]),
    );
    expect(attempts).toMatchObject([
      { pre: { interpretation: "- Find the bug" }, post: { actual_output: "Fixed", met_commitment: null } },
    ]);
    expect(calls[0].success).toBeUndefined();
    expect(calls[1]).toMatchObject({ step_id: "u0", success: false, output: "1 failed", source_agent: "Sub-agent" });
  });

  test("leave out a half-written last line, and name a broken one elsewhere", () => {
    const text = transcript([user("One"), assistant("Two")]);
    expect(read(`${text}{"type":"us`).warnings).toEqual(["Line 3 is half-written and was left out."]);
    expect(() => read(`${text}{"type":"us\n${text}`)).toThrow(/Line 3 is not JSON/);
  });
});

test("a stream is cut into the same lines wherever its chunks end, and only at line ends", async () => {
  const lines = ["注文", "a\u2028b\u2029c", "", "😀"];
  for (const text of ["\n", "\r\n", "\r"].flatMap((end) => [lines.join(end), lines.join(end) + end])) {
    const bytes = Buffer.from(`\ufeff${text}`);
    for (let cut = 2; cut < bytes.length; cut++) {
      const chunks = Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]);
      expect(await Readable.from(decodeLines(chunks)).toArray()).toEqual(lines);
    }
  }
});

test.each([
  ['\n\n{\n  "pre": {},\n}', /at line 5, column 1\.$/],
  ['{\n  "pre": NaN\n}', /^[^\n]*NaN[^\n]*$/],
  ['\n{"type": "user"}\n{"type": "user",}\n{"type": "user"}', /^Line 3 is not JSON.* at column 17\.$/],
])("broken JSON is reported on one line, with its place (%#)", (text, message) =>
  expect(() => readHistory(Buffer.from(text), "run")).toThrow(message),
);
