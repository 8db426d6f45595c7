import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { SUMMARY_LEVELS, SUMMARY_LIMITS, TASK_STATUSES } from "@/lib/contract/contexts";
import { EMPTY_STATE } from "@/lib/rules/snapshots/diff";
import { summarise } from "@/lib/rules/snapshots/summarise";

const count = (text) => countTokens(text, { disallowedSpecial: new Set() });
const summary = (state, level) => summarise({ ...EMPTY_STATE, ...state }, level, count);
const tasks = (length, title, status = (_index) => "pending") =>
  Array.from({ length }, (_, index) => ({ id: `t${index}`, title: `${title} ${index}`, status: status(index) }));

const piece = fc.oneof(
  fc.constantFrom("Move the rows", "請求書の通貨を移行する", "𠮷🧪", "ꙮ᭄", "<|endoftext|>", "\n"),
  fc.string({ unit: "binary", maxLength: 12 }),
);
const text = fc.tuple(piece, fc.constantFrom(1, 1, 30, 3_000)).map(([words, times]) => words.repeat(times));

test("no summary exceeds its limit, and the active task is always in it", () => {
  const size = fc.constantFrom(0, 3, 5_000);
  fc.assert(
    fc.property(
      fc.record({ words: text, other: text, title: piece, many: size, more: size }),
      fc.constantFrom(...SUMMARY_LEVELS),
      ({ words, other, title, many, more }, level) => {
        const state = {
          ...{ agent: other, phase: words, notes: other, revision: words, recent_outputs: [words, other] },
          tasks: [
            ...tasks(many, title, (index) => TASK_STATUSES.filter((each) => each !== "in_progress")[index % 3]),
            { id: "現在", title: `今の作業 ${words}`, status: "in_progress" },
          ],
          variables: Object.fromEntries(tasks(more, title).map((each) => [each.id, each.title])),
          dependencies: tasks(more, title).map((each) => ({ name: each.id, status: each.title })),
        };
        const made = summary(state, level);
        expect(count(made.text)).toBe(made.tokens);
        expect(made.tokens).toBeLessThanOrEqual(SUMMARY_LIMITS[level]);
        expect(made.text).toMatch(/^Active task: 今の作業.*\[現在\]$/m);
      },
    ),
    { numRuns: 60 },
  );
});

test.each(["Move the rows", "請求書の通貨を移行する"])(
  "5,000 tasks fill the room, starve no variable, and are counted: %s",
  (title) => {
    const made = summary(
      {
        tasks: tasks(5_000, title, (index) => (index % 2 ? "pending" : "completed")),
        variables: { table: "invoices" },
      },
      "standard",
    );
    const shown = made.text.match(/\[t\d+\]/g).length;
    expect(made.tokens).toBeGreaterThan(1_970);
    expect(made.left_out).toEqual({ "pending tasks": 2_500 - shown, "completed tasks": 2_500 });
    expect(made.text).toMatch(new RegExp(`table = invoices.*Left out: ${2_500 - shown} of the pending tasks`, "s"));
  },
);

test("each level adds its part, and one long text uses the room that there is", () => {
  const state = {
    tasks: [...tasks(1, "Waits"), { id: "d", title: "Finished", status: "completed" }],
    dependencies: [{ name: "ledger", status: "ready" }],
    recent_outputs: ["Printed many words. ".repeat(5_000)],
  };
  const has = (level) =>
    ["Waits", "Finished", "ledger", "Printed"].filter((word) => summary(state, level).text.includes(word)).length;
  expect(SUMMARY_LEVELS.map(has)).toEqual([0, 1, 3, 4]);
  expect(summary(state, "full").tokens).toBeGreaterThan(3_950);
});

test("secrets are masked by name, by shape, when nested, and where they recur", () => {
  const variables = {
    dbPassword: "hunter2hunter2",
    a: `ghp_${"x".repeat(30)}`,
    config: { API_KEY: "plainword" },
    url: "postgres://u:s3cr3t@db/x",
    max_tokens: "4000",
    author: "Team",
  };
  const { text } = summary({ variables, recent_outputs: ["Logged in with hunter2hunter2"] }, "full");
  expect(text).not.toMatch(/hunter2|ghp_|plainword|s3cr3t/);
  expect(text).toMatch(/max_tokens = 4000.*author = Team/s);
});
