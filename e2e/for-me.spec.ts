import { bash, hookOf } from "../tests/support/claude-code";
import { button, card, expect, expectAccessible, PHONE, rows, signIn, test, untilLive } from "./fixtures";
import { logIn } from "./login";

async function join(browser, t, name, options = {}) {
  const page = await (await browser.newContext(options)).newPage();
  const invitation = await t.invite(name, "supervisor");
  await signIn(page, { post: async () => invitation });
  return page;
}

const thread = (page) => card(page).getByRole("region", { name: "Thread" });
const untilSettled = (page) => expect(button(page, "Allow once")).toBeEnabled();

test("two people log in, one hands their card over, and the other asks the agent and approves", async ({
  browser,
  t,
}) => {
  test.slow();
  const [ann, bob] = [await join(browser, t, "Ann"), await join(browser, t, "Bob")];
  const [annsKey, bobsKey] = [(await logIn(ann, t)).key, (await logIn(bob, t)).key];
  const annsAgent = hookOf({ url: t.url, key: annsKey }, { session_id: "ann" });
  const bobsAgent = hookOf({ url: t.url, key: bobsKey }, { session_id: "bob" });
  const pushOf = (branch, more = {}) => bash(`git push origin ${branch}`, more);
  const [annsPush, bobsPush] = [annsAgent("PreToolUse", pushOf("tax")), bobsAgent("PreToolUse", pushOf("docs"))];
  await expect.poll(async () => (await t.admin.get("/overview")).waiting, { timeout: 20_000 }).toBe(2);

  for (const [page, own] of [
    [ann, /origin tax/],
    [bob, /origin docs/],
  ]) {
    await page.goto(t.at("reviews"));
    await expect(button(page, "For me 1")).toHaveAttribute("aria-pressed", "true");
    await expect(rows(page)).toHaveText([own]);
    await untilLive(page);
  }

  await untilSettled(ann);
  await ann.keyboard.press(">");
  await ann.keyboard.type("Bob");
  await ann.keyboard.press("Tab");
  await ann.keyboard.type("I am off to a meeting, @B");
  await ann.keyboard.press("Tab");
  await ann.keyboard.type("can you check this?");
  await ann.keyboard.press("Control+Enter");
  await expect(card(ann)).toContainText("Assigned to Bob.");

  await bob.getByRole("button", { name: /1 new/ }).click();
  await rows(bob).filter({ hasText: "origin tax" }).click();
  await expect(card(bob)).toContainText("Assigned to you.");
  await expect(thread(bob)).toContainText("I am off to a meeting, @Bob can you check this?");
  await expect(card(bob)).toContainText("Ann also has this open.");
  await expectAccessible(bob);
  await untilSettled(bob);
  await bob.getByLabel("Note to the agent").fill("Did the tests pass?");
  await button(bob, "Ask the agent").click();
  const question = await annsPush;
  expect(question.permissionDecision).toBe("deny");
  expect(question.permissionDecisionReason).toContain("Did the tests pass?");
  expect(JSON.stringify(question)).not.toContain("meeting");

  const tool_input = { command: "git push origin tax", description: "Yes, all 41 passed." };
  const secondPush = annsAgent("PreToolUse", pushOf("tax", { tool_input }));
  await bob.getByRole("button", { name: /1 new/ }).click({ timeout: 20_000 });
  await rows(bob).filter({ hasText: "origin tax" }).filter({ hasText: "Assigned to you" }).click();
  await expect(card(bob)).toContainText(/Did the tests pass\?.*Yes, all 41 passed\./s);
  await expect(thread(bob)).toContainText("on an earlier card");
  await button(bob, "Allow once").click();
  expect((await secondPush).permissionDecision).toBe("allow");

  await expect(card(bob)).toContainText("origin docs");
  await button(bob, "Allow once").click();
  expect((await bobsPush).permissionDecision).toBe("allow");
});

test("a comment decides nothing, survives a failure and can be removed, and being away shows", async ({
  browser,
  page,
  t,
}) => {
  const bob = await join(browser, t, "Bob", { viewport: PHONE });
  const { review } = await t.propose("git push origin fix");
  await page.goto(review.url, { waitUntil: "load" });
  await untilSettled(page);
  await page.keyboard.press("1");
  await page.keyboard.press("@");
  await page.keyboard.type("1 or 3?");
  await page.route("**/reviews*", (route) => (route.request().method() === "POST" ? route.abort() : route.continue()));
  await page.keyboard.press("Control+Enter");
  await expect(thread(page).getByRole("alert")).toContainText("The server did not answer.");
  await page.unrouteAll();
  await page.reload();
  await expect(page.getByRole("textbox", { name: "Comment" })).toHaveValue("1 or 3?");

  await untilSettled(page);
  await page.keyboard.press("1");
  await page.keyboard.press("@");
  for (const _ of [1, 2, 3]) await page.keyboard.press("Control+Enter");
  await expect(thread(page).getByRole("listitem")).toHaveText([/1 or 3\?/]);
  await expect(button(page, "Allow once")).toHaveAttribute("aria-pressed", "true");

  await bob.goto(t.at("account"), { waitUntil: "networkidle" });
  await button(bob, "I am away").click();
  await expect(bob.getByRole("region", { name: "Away" })).toContainText("You are away");
  await page.getByLabel("Hand over to").selectOption({ label: "Bob (away)" });
  await button(page, "Hand over").click();
  await bob.goto(review.url);
  await expect(card(bob)).toContainText("Passed on to the others who may approve, because you are away.");
  await expectAccessible(bob);

  await page.getByRole("button", { name: /Remove the comment/ }).click();
  await button(page, "Remove").click();
  await expect(thread(bob).getByRole("listitem")).toHaveCount(0);
  expect((await t.admin.get(`/reviews/${review.id}`)).status).toBe("pending");
});
