import { button, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

const PUSH = "git push origin fix";
const bar = (page) => page.getByRole("status").filter({ hasText: "calls are not being held" });

test("an admin starts a pilot, reads its report, adopts a rule and turns holding on", async ({ page, t }) => {
  await page.goto(t.at("settings/policy"));
  await button(page, "Start a pilot").click();
  await expect(page.getByRole("dialog")).toContainText("--unattended");
  await expectAccessible(page);
  await button(page, "Start the pilot").click();
  await expect(bar(page)).toBeVisible();

  for (const command of [PUSH, PUSH, "rm -rf ~/notes", "rm -rf ~/notes"]) await t.propose(command);
  await t.drift("one");
  await page.getByRole("link", { name: "See the report" }).click();
  await expect(page.getByRole("list", { name: "In short" })).toContainText(/Would have asked\s*5/);
  await expect(page.getByRole("region", { name: "Why steps would have waited" })).toContainText(
    "Did not deliver what it said it would",
  );
  await expectAccessible(page);

  await button(page, "Preview the rule").click();
  await button(page, "Add the rule").click();
  await expect(page.getByText("would remove 2 cards")).toBeVisible();
  expect((await t.propose(PUSH)).reason).toBe("routine");

  await page.setViewportSize(PHONE);
  await expectAccessible(page);
  await button(page, "Turn holding on").click();
  await expect(bar(page)).toBeHidden();
  await expect(page.getByText("Calls are held again.")).toBeVisible();
  expect((await t.propose("rm -rf ~/notes")).route).toBe("review");

  await page.getByRole("link", { name: /^Deletes/ }).click();
  await expect(page.getByText("Pilot: would have asked").first()).toBeVisible();
});

test("an open screen says at once that a pilot has started", async ({ page, t }) => {
  await page.goto(t.at("runs"));
  await untilLive(page);
  await t.admin.put(`/projects/${t.slug}/policy`, { pilot: true });
  await expect(bar(page)).toBeVisible();
});
