import { button, expect, expectAccessible, PHONE, test } from "./fixtures";

test("an admin sets budgets, and a person extends one that a run is past", async ({ page, t }) => {
  await page.goto(t.at("settings/policy"));
  await page.getByLabel("Dollars").fill("2.5");
  await page.getByLabel("Tokens").fill("1000");
  await page.getByLabel("Minutes", { exact: true }).fill("30");
  await button(page, "Review and save").click();
  await expect(page.getByRole("dialog")).toContainText("The money budget of a run changes from none to $2.50.");
  await page.getByRole("dialog").getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByRole("dialog")).toBeHidden();

  await t.pre("a");
  await t.agent.put("/runs/run/steps/a/sightings", { usage: [{ model: "unheard-of", input_tokens: 1_200 }] });
  const { review } = await t.propose("ls");
  await page.goto(t.at("runs/run"));
  const budgets = page.getByRole("list", { name: "Budgets" });
  await expect(budgets).toContainText(/\$2\.50.*Not enforced.*1,200 of 1,000 tokens.*Past its budget.*of 30 minutes/);
  await expectAccessible(page);

  await page.goto(review.url);
  const amount = page.getByLabel("Tokens to add");
  await expect(amount).toHaveValue("1000");
  await amount.fill("0");
  await button(page, "Extend and allow").click();
  await expect(page.getByText("Give an amount above 0")).toBeVisible();
  await expect(amount).toBeFocused();
  await amount.fill("300");
  await expect(page.getByText("Asks again past 1,500 tokens.")).toBeVisible();
  await page.setViewportSize(PHONE);
  await expectAccessible(page);
  await button(page, "Extend and allow").click();
  await expect.poll(async () => (await t.agent.get(`/reviews/${review.id}`)).outcome).toBe("proceed");

  await page.goto(t.at("runs/run"));
  await expect(budgets).toContainText(/1,200 of 1,500 tokens.*Extended from 1,000 tokens/);
  await page.goto(t.at("audit"));
  await expect(page.getByRole("main")).toContainText("Extended the token budget to 1,500 tokens");
});
