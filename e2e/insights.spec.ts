import { readQueueFilter } from "../lib/client/queue-filter";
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
    .getByRole("row", { name: /Did not deliver what it said it would/ })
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
  await expect(page.getByRole("dialog")).toContainText("of the last 10 tool calls, 10 would have gone another way.");
  await expectAccessible(page);
  await button(page, "Add the rule").click();
  await expect(page.getByText("The rule is in force.")).toBeVisible();
  await expect(button(page, "Preview the rule")).toHaveCount(0);
  expect((await t.propose("git push origin docs")).route).toBe("allow");
});

test("every linked number opens exactly as many reviews as it says", async ({ page, t }) => {
  await t.agent.put("/runs/other", { agent: "other agent & co" });
  const lapsing = await t.propose("git push origin late", { timeout_seconds: 1 });
  for (let count = 0; count < 10; count++) await t.decide((await t.propose("git push origin docs")).review, "continue");
  await t.decide((await t.propose("git push origin a && git push origin b")).review, "continue_task");
  for (let count = 0; count < 3; count++) await t.propose("git push origin a");
  await t.decide(await t.drift("refused", { run: "other" }), "reorient", { note: "Again" });
  await t.drift("waits");
  await t.agent.get(`/reviews/${lapsing.review.id}?wait=10`);
  await t.decide(await t.agent.post(`/reviews/${lapsing.review.id}/renew`), "continue");

  await page.goto(t.at("insights"));
  const links = page.getByRole("main").locator("a[href*='/reviews?']");
  await expect(links.filter({ hasText: "1 still waiting" })).toBeVisible();
  const figures = await links.evaluateAll((all) =>
    all.map(({ href, title, textContent }) => ({ href, title, text: textContent })),
  );
  expect(figures.length).toBeGreaterThan(25);
  for (const { href, title, text } of figures) {
    const filter = Object.entries(readQueueFilter((name) => new URL(href).searchParams.get(name)));
    const { items } = await t.admin.get(`/queue?${new URLSearchParams(filter.filter(([, value]) => value))}`);
    expect(title, href).toMatch(new RegExp(`\\b${items.length} review`));
    // A share or a time is no count, and a bar has no text.
    for (const number of text.match(/\b\d+\b(?!%)/g) ?? []) expect(Number(number), href).toBe(items.length);
  }
  await page.getByRole("link", { name: "of 13 decisions" }).click();
  await expect(rows(page)).toHaveCount(13);
});

test("spend never shows an unknown price as nothing, and leads to the costly run", async ({ page, t }) => {
  const models = { priced: "claude-sonnet-4-5", unpriced: "our-own-model" };
  for (const [run, model] of Object.entries(models)) {
    await t.pre("a", {}, run);
    await t.agent.put(`/runs/${run}/steps/a/sightings`, { usage: [{ model, input_tokens: 1_000_000 }] });
  }
  await page.setViewportSize(PHONE);
  await page.goto(t.at("insights"));
  const spend = page.getByRole("region", { name: "Spend" });
  await expect(spend).toContainText("$3.00 + unknown for 2M tokens in");
  await expect(spend.getByRole("row", { name: /^unpriced/ })).toContainText("Unknown");
  await expectAccessible(page);
  await spend.getByRole("link", { name: "priced", exact: true }).click();
  await expect(page).toHaveURL(t.at("runs/priced"));
});
