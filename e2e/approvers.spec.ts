import { button, card, expect, expectAccessible, PHONE, rows, signIn, test, untilLive } from "./fixtures";

const RULE = {
  effect: "ask",
  tool: "refund",
  when: [{ arg: "amount", op: "gt", value: 1000 }],
  approvers: ["finance"],
};

test("an admin makes the team that a rule names, and their edit to 9,000 then waits for it", async ({
  browser,
  page,
  t,
}) => {
  const refund = (amount) => t.propose("", { tool: "refund", args: { order: "A-3", amount }, editable: true });
  const invitation = await t.invite("CFO", "supervisor", { email: "cfo@example.com" });
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [RULE] });
  const large = await refund(4800);
  await page.goto(large.review.url);
  await expect(card(page)).toContainText(
    "Waits for finance. You can refuse, but not approve.There is no team finance.",
  );
  await expect(rows(page)).toContainText("Waits for finance");
  await expect(button(page, "Allow once")).toHaveCount(0);
  await button(page, "Try another way").click();
  await expect(card(page)).not.toContainText("There is no team");

  await page.goto(t.at("settings/teams"));
  await button(page, "Create finance").click();
  await page.getByRole("checkbox", { name: /CFO/ }).check();
  await expectAccessible(page);
  await button(page, "Add team").click();
  await expect(page.getByRole("region", { name: "Teams" }).getByRole("listitem")).toContainText(
    "financeCFONamed in 1 rule",
  );
  await expectAccessible(page);

  await page.getByRole("link", { name: "Notifications" }).click();
  await button(page, "Add a channel").click();
  await page.getByLabel("Name", { exact: true }).fill("Finance chat");
  await page.getByLabel("Incoming webhook").fill("http://127.0.0.1:1/slack");
  await page.getByLabel("Belongs to").selectOption("finance");
  await button(page, "Add channel").click();
  await expect(page.getByRole("region", { name: "Channels" })).toContainText("For the team finance");

  const cfo = await (await browser.newContext({ viewport: PHONE })).newPage();
  for (const each of [page, cfo]) await recordNotices(each, t.slug);
  await signIn(cfo, { post: async () => invitation });
  const { review } = await refund(900);
  for (const each of [page, cfo]) {
    await Promise.all([each.waitForResponse(/limit=500/), each.goto(review.url)]);
    await untilLive(each);
  }
  await card(page).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Arguments, as JSON").fill('{"order": "A-3", "amount": 9000}');
  await button(page, "Allow edited").click();
  await expect(card(page)).toContainText(/Edited to.*9000.*With this edit, it waits for finance \(CFO\)/s);
  await expectAccessible(page);

  await refund(7000);
  await expect.poll(() => cfo.evaluate(() => window.shown)).toEqual([expect.stringContaining("7,000")]);
  await expect(card(cfo)).toContainText("You may approve.");
  await expect(card(cfo).getByRole("heading", { name: "Allow this edited refund call?" })).toBeVisible();
  await expect(card(cfo).getByText("9000").first()).toBeInViewport();
  await expect(card(cfo).getByRole("checkbox")).toHaveCount(0);
  await expect(rows(page).filter({ hasText: "900" })).toContainText("Edited · Waits for finance");
  await expect(button(page, "Send")).toHaveCount(0);
  await expectAccessible(cfo);
  await button(cfo, "Allow edited").click();
  await expect(card(page).getByRole("status")).toContainText("Admin and CFO");
  expect(await t.agent.get(`/reviews/${review.id}`)).toMatchObject({
    outcome: "proceed",
    decision: { edits: { amount: 9000 } },
  });
  expect(await page.evaluate(() => window.shown)).toEqual([]);
});

/** Headless Chromium shows no notifications, so the page's calls are recorded. */
function recordNotices(page, slug) {
  return page.addInitScript((project) => {
    localStorage.setItem(`holdpoint.notices.${project}`, JSON.stringify({ kinds: [], least_risk: "low" }));
    window.shown = [];
    window.Notification = class {
      constructor(title) {
        window.shown.push(title);
      }
    };
  }, slug);
}
