import { button, expect, expectAccessible, PHONE, test } from "./fixtures";

test("the search finds a step by its file, and says when it waits, finds nothing or fails", async ({ page, t }) => {
  await t.pre("first");
  await t.pre("second", { instruction: "Fix the rounding", interpretation: "I will change src/tax.js" });
  for (let count = 0; count < 22; count++) await t.propose(`cat invoices/${count}.txt`);
  await page.setViewportSize(PHONE);
  await page.goto(t.at("runs"));
  await button(page, "Search").click();
  const dialog = page.getByRole("dialog");
  const [field, options] = [dialog.getByRole("combobox"), dialog.getByRole("option")];

  let fail = () => {};
  const failed = new Promise((resolve) => (fail = resolve));
  await page.route("**/api/v1/search?*", (route) => failed.then(() => route.abort()), { times: 1 });
  await field.fill("zeppelin");
  await expect(dialog).toContainText("Searching…");
  fail();
  await expect(dialog.getByRole("alert")).toContainText("The server did not answer.");
  await button(page, "Retry").click();
  await expect(dialog).toContainText("No run, step, call or review matches.");
  await expectAccessible(page);

  await field.fill("invoices");
  await expect(options).toHaveCount(21);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await expect(options).toHaveCount(22);

  await field.fill("tax.js");
  await expect(options).toHaveText([/Fix the rounding.*I will change src\/tax\.js.*Step/]);
  await expect(options).toHaveAttribute("aria-selected", "true");
  await expect(field).toHaveAttribute("aria-activedescendant", await options.getAttribute("id"));
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(t.at("runs/run?at=2"));
});
