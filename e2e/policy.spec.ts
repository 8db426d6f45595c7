import { button, expect, expectAccessible, PHONE, test } from "./fixtures";

const rule = (page, number) => page.getByRole("listitem", { name: `Rule ${number}` });

/** Two clicks on one spot, the second after the first has taken effect, and so on whatever has moved there. */
async function clickTwice(page, target, tookEffect) {
  await expect(target).toBeEnabled();
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 1_000));
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(async () => {
    await page.clock.runFor(10);
    expect(await tookEffect()).toBe(true);
  }).toPass({ intervals: [200] });
  await page.mouse.click(x + width / 2, y + height / 2);
  await page.clock.resume();
}

test("the editor marks stored rules, refuses a new one that can never match, and names every change", async ({
  page,
  t,
}) => {
  await t.admin.put(`/projects/${t.slug}/policy`, {
    two_person: "always",
    rules: [
      { effect: "ask", path: "migrations/**" },
      { effect: "allow", command: "git push origin agent/*" },
      { effect: "deny", command: "git add . && git push" },
    ],
  });
  await page.clock.install();
  await page.goto(t.at("settings/policy"));
  await rule(page, 2)
    .getByRole("button", { name: /Allow the command/ })
    .click();
  await expect(rule(page, 2)).toContainText("never stands for a force");
  await expect(rule(page, 3)).toContainText("This rule can never match");

  await clickTwice(page, button(page, "Remove rule 1"), async () => (await rule(page, 3).count()) === 0);
  await expect(rule(page, 2)).toContainText("This rule can never match");

  await page.getByLabel("Two approvals").selectOption("never");
  await page.getByLabel("The person for whom a run acts").check();
  await page.locator("#deadline-tool").fill("5");
  await button(page, "Add a rule").click();
  await rule(page, 3).getByLabel("Path").fill("../secrets");
  await button(page, "Review and save").click();
  await expect(rule(page, 3).getByRole("alert")).toContainText("This rule can never match");
  await expectAccessible(page);

  await rule(page, 3).getByLabel("Path").fill("secrets/**");
  await button(page, "Review and save").click();
  await expect(page.getByRole("list", { name: "Changes" }).getByRole("listitem")).toHaveText([
    /Two-person approval is turned off/,
    /can no longer approve/,
    /Removes a rule: Ask a person before any call on the path migrations/,
    /Adds a rule: Ask a person before any call on the path secrets/,
    /deadline .* to 5 minutes/,
  ]);
  await button(page, "Save").click();
  await expect(page.getByText("Unsaved changes")).toHaveCount(0);
});

test("a grant shows the rule that beats it and the rule made of it, and a double click revokes only one", async ({
  page,
  t,
}) => {
  for (const branch of ["a", "b", "c"])
    await t.decide((await t.propose(`git push origin ${branch}`)).review, "continue_task");
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "ask", command: "git push origin a" }] });
  await page.clock.install();
  await page.goto(t.at("grants"));
  const grants = page.getByRole("listitem").filter({ hasText: "granted by" });
  await clickTwice(page, button(grants.first(), "Revoke"), async () => (await grants.count()) === 2);

  await expect(grants.last()).toContainText("An ask rule wins");
  await button(grants.last(), "Make a rule").click();
  await expect(page.getByRole("dialog")).toContainText("will still go to a person");
  await button(page, "Add the rule").click();
  await expect(rule(page, 2)).toContainText("Push to a on origin");
  await page.goBack();
  await expect(grants.last()).toContainText("Made a standing rule");
  await expect(button(grants.last(), "Make a rule")).toHaveCount(0);
  await expectAccessible(page);
  expect((await t.admin.get("/grants")).items).toHaveLength(2);
});

test("an upgraded project is offered the new defaults, and an admin chooses what a trigger does", async ({
  page,
  t,
}) => {
  const policy = `/projects/${t.slug}/policy`;
  await t.admin.put(policy, {
    rules: [],
    diffs: false,
    triggers: { contradicted_claim: "mark", weakened_check: "mark" },
  });
  await page.setViewportSize(PHONE);
  await page.goto(t.at("settings/policy"));
  await expect(page.getByLabel("raises a concern").locator("option")).toHaveText(["Ask a person", "Only mark it"]);
  await expectAccessible(page);
  await button(page, "Use the new defaults").click();
  await page.getByLabel("a check was left failing").selectOption("Send it back");
  await button(page, "Review and save").click();
  await expect(page.getByRole("list", { name: "Changes" }).getByRole("listitem")).toHaveText([
    /from “Ask a person” to “Send it back”/,
    /to be false” changes from “Only mark it” to “Ask a person”/,
    /Weakened a check .* to “Ask a person”/,
    /Diffs are turned on/,
  ]);
  await button(page, "Save").click();
  await expect(page.getByText("Unsaved changes")).toHaveCount(0);
  await expect(button(page, "Use the new defaults")).toHaveCount(0);
  const { triggers, diffs } = await t.admin.get(policy);
  expect([triggers, diffs]).toEqual([{ failing_check: "send_back" }, undefined]);
});
