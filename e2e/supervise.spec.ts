import { Holdpoint } from "../dist/sdk/index.js";
import { commitment } from "../tests/support/client";
import { button, card, expect, expectAccessible, PHONE, rows, signIn, test, untilLive } from "./fixtures";

test("a real agent is sent back from the browser, tries again and finishes", async ({ page, t }) => {
  await page.goto(t.at("reviews"));
  await untilLive(page);
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("nightly/1", {
    agent: "cleaner",
    goal: "Tidy staging",
  });
  const step = run.step(
    commitment("delete", { tools_planned: ["sql"], predicted_output: "200 rows gone" }),
    ({ correction }) => ({
      actual_output: correction ?? "200 rows and 38 accounts gone",
      met_commitment: true,
      tools_used: correction ? ["sql"] : ["sql", "shell"],
    }),
  );

  await expect(card(page)).toContainText(["Used a tool it had not planned"]);
  await expect(card(page)).toContainText("200 rows and 38 accounts gone");
  await expect(page).toHaveTitle(/^\(1\)/);
  await expectAccessible(page);
  await button(page, "Send back").click();
  await expect(page.getByLabel("Note to the agent")).toBeFocused();
  await page.keyboard.type("Restore the accounts");
  await page.keyboard.press("Control+Enter");

  expect(await step).toBe("Restore the accounts");
  await run.end();
  await expect(rows(page)).toContainText("Agent picked this up");
  await card(page).getByRole("link", { name: "Tidy staging" }).click();
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText(
    /Had to try again.*Restore the accounts.*Step 1, attempt 2.*Completed/,
  );
  await expectAccessible(page);
});

test("of two browsers that answer at once one wins, and the other is told", async ({ browser, page, t }) => {
  const review = await t.drift("a");
  const other = await (await browser.newContext()).newPage();
  await signIn(other, t.admin);
  // Both answers are held until both are on their way.
  const held = [];
  for (const [each, note] of [
    [page, "First note"],
    [other, "Second note"],
  ]) {
    await each.goto(review.url);
    await untilLive(each);
    await each.getByLabel("Note to the agent").fill(note);
    await each.route("**/p/**", (route) => (route.request().method() === "POST" ? held.push(route) : route.continue()));
  }
  await button(page, "Continue").click();
  await button(other, "Send back").click();
  await expect.poll(() => held.length).toBe(2);
  await Promise.all(held.map((route) => route.continue()));

  const { decision } = await t.agent.get(`/reviews/${review.id}?wait=25`);
  const [winner, loser] = decision.action === "continue" ? [page, other] : [other, page];
  await expect(card(loser).getByRole("alert")).toHaveText("Admin was first. Your answer was not applied.");
  await expect(card(loser)).toContainText(/First note.*Second note|Second note.*First note/);
  await expect(button(loser, "Stop run")).toBeVisible();
  await expect(card(winner)).toContainText("Agent picked this up");
  await expect(card(winner).getByRole("alert")).toHaveCount(0);
  await other.close();
});

test("a link opened signed out on a phone comes back to its card, which fits the first screen", async ({
  browser,
  t,
}) => {
  const review = await t.drift("a");
  const phone = await (await browser.newContext({ viewport: PHONE, hasTouch: true })).newPage();
  await phone.goto(review.url);
  await expect(phone.getByRole("heading", { name: "Sign in to Holdpoint" })).toBeVisible();
  await expect.poll(() => phone.evaluate(() => document.cookie)).toContain(review.id);
  await signIn(phone, t.admin);
  for (const text of [
    "test-agent",
    "Go on after",
    /^Did not deliver what it said it would\./,
    /m left/,
    "I will do a",
  ]) {
    await expect(card(phone).getByText(text).first()).toBeInViewport();
  }
  expect((await button(phone, "Continue").boundingBox()).height).toBe(48);
  await expectAccessible(phone);
  await button(phone, "Continue").tap();
  await expect(card(phone).getByRole("status")).toContainText("Approved by Admin");
  await expect(card(phone)).toContainText("Approved, not collected", { timeout: 20_000 });
  await phone.close();
});

test("a question is answered with its options, and the next review opens", async ({ page, t }) => {
  const question = await t.agent.post("/runs/run/questions", {
    request_id: "q",
    questions: [{ text: "Where?", options: ["EU", "US"], multiple: true }],
  });
  await t.pre("later", { hold: true });
  await page.goto(t.at("reviews"));
  await button(page, "Answer").click();
  await expect(card(page)).toContainText("Answer each question");
  await page.getByRole("checkbox", { name: "EU" }).check();
  await page.getByLabel("Another answer").fill("Japan");
  await button(page, "Answer").click();
  await expect(card(page).getByRole("heading", { level: 2 })).toHaveText("Start “Do later” this way?");
  expect((await t.agent.get(`/reviews/${question.id}`)).decision.answers).toEqual([["EU", "Japan"]]);
});

test("a run is paused, stopped and reopened from its page", async ({ page, t }) => {
  await t.pre("a");
  await page.goto(t.at("runs"));
  await expectAccessible(page);
  await page.getByRole("link", { name: /test-agent/ }).click();
  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeVisible();
  expect((await t.post("a")).review.reasons).toEqual(["run_paused"]);
  await expect(page.getByRole("link", { name: "Open the review" })).toBeVisible();
  await button(page, "Stop run").click();
  await button(page.getByRole("dialog"), "Stop run").click();
  await button(page, "Reopen").click();
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText(
    /Paused by Admin.*Stopped by Admin.*Reopened by Admin/,
  );
});
