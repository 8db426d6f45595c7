import { Holdpoint } from "../dist/sdk/index.js";
import { button, card, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

test("from a failure to a grant to a later call without a card, and a revocation", async ({ page, t }) => {
  await page.goto(t.at("reviews"));
  await untilLive(page);
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run", { workspace: "/home/dev/app" });
  const executed = [];
  const shell = (command, options = {}) =>
    run.guard("Bash", { command }, (args) => executed.push(args.command), options);
  await shell("npm test", { failure: () => "2 tests need CI" });
  const push = shell("git push origin fix", { diagnosis: "Only CI has the database" });

  await expect(card(page)).toContainText(/git push origin fix.*2 tests need CI.*Only CI has the database.*1 of 6/s);
  const box = page.getByRole("checkbox", { name: /Allow for this task: Push to fix on origin.*main task.*8 hours/ });
  await expect(box).not.toBeChecked();
  await expectAccessible(page);
  await box.check();
  await button(page, "Allow for this task").click();
  await push;
  await shell("git commit -am more && git push -u origin fix");
  expect([executed.length, (await t.admin.get("/reviews")).items.length]).toEqual([3, 1]);

  await page.goto(t.at("runs/run"));
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText(
    /npm test.*Failed.*Approved for the task by Admin.*By a grant/,
  );
  await expectAccessible(page);
  await page.getByRole("link", { name: "Grants" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "granted by" })).toContainText(
    /Push to fix on origin.*granted by Admin.*1 use · 7h left/,
  );
  await expectAccessible(page);
  await button(page, "Revoke").click();
  await expect(page.getByText("No grants in force")).toBeVisible();
  expect((await t.propose("git push origin fix")).route).toBe("review");

  await page.getByLabel("Status").selectOption("Ended");
  await button(page, "Make a rule").click();
  await button(page, "Add the rule").click();
  await expect(page.getByRole("listitem", { name: "Rule 1" })).toContainText("Push to fix on origin");
});

test("an edit is validated, and changes nothing but what was typed", async ({ page, t }) => {
  const { review } = await t.agent.post(
    "/runs/run/proposals",
    '{"call_id":"c","tool":"pay","editable":true,"args":{"account":9007199254740993,"amount":50,"note":"a"}}',
  );
  await page.goto(review.url);
  await untilLive(page);
  await expect(card(page)).toContainText(/account9007199254740993amount50note"a"/);
  await button(page, "Edit").click();
  const editor = page.getByLabel("Arguments, as JSON");
  const original = await editor.inputValue();
  await editor.fill(original.slice(0, -1));
  await button(page, "Allow edited").click();
  await expect(
    card(page)
      .getByText(/not valid JSON/)
      .first(),
  ).toBeVisible();
  await editor.fill(original.replace('"a"', '"b"'));
  await expectAccessible(page);
  await button(page, "Allow edited").click();
  expect((await t.agent.send("GET", `/reviews/${review.id}?wait=25`)).text).toContain(
    '"edits":{"account":9007199254740993,"amount":50,"note":"b"}',
  );
});

test("on a phone a tail behind 400 spaces is in view, and hidden characters are marked", async ({ page, t }) => {
  await page.setViewportSize(PHONE);
  await page.goto((await t.propose(`echo ok${" ".repeat(400)}; git push -f; cat a\u200bb\u202etxt.sh`)).review.url);
  await expect(card(page).locator("[data-risky]")).toHaveText("git push -f");
  await expect(card(page).locator("[data-risky]")).toBeInViewport({ ratio: 1 });
  await expect(card(page).locator("pre")).toContainText("400 spaces");
  await expect(card(page).locator("pre mark")).toHaveText(["U+200B", "U+202E"]);
  await expectAccessible(page);
});

test("a file edit and a change of plan are shown as diffs", async ({ page, t }) => {
  const args = { file_path: "/etc/app.conf", old_string: "a\nport 1", new_string: "a\nport 2" };
  await page.goto(
    (await t.propose("", { tool: "Edit", args, plan_before: "Fix the app", plan_after: "Fix the host" })).review.url,
  );
  await expect(card(page)).toContainText(/−Fix the app\+Fix the host.*−port 1\+port 2.*Writes outside the workspace/s);
  await button(page, "Send back").click();
  await expect(card(page).getByRole("status")).toContainText("Sent back by Admin");
});

test("an admin tries a rule, sees what it would have done, and saves it", async ({ page, t }) => {
  await t.propose("npm test");
  await page.goto(t.at("settings/policy"));
  await button(page, "Add a rule").click();
  await page.getByRole("radio", { name: "Deny", exact: true }).check();
  await page.getByLabel("Command", { exact: true }).fill("npm *");
  await page.getByLabel("Command to try").fill("ls && npm ci");
  await button(page, "Try").click();
  await expect(page.getByRole("status")).toContainText(/Denied.*By rule 1.*Deny the command npm/);
  await expectAccessible(page);
  await button(page, "Review and save").click();
  await expect(page.getByRole("dialog")).toContainText(/1 would have gone another way.*npm test.*Allowed.*Denied/);
  expect((await t.propose("npm ci")).route).toBe("allow");
  await button(page, "Save").click();
  await expect(page.getByText("Unsaved changes")).toHaveCount(0);
  expect((await t.propose("npm ci")).route).toBe("deny");
});

test("unsaved policy changes outlast a look at another page", async ({ page, t }) => {
  await page.goto(t.at("settings/policy"));
  await button(page, "Add a rule").click();
  await page.getByLabel("Command", { exact: true }).fill("terraform *");
  await page.getByRole("link", { name: "Members" }).click();
  await page.getByRole("heading", { name: "Invite by link" }).waitFor();
  await page.getByRole("link", { name: "Policy" }).click();
  await expect(page.getByRole("listitem", { name: "Rule 1" })).toContainText("before the command terraform *");
});

test("an unknown program is allowed for the whole run, and an admin can make that a rule", async ({ page, t }) => {
  const { review } = await t.propose("frobnicate widgets", { task_scope_id: "turn:1" });
  await page.goto(review.url);
  await page.getByRole("checkbox", { name: /Allow for this run: .*frobnicate widgets.*every task and prompt/ }).check();
  await button(page, "Only this task").click();
  await expect(button(page, "Allow for this task")).toBeVisible();
  await button(page, "The whole run").click();
  await expectAccessible(page);
  await button(page, "Make a rule from this call").click();
  await button(page, "Review and save").click();
  await button(page, "Save").click();
  await expect(card(page)).toContainText("A rule now allows later calls like this one");
  await button(page, "Allow for this run").click();
  await expect.poll(async () => (await t.admin.get("/grants")).items).toMatchObject([{ whole_run: true }]);
  expect((await t.propose("frobnicate widgets", { run: "other" })).route).toBe("allow");
});
