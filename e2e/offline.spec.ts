import { button, expect, expectAccessible, PHONE, test } from "./fixtures";

test("an admin lets routine calls pass offline, every screen says so, and a run marks them", async ({ page, t }) => {
  const bar = page.getByRole("status").filter({ hasText: "While Holdpoint is away" });
  const choice = page.getByRole("checkbox", { name: /^Pass routine calls/ });
  async function save() {
    await button(page, "Review and save").click();
    await expect(page.getByRole("dialog")).toContainText("While Holdpoint is away");
    await button(page, "Save").click();
  }
  await page.goto(t.at("settings/policy"));
  await choice.check();
  await save();
  await expect(bar).toBeVisible();

  for (const [call_id, command] of Object.entries({ a: "ls", b: "git push origin fix" }))
    await t.agent.post("/runs/run/offline-reports", {
      call: { call_id, tool: "Bash", args: { command }, seconds_ago: 90 },
      result: { call_id, success: true },
    });
  await page.goto(t.at("runs/run"));
  await expect(page.getByText("Passed while Holdpoint was away")).toBeVisible();
  await page.getByText("Passed while away: would have asked").click();
  await expect(page.getByText("Passed at")).toBeVisible();
  await page.setViewportSize(PHONE);
  await expectAccessible(page);

  await page.goto(t.at("settings/policy"));
  await choice.uncheck();
  await save();
  await expect(bar).toBeHidden();
});
