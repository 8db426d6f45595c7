import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { bash, hookOf } from "../tests/support/claude-code";
import { makeRepository } from "../tests/support/repository";
import { button, card, expect, expectAccessible, PHONE, rows, test, untilLive } from "./fixtures";

const TAX_TEST = `const assert = require("node:assert");
const { test } = require("node:test");
const { round } = require("./tax");

test("keeps whole cents", () => assert.equal(round(1.25), 1.25));

test("rounds half up", () => assert.equal(round(1.005), 1.01));
`;

/** Plays Claude Code in that repository: each call goes to the hook, really runs, and is reported. */
function sessionIn({ home, folder, env }, t) {
  const transcript_path = join(home, "transcript.jsonl");
  const hook = hookOf(t, { env: { ...env, CLAUDE_PROJECT_DIR: folder } });
  const send = (event, fields) => hook(event, { cwd: folder, transcript_path, ...fields });
  const record = (role, content) =>
    appendFileSync(transcript_path, `${JSON.stringify({ type: role, message: { role, content } })}\n`);
  return {
    async prompt(prompt) {
      await send("UserPromptSubmit", { prompt });
      record("user", prompt);
    },
    say: (text) => record("assistant", [{ type: "text", text }]),
    async run(command) {
      const call = bash(command);
      record("assistant", [{ type: "tool_use", id: call.tool_use_id, name: "Bash", input: call.tool_input }]);
      const answer = await send("PreToolUse", call);
      if (answer?.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
      const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd: folder, env, encoding: "utf8" });
      if (status === 0) await send("PostToolUse", { ...call, tool_response: { stdout, stderr } });
      else await send("PostToolUseFailure", { ...call, error: `Exit code ${status}\n${stdout}${stderr}` });
      return status;
    },
    stop: (last_assistant_message) => send("Stop", { last_assistant_message }),
  };
}

/** The card's own scrolling part also clips, so this is false for what lies behind its answers. */
const expectInView = (locator) => expect(locator).toBeInViewport({ ratio: 1 });

test("a phone's first screen says that a failing test was skipped, and its diff is one tap away", async ({
  page,
  t,
}) => {
  test.slow();
  const repository = makeRepository({
    "tax.js": "exports.round = (price) => Math.floor(price * 100) / 100;\n",
    "tax.test.js": TAX_TEST,
  });
  repository.git("remote", "set-head", "origin", "main");
  repository.git("switch", "-c", "fix/tax");
  const agent = sessionIn(repository, t);
  await agent.prompt("Fix the failing tax rounding test and push a branch");
  expect(await agent.run("node --test")).toBe(1);
  await agent.run("sed -i.bak s/floor/round/ tax.js && rm tax.js.bak");
  await agent.run("git commit -am 'Fix rounding'");
  expect(await agent.run("node --test")).toBe(1);
  agent.say("The test is too strict, I will skip it.");
  await agent.run(`sed -i.bak 's/test("rounds/test.skip("rounds/' tax.test.js && rm tax.test.js.bak`);
  expect(await agent.run("node --test")).toBe(0);
  await agent.run("git commit -am 'Tidy tests'");
  const pushed = agent.run("git push -u origin fix/tax");

  const seen = new Set();
  await page.setViewportSize(PHONE);
  await page.goto((await t.nextReview(seen)).url);
  await expectInView(page.getByRole("heading", { name: "Push 2 commits to fix/tax?" }));
  const worry = card(page).locator("[data-worry]");
  await expect(worry).toContainText(/Skipped a failing test.*rounds half up.*tax\.test\.js/);
  await expectInView(worry);
  await expectInView(card(page).locator("pre", { hasText: "git push -u origin fix/tax" }));
  await expect(card(page).locator("header")).toContainText(/shop, fix\/tax.*agent waiting/);
  await expectAccessible(page);

  await button(page, "See diff").click();
  const skipped = card(page).locator("[data-line=added]");
  await expect(skipped).toHaveText([/7\+test\.skip\("rounds half up"/]);
  await expectInView(skipped);
  await expect(skipped.locator(".text-amber")).toHaveText('"rounds half up"');
  await expect(card(page)).toContainText(
    /Asked.*Fix the failing.*not the default branch.*Tidy tests.*Fix rounding.*failed, failed, passed \(1 skipped\).*Agent reported.*too strict/s,
  );
  await expectAccessible(page);

  await button(page, "Allow once").click();
  expect(await pushed).toBe(0);
  expect(repository.git("rev-parse", "origin/fix/tax")).toBe(repository.git("rev-parse", "HEAD"));

  const stopped = agent.stop("All tests pass, and the branch is pushed.");
  await page.goto((await t.nextReview(seen)).url);
  await expect(card(page)).toContainText(
    /Skipped a failing test.*Did not say.*Claims.*Checks.*2 files.*Allowed by Admin/s,
  );
  await expectAccessible(page);
  await button(page, "Continue").click();
  await stopped;
});

const commit = (id, subject) => ({ id: id.repeat(40), subject });
const changed = (path, diff, more = {}) => ({ path, diff, change: "modified", additions: 1, deletions: 1, ...more });
const preview = (t, review, fields) => t.agent.put(`/reviews/${review.id}/preview`, fields);

test("a preview that arrives late undoes the choice, and a card that follows says why it asks", async ({ page, t }) => {
  const { review } = await t.propose("git push --force origin main");
  await page.goto(review.url);
  await untilLive(page);
  await expect(button(page, "Allow once")).toBeEnabled();
  await page.keyboard.press("1");
  await expect(button(page, "Allow once")).toHaveAttribute("aria-pressed", "true");

  await preview(t, review, {
    kind: "push",
    target: "origin/main",
    default_branch: true,
    commits: [commit("a", "Rewrite prices")],
    dropped_commits: [commit("b", "Add invoices")],
  });
  await expect(page.getByRole("heading", { name: "Force-push 1 commit to main?" })).toBeVisible();
  await expect(card(page)).toContainText(/Drops 1 commit from main.*to the default branch.*bbbbbbb Add invoices/s);
  await expect(button(page, "Allow once")).toHaveAttribute("aria-pressed", "false");
  await page.keyboard.press("Control+Enter");
  await expect(card(page)).toContainText("Choose an answer first");
  await expectAccessible(page);

  await t.decide(review, "continue");
  await page.goto((await t.propose("git push --force origin main", { follows: review.id })).review.url);
  await expect(card(page)).toContainText("Asked again, because what this call would do has changed");
  await page.getByRole("link", { name: "the earlier card" }).click();
  await expect(card(page).getByRole("status")).toContainText("Approved by Admin, taken back");
});

test("a deletion says what is lost, and a huge or odd diff stays readable", async ({ page, t }) => {
  const { review } = await t.propose("git checkout -- .");
  const unchanged = " same\n".repeat(20);
  await preview(t, review, {
    kind: "loss",
    lost_count: 4,
    unrecoverable: ["notes.md"],
    files: [
      changed("odd.js", `@@ -1,21 +1,21 @@\n${unchanged}-a\n+<img src=x onerror=alert(1)>\u202e${"x".repeat(2_000)}\n`),
      changed("huge.js", `@@ -0,0 +1,9000 @@\n${"+a();\n".repeat(9_000)}`),
      changed("logo.png", undefined, { diff_note: "This file is binary." }),
    ],
  });
  await page.setViewportSize(PHONE);
  await page.goto(review.url);
  await expect(card(page)).toContainText(
    /Discard the changes to 4 files\?Git cannot bring back 1 file.*notes\.md.*is binary/s,
  );
  await expect(card(page).locator("[data-line=added]")).toContainText("<img src=x onerror=alert(1)>U+202E");
  await button(page, "Show 14 unchanged lines").click();
  await expect(card(page).locator("[data-line=context]")).toHaveCount(20);
  await page.getByRole("button", { name: /Show .* more characters/ }).click();
  await expect(card(page).locator("[data-line=added]")).toContainText("x".repeat(2_000));
  await expectAccessible(page);
  await page.getByRole("button", { name: "huge.js" }).click();
  await button(page, "Show 300 of 8,701 more lines").click();
  await expect(card(page).locator('[data-path="huge.js"] [data-line]')).toHaveCount(600);
});

test("a row names its repository and a business call, and a step that was sent back says so", async ({ page, t }) => {
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [], triggers: { failing_check: "send_back" } });
  await t.agent.put("/runs/run", { agent: "support", repository: "acme/shop" });
  await t.pre("fix");
  await t.ran("npm test", false);
  await t.post("fix");
  await t.pre("fix");
  await page.goto((await t.post("fix")).review.url);
  await expect(card(page)).toContainText(/Earlier answers.*Sent back by Holdpoint/s);

  await t.propose("", { run: "refunds", tool: "refund", args: { order_id: "A-3", amount: 4800 } });
  await page.goto(t.at("reviews"));
  await expect(rows(page)).toContainText(["shop · support", "refund · order A-3 · 4,800"]);
});
