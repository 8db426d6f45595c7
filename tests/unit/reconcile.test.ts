import fc from "fast-check";
import { expect, test } from "vitest";
import { readCommitment, readReport } from "@/lib/contract/checkpoint";
import { REVIEW_KINDS } from "@/lib/contract/reviews";
import { KIND_RULES } from "@/lib/rules/reviews";
import { reconcile } from "@/lib/rules/steps/reconcile";
import { reasonsToReview } from "@/lib/rules/steps/triggers";
import { canBeWorkspace } from "@/lib/rules/workspace";

const triggers = (pre, post) => reconcile(readCommitment(pre), readReport(post));

const FIRING = [
  ["concerns_raised", {}, { concerns: ["c"] }],
  ["commitment_not_met", {}, { met_commitment: false }],
  ["scope_deviation", {}, { deviations: ["d"] }],
  ["unexpected_results", {}, { unexpected: ["u"] }],
  ["low_confidence", { confidence: " LOW" }, {}],
  ["excess_assumptions", { assumptions: ["1", "2", "3", "4"] }, {}],
  ["unplanned_tools", { tools_planned: ["sql"] }, { tools_used: ["sql", "shell"] }],
];

test("any set of causes fires exactly its triggers, in the fixed order", () => {
  fc.assert(
    fc.property(fc.subarray(FIRING), (causes) => {
      const [pre, post] = [1, 2].map((part) => Object.assign({}, ...causes.map((cause) => cause[part])));
      expect(triggers(pre, post)).toEqual(causes.map(([trigger]) => trigger));
    }),
  );
});

test.each([
  ["an unreported met_commitment", {}, { met_commitment: null }],
  ["three assumptions", { assumptions: ["1", "2", "3"] }, {}],
  ["a confidence that merely contains the word", { confidence: "not low" }, {}],
  ["any tool, when none was planned", {}, { tools_used: ["shell"] }],
  ["a read-only tool", { tools_planned: ["Edit"] }, { tools_used: ["Grep", "list_users", "mcp__db__get_row"] }],
  ["a planned tool in another case", { tools_planned: ["bash"] }, { tools_used: ["Bash"] }],
])("nothing fires for %s", (_, pre, post) => expect(triggers(pre, post)).toEqual([]));

test.each(["search_replace", "get_and_delete", "getaway"])("%s is not taken for a read", (tool) => {
  expect(triggers({ tools_planned: ["x"] }, { tools_used: [tool] })).toEqual(["unplanned_tools"]);
});

test.each([
  ["unsupervised", false, ["low_confidence"], []],
  ["supervised", false, [], []],
  ["supervised", false, ["low_confidence"], ["low_confidence"]],
  ["human", false, [], ["human_mode"]],
  ["unsupervised", true, [], ["run_paused"]],
])("%s, paused %s, with %j asks for %j", (mode, paused, fired, reasons) => {
  expect(reasonsToReview(fired, { mode, paused, policy: {} })).toEqual(reasons);
});

test.each(REVIEW_KINDS)("silence on a %s review is never a yes", (kind) => {
  expect(["revise", "stop"]).toContain(KIND_RULES[kind].unanswered);
});

test.each([
  "/",
  "/etc/nginx",
  "/usr",
  "/home/dev/",
  "/Users/dev",
  "/root",
  "/home/dev/app/..",
  "C:\\",
  "C:\\Users\\dev",
  "app",
  "~",
])("%s is no workspace", (folder) => expect(canBeWorkspace(folder)).toBe(false));

test.each(["/home/dev/app", "/app", "/usr/src/app", "/tmp/job", "C:\\Users\\dev\\app"])(
  "%s can be a workspace",
  (folder) => {
    expect(canBeWorkspace(folder)).toBe(true);
  },
);
