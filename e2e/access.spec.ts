import { setTimeout } from "node:timers/promises";
import { httpClient } from "../tests/support/client";
import { button, expect, expectAccessible, test, untilLive } from "./fixtures";

test("signed out, no page shows anything", async ({ request, t }) => {
  const review = await t.drift("secret-step");
  for (const url of [t.url, review.url, ...["reviews", "runs", "runs/run", "settings"].map(t.at)]) {
    const response = await request.get(url);
    expect(new URL(response.url()).pathname).toBe("/sign-in");
    expect(await (await request.get(url, { maxRedirects: 0 })).text()).not.toContain("secret-step");
  }
});

test("a sign-in link is not spent by opening it, works once, and signing out ends its session", async ({
  browser,
  t,
}) => {
  const { url } = await t.admin.post("/login-links");
  await fetch(url);
  const page = await (await browser.newContext()).newPage();
  await page.goto(url);
  await expectAccessible(page);
  await button(page, "Sign in").click();
  await untilLive(page);
  const { name, value } = (await page.context().cookies()).find(({ httpOnly }) => httpOnly);
  const withCookie = (method, path) =>
    fetch(`${t.url}/api/v1${path}`, { method, headers: { cookie: `${name}=${value}` } });
  expect([(await withCookie("GET", "/runs")).status, (await withCookie("POST", "/login-links")).status]).toEqual([
    200, 401,
  ]);

  await page.getByRole("button", { name: /^Project/ }).click();
  // A slow sign-in page gives the screen's last requests time to be refused.
  await page.route("**/sign-in", (route) => setTimeout(1_000).then(() => route.continue()));
  await page.getByRole("menuitem", { name: /Sign out/ }).click();
  await expect(page).toHaveURL(`${t.url}/sign-in`);
  expect((await withCookie("GET", "/runs")).status).toBe(401);
  await page.goto(url);
  await expect(page.getByRole("heading")).toHaveText("That link no longer works");
  await page.close();
});

test("what is missing and what is another project's look the same", async ({ page, t }) => {
  const review = await t.drift("a");
  for (const url of [
    `${t.url}/reviews/rev_none`,
    `${t.url}/p/default/reviews?review=${review.id}`,
    `${t.url}/p/none/runs`,
    t.at("runs/none"),
  ]) {
    expect((await page.goto(url)).status()).toBe(404);
    await expect(page.getByRole("heading")).toHaveText("Nothing here");
  }
});

test("a key is created, shown once and revoked in Settings", async ({ page, t }) => {
  await page.goto(t.at("settings"));
  await page.getByLabel("Name of the new key").fill("nightly");
  await button(page, "Create key").click();
  const agent = httpClient(t.url, /hp_key_\w+/.exec(await page.getByRole("dialog").locator("pre").textContent())[0]);
  await button(page, "Done").click();
  expect((await agent.send("GET", "/runs")).status).toBe(200);
  await expectAccessible(page);
  await button(page, "Revoke nightly").click();
  await button(page, "Revoke").click();
  await expect(page.getByText("nightly")).toHaveCount(0);
  expect((await agent.send("GET", "/runs")).status).toBe(401);
});
