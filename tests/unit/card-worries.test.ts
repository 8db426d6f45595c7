import { expect, test } from "vitest";
import { askAboutPreview } from "@/components/review/evidence/preview-question";
import { worriesOf, worryingFile } from "@/components/review/evidence/worries";
import { call } from "@/components/review/kinds/call";

const EMPTY = { commits: [], commit_count: 0, dropped_commits: [], files: [], unrecoverable: [], missing: [] };
const previewOf = (kind, more = {}) => ({ kind, ...EMPTY, ...more });
const push = (more = {}) => previewOf("push", { commit_count: 2, target: "origin/fix/tax", ...more });
const file = (path, additions = 1) => ({ path, change: "modified", additions, deletions: 1, diff: "+a" });
const skipped = { text: "Skipped a test", path: "a.test.js" };

test.each([
  [push(), "Push 2 commits to fix/tax?"],
  [push({ target: "live/main", dropped_commits: [{}] }), "Force-push 2 commits to live/main?"],
  [push({ target: "a pull request into origin/main" }), "Open a pull request into origin/main, with 2 commits?"],
  [push({ commit_count: 0 }), undefined],
  [previewOf("loss", { lost_count: 1_200 }), "Delete 1,200 files?"],
  [previewOf("loss", { dropped_commits: [{}] }), "Drop 1 commit?"],
  [previewOf("loss"), undefined],
  [previewOf("overwrite", { files: [file(".env.example")] }), "Overwrite .env.example?"],
])("a preview asks its question: %#", (preview, question) => expect(askAboutPreview(preview)).toBe(question));

test("a call that does more than its preview shows, or that was edited, is not titled by it", () => {
  const titleOf = (spans, edits_json = null) =>
    call.question({
      request_json: JSON.stringify({ args: { command: "" }, risks: spans.map((span) => ({ span })) }),
      evidence: { preview: push() },
      edits_json,
    });
  expect(titleOf([[0, 8]])).toBe("Push 2 commits to fix/tax?");
  expect(
    titleOf([
      [0, 8],
      [12, 20],
    ]),
  ).toBe("Run this command?");
  expect(titleOf([[0, 8]], "{}")).toBe("Run this edited command?");
});

test("what cannot be undone comes before a finding, and the default branch after it", () => {
  const preview = push({ target: "origin/main", default_branch: true, dropped_commits: [{}] });
  expect(worriesOf({ evidence: { preview, findings: [skipped] } }).map(({ text }) => text)).toEqual([
    "Drops 1 commit from main",
    "Skipped a test",
    "Pushes to the default branch",
  ]);
});

test("a finding's file opens in the push only where the push holds the step's change to it", () => {
  const listOf = (pushed, files) =>
    worryingFile({ evidence: { preview: push({ files: pushed }), files, findings: [skipped] } })?.list;
  expect(listOf([file("a.test.js")], [file("a.test.js")])).toBe("preview");
  expect(listOf([file("a.test.js", 9)], [file("a.test.js")])).toBe("step");
  expect(listOf([], [file("a.test.js")])).toBe("step");
  expect(listOf([], [{ ...file("a.test.js"), diff: null }])).toBeUndefined();
});
