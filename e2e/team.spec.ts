import { button, card, expect, expectAccessible, test, untilLive } from "./fixtures";

async function acceptInvitation(browser, url) {
  const page = await (await browser.newContext()).newPage();
  await page.goto(url);
  await button(page, "Sign in").click();
  await untilLive(page);
  return page;
}

test("an invited viewer sees the evidence, is made a supervisor, and is shown out when removed", async ({
  browser,
  page,
  t,
}) => {
  await t.drift("a");
  await page.goto(t.at("settings/members"));
  await untilLive(page);
  await page.getByLabel("Name", { exact: true }).fill("Guest");
  await page.getByLabel("Role of the invited").selectOption("Viewer");
  await button(page, "Invite").click();
  const guest = await acceptInvitation(browser, await page.getByRole("dialog").locator("pre").textContent());
  await expect(card(guest)).toContainText(/Did a.*can be decided by Admin/s);
  await page.keyboard.press("Escape");
  await expectAccessible(page);

  // Another test's guest can be listed further down, among the people without a role here.
  await page.getByRole("region", { name: "Members" }).getByLabel("Role of Guest").selectOption("Supervisor");
  await expect(button(guest, "Continue")).toBeVisible();
  await button(page, "Remove Guest").click();
  await button(page, "Remove").click();
  await expect(guest.getByRole("heading", { name: "You have no role yet" })).toBeVisible();

  await page.getByRole("link", { name: "Audit" }).click();
  await expect(page.getByRole("list", { name: "Events" })).toContainText(
    /Removed Guest.*Gave Guest the role supervisor.*Signed in by link/s,
  );
  await expectAccessible(page);
});

test("one person in two browsers is one of two approvals, and a second person completes it", async ({
  browser,
  page,
  t,
}) => {
  await t.admin.put(`/projects/${t.slug}/policy`, { two_person: "always" });
  const review = await t.drift("a");
  const again = await acceptInvitation(browser, (await t.admin.post("/login-links")).url);
  for (const each of [page, again]) {
    await each.goto(review.url);
    await button(each, "Continue").click();
    await expect(card(each)).toContainText("1 of 2 approvals. Approved by you.");
  }
  const second = await acceptInvitation(browser, (await t.invite("Second", "supervisor")).url);
  await expect(card(second)).toContainText("1 of 2 approvals. Approved by Admin.");
  await button(second, "Continue").click();
  await expect(card(page).getByRole("status")).toContainText("Approved by Admin and Second");
});

test("the brake is pulled and released, a payload erased, and a project made", async ({ page, t }) => {
  await page.goto(t.at("runs"));
  await untilLive(page);
  await button(page, "Brake").click();
  await button(page, "Pause test-agent").click();
  await expect(button(page, "Resume test-agent")).toBeVisible();
  const { review } = await t.propose("touch leaked-secret");
  await page.goto(t.at("runs/run"));
  await untilLive(page);
  await page.getByRole("status").getByRole("button", { name: "Resume" }).click();
  await button(page, "Resume test-agent").click();
  await button(page, "Resume only").click();
  await expect(button(page, "Pause test-agent")).toBeVisible();
  await page.keyboard.press("Escape");
  await button(page, "Erase this call").click();
  await button(page, "Erase for good").click();
  await expect(page.getByRole("main")).not.toContainText(/leaked-secret|brake is on/);
  await page.goto(review.url);
  await expect(card(page)).toContainText("An admin erased this request");

  await untilLive(page);
  await page.getByRole("button", { name: /^Project/ }).click();
  await page.getByRole("menuitem", { name: "New project" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Second");
  await page.getByLabel("Slug").fill(`${t.slug}-2`);
  await button(page, "Create project").click();
  await expect(page.getByText("No agent has connected yet")).toBeVisible();
});

test("a channel is added, tested and edited, its failure shows with Retry, and the tab notifies", async ({
  page,
  t,
}) => {
  // Headless Chromium shows no notifications, so the page's calls are recorded.
  await page.addInitScript(() => {
    window.shown = [];
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title) {
        window.shown.push(title);
      }
    };
  });
  await page.goto(t.at("settings/notifications"));
  await button(page, "Add a channel").click();
  await page.getByLabel("Name", { exact: true }).fill("On call");
  await page.getByLabel("Incoming webhook").fill("http://127.0.0.1:1/slack");
  await expectAccessible(page);
  await button(page, "Add channel").click();
  await button(page, "Send a test").click();
  await expect(page.getByRole("region", { name: "Channels" })).toContainText("private or local address");
  await button(page, "Edit On call").click();
  await page.getByLabel("Incoming webhook").fill("ftp://127.0.0.1:1");
  await button(page, "Save").click();
  await expect(page.getByLabel("Incoming webhook")).toHaveAccessibleDescription(/http or https address/);
  await page.getByLabel("Incoming webhook").fill("");
  await page.getByLabel("Name", { exact: true }).fill("Day shift");
  await button(page, "Save").click();
  await expect(page.getByRole("region", { name: "Channels" })).toContainText(/Day shift.*127.0.0.1:1.*Test failed/s);
  await Promise.all([page.waitForResponse(/\/queue\?/), page.getByLabel("Notify me of new reviews").click()]);

  await t.drift("a");
  await expect.poll(() => page.evaluate(() => window.shown)).toEqual(["Do a"]);
  await button(page, "Retry").click();
  await expect(page.getByRole("region", { name: "Failed deliveries" })).toContainText("2 tries");
  await expectAccessible(page);
});

test("pages forbid framing and foreign scripts, and a cookie is no good from another origin", async ({ page, t }) => {
  const policy = (await page.goto(t.at("reviews"))).headers()["content-security-policy"];
  expect(policy).toMatch(/script-src 'self' 'nonce-.*frame-ancestors 'none'/);
  const headers = { Origin: "http://127.0.0.1:1" };
  expect((await page.request.post(t.at("reviews"), { headers })).status()).toBe(403);
  expect((await page.request.get(`${t.url}/api/v1/runs`, { headers })).status()).toBe(401);
});
