import { button, card, expect, expectAccessible, PHONE, rows, test } from "./fixtures";

test("a number leads to its reviews, and a suggested rule is previewed and adopted", async ({ page, t }) => {
  await page.goto(t.at("insights"));
  await expect(page.getByText("Nothing to count in this period")).toBeVisible();
  for (let count = 0; count < 10; count++) await t.decide((await t.propose("git push origin docs")).review, "continue");
  await t.decide(await t.drift("a"), "reorient", { note: "Again" });
  await t.drift("b");

  await page.getByLabel("Period").selectOption("Last 30 days");
  await expect(page.getByRole("list", { name: "In short" })).toContainText(/Reviews 12.*Approved 91%/);
  await expectAccessible(page);
  await page
    .getByRole("row", { name: /Missed its commitment/ })
    .getByRole("link", { name: "2", exact: true })
    .click();
  await expect(rows(page)).toHaveCount(2);
  await expect(card(page)).toContainText("Do b");
  await expectAccessible(page);
  await button(page, "Clear this filter").click();
  await expect(rows(page)).toHaveCount(12);

  await page.goBack();
  await page.setViewportSize(PHONE);
  await button(page, "Preview the rule").click();
  await expect(page.getByRole("dialog")).toContainText("Of the last 10 tool calls, 10 would have gone another way.");
  await expectAccessible(page);
  await button(page, "Add the rule").click();
  await expect(page.getByText("The rule is in force.")).toBeVisible();
  await expect(button(page, "Preview the rule")).toHaveCount(0);
  expect((await t.propose("git push origin docs")).route).toBe("allow");
});
