import { button, card, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

const REFUND = { order: "A-3", amount: 120, currency: "EUR", payee: "ann@example.com" };
const refund = (t, args = {}) => t.propose("", { tool: "refund", args: { ...REFUND, ...args }, editable: true });

async function open(page, { review }) {
  await page.goto(review.url);
  await untilLive(page);
  await expect(button(page, "Allow once")).toBeEnabled();
}

test("a grant is widened and limited by keyboard, and the card of a call that it misses says why", async ({
  page,
  t,
}) => {
  await open(page, await refund(t));
  await expect(page.getByRole("checkbox", { name: /amount is at most 120.*payee is ann@example.com/ })).toBeVisible();
  await page.keyboard.press("<");
  await page.keyboard.type("5oo");
  await expect(page.getByLabel("amount, at most")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("amount, at most").fill("500");
  await page.getByRole("combobox", { name: "payee" }).selectOption("is in the domain example.com");
  await page.getByLabel("Uses, at most").fill("2");
  await expectAccessible(page);
  for (const key of ["Escape", "1", "Control+Enter"]) await page.keyboard.press(key);
  await expect.poll(async () => (await t.admin.get("/grants")).items).toHaveLength(1);
  expect((await refund(t, { amount: 500, payee: "bo@example.com" })).route).toBe("allow");

  await open(page, await refund(t, { amount: 501 }));
  await expect(card(page)).toContainText("It does not cover this call: amount 501 is over 500.");
  await page.goto(t.at("grants"));
  await expect(page.getByRole("listitem").filter({ hasText: "granted by" })).toContainText(
    /amount is at most 500.*in the domain example.com.*1 of 2 uses left/,
  );
});

test("on a phone, a grant follows an edit", async ({ page, t }) => {
  await page.setViewportSize(PHONE);
  const held = await refund(t);
  await open(page, held);
  await button(page, "Edit").click();
  await page.getByLabel("Arguments, as JSON").fill(JSON.stringify({ ...REFUND, amount: 60 }));
  await page.getByRole("checkbox", { name: /amount is at most 60/ }).check();
  await expectAccessible(page);
  await button(page, "Allow edited, and grant").click();
  await expect.poll(async () => (await t.admin.get("/grants")).items).toHaveLength(1);
  await page.goto(held.review.url);
  await expect(card(page)).toContainText(/Granted.*amount is at most 60/s);
});
