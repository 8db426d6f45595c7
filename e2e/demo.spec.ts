import { ADMIN_TOKEN, httpClient } from "../tests/support/client";
import { button, card, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

const bar = (page) => page.getByRole("region", { name: "Demo" });

/** In a tab whose errors are not watched, since React reports it when a live update asks for a page that has just gone. */
async function remove(watched) {
  const [page, url] = [await watched.context().newPage(), watched.url()];
  await watched.goto("about:blank");
  await page.goto(url);
  await button(page, "Remove the demo").click();
  await button(page, "Remove").click();
  await page.waitForURL((url) => url.pathname.startsWith("/p/") && !url.pathname.startsWith("/p/demo/"));
}

test("the demo starts once, says what to do at each card, ends, and is removed", async ({ page, t }) => {
  test.setTimeout(120_000);
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await button(page, "Start the demo").dblclick();
  await expect(card(page)).toContainText("Skipped a failing test");
  await expect(bar(page)).toContainText("1 of 5");
  await expectAccessible(page);
  const admin = httpClient(t.url, ADMIN_TOKEN, "demo");
  expect((await admin.get("/runs")).items).toHaveLength(1);
  await page.getByLabel("Note to the agent").fill("Fix the code, not the test.");
  await button(page, "Send back").click();

  async function open(scene, text) {
    await expect(bar(page)).toContainText(`${scene} of 5`);
    await bar(page).getByRole("link", { name: "Open its card" }).click();
    await expect(card(page)).toContainText(text);
  }
  await open(2, "Math.round");
  await button(page, "Allow once").click();
  await page.setViewportSize(PHONE);
  await open(3, "Demo finance");
  await expectAccessible(page);
  await button(page, "Allow once").click();
  await open(4, "cp fixtures/tax_rates.csv");
  await card(page).getByRole("checkbox").check();
  await button(page, "Allow for this task").click();
  await open(5, "Correcting last month's invoices");
  await button(page, "Approve").click();

  await expect(bar(page)).toContainText("The demo has ended.");
  await bar(page).getByRole("link", { name: "See the handoff" }).click();
  await expect(page.getByText("This agent has no access to production").first()).toBeVisible();
  await expectAccessible(page);
  await remove(page);
  expect((await admin.send("GET", "/runs")).status).toBe(404);
});

test("a second person joins the demo that is playing, and can remove it halfway", async ({ page, t }) => {
  for (const _ of [1, 2]) {
    await page.goto(t.at("reviews"));
    await untilLive(page);
    await button(page, "Start the demo").click();
    await expect(card(page)).toContainText("Skipped a failing test");
  }
  expect((await httpClient(t.url, ADMIN_TOKEN, "demo").get("/runs")).items).toHaveLength(1);
  await remove(page);
});
