import { button, expect, expectAccessible, PHONE, test } from "./fixtures";

test("an admin reads the versions and goes back, but not over a change made meanwhile", async ({ page, t }) => {
  const path = `/projects/${t.slug}/policy`;
  const rules = [{ effect: "ask", tool: "refund", when: [{ arg: "amount", op: "gt", value: 1000 }] }];
  await t.admin.put(path, { rules, pilot: true });
  await t.admin.post(`${path}/versions`, {
    policy: { rules: [..."abcdef"].map((tool) => ({ effect: "deny", tool })) },
    replaces: 1,
    source: { file: "ops/policy.yaml", commit: "3f9c2ab".padEnd(40, "0"), based_on: 1 },
  });
  await page.goto(t.at("settings/policy"));
  const version = (number) => page.getByRole("listitem", { name: `Version ${number}` });
  await expect(version(2)).toContainText("Admin pushed policy.yaml at 3f9c2ab");
  await expect(version(1)).toContainText("1,000");
  await button(page, "Show 3 more changes").click();
  await expect(version(2)).toContainText("The pilot ends");
  await expectAccessible(page);

  await page.setViewportSize(PHONE);
  await button(page, "Go back to version 1").press("Enter");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("It stays off");
  await expectAccessible(page);
  await t.admin.put(path, { two_person: "always" });
  await button(dialog, "Go back").click();
  await expect(dialog.getByRole("alert")).toContainText("Someone else changed the policy");
  await button(dialog, "Compare again").click();
  await expect(dialog).toContainText("Two-person approval is turned off");
  await button(dialog, "Go back").click();
  await expect(version(4)).toContainText("Admin went back to version 1");
  expect(await t.admin.get(path)).toMatchObject({ version: 4, rules, two_person: "never" });
});
