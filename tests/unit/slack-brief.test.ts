import fc from "fast-check";
import { expect, test } from "vitest";
import { briefBlocks, slackMessage } from "@/lib/services/slack/blocks";
import { briefOf } from "@/lib/wording/brief";
import { testNotice } from "@/lib/wording/notice";
import { fitsSlack, nodesOf } from "../support/slack";

const REQUEST = {
  next_tool: "Bash",
  args: { command: "make widgets" },
  risks: [],
  plan_before: null,
  plan_after: null,
};

function brief({ request = {}, review = {}, ...facts } = {}) {
  const basics = {
    kind: "tool",
    risk: "medium",
    reasons: ["unknown"],
    votes: [],
    actions: ["continue", "revise", "stop"],
  };
  return briefOf({ review: { ...basics, request: { ...REQUEST, ...request }, ...review }, worries: [], ...facts });
}

test("a brief has what was observed, the whole command and its other arguments", () => {
  const { yes, parts } = brief({
    worries: ["Skipped a test"],
    request: { args: { command: "a\n  b", background: true } },
  });
  expect(yes).toBe("continue");
  expect(parts.map(({ text }) => text)).toEqual(["Skipped a test", "Bash", "a\n  b", '{\n  "background": true\n}']);
});

test.each([
  [{ review: { risk: "high" } }, "high-risk"],
  [{ review: { kind: "step" } }, "evidence"],
  [{ review: { kind: "question" } }, "Answer it"],
  [{ review: { kind: "recovery" } }, "what failed"],
  [{ review: { follows: "rev_1" } }, "asked before"],
  [{ request: { over_budget: [{}] } }, "budget"],
  [{ request: { args: { command: "x ".repeat(1_500) } } }, "too long"],
  [{ request: { args: { command: `x${"\n".repeat(100)}y` } } }, "too long"],
  [{ request: { args: { command: "login --password hunter22" } } }, "secret"],
  [{ request: { args: { name: "a\u202eb" } } }, "invisible"],
  [{ hasPreview: true }, "would change"],
  [{ hasTerms: true }, "edit"],
])("case %# offers no approval, and none of the arguments", (facts, why) => {
  const { yes, parts, withheld } = brief(facts);
  expect([yes, parts]).toEqual([undefined, []]);
  expect(withheld).toContain(why);
});

test("any message fits Slack, and one that offers approval holds the command exactly, outside any markup", () => {
  const piece = fc.constantFrom("<", "&", '"', "\\", "\n", " ", "a", "é", "😀", "<!here>", "```");
  const text = fc
    .tuple(fc.string({ unit: piece, minLength: 1 }), fc.integer({ min: 1, max: 200 }))
    .map(([some, times]) => some.repeat(times));
  fc.assert(
    fc.property(text, text, (command, rationale) => {
      const given = { ...brief({ request: { args: { command }, rationale } }), seal: "0".repeat(64) };
      const notice = {
        ...testNotice("P", "https://example.com"),
        title: command.slice(0, 200),
        reason: rationale.slice(0, 300),
      };
      const { blocks } = slackMessage(notice, briefBlocks(given, { message: "msg_1", review: "rev_1", kind: "tool" }));
      const nodes = nodesOf(blocks);
      expect(fitsSlack(blocks)).toBe(true);
      expect(nodes.filter(({ type }) => type === "mrkdwn")).toHaveLength(1);
      expect(nodes.some((node) => node.type === "text" && node.text === command)).toBe(given.yes !== undefined);
    }),
  );
});
