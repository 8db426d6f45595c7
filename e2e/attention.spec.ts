import fc from "fast-check";
import { button, card, expect, PHONE, rows, test, untilLive } from "./fixtures";

const NARROW = { width: 960, height: 800 };
const WIDE = { width: 1360, height: 860 };

const note = (page) => page.getByLabel("Note to the agent");
const ready = (page) => expect(button(page, "Allow once")).toBeEnabled();
const waiting = async (t) => (await t.admin.get("/reviews?status=pending")).items.map(({ title }) => title);
const push = async (t, name, more = {}) => (await t.propose(`git push origin ${name}`, { run: name, ...more })).review;

/** The answers that the page has sent, each with what was on screen at that moment. */
async function recordSends(page) {
  const sends = [];
  await page.exposeFunction("recordSend", (send) => sends.push(send));
  await page.addInitScript(() => {
    const onScreen = () => {
      const command = document.querySelector("article pre");
      return command?.checkVisibility() ? command.textContent : undefined;
    };
    let shown = { command: undefined, since: 0 };
    new MutationObserver(() => {
      if (onScreen() !== shown.command) shown = { command: onScreen(), since: performance.now() };
    }).observe(document, { subtree: true, childList: true, attributes: true });
    let atLastKey = {};
    addEventListener(
      "keydown",
      () => (atLastKey = { command: onScreen(), shownFor: performance.now() - shown.since }),
      true,
    );
    const send = window.fetch;
    window.fetch = (url, init) => {
      if (init?.headers?.["next-action"]) {
        const [, id, answer] = JSON.parse(init.body);
        window.recordSend({ id, answer, ...atLastKey });
      }
      return send(url, init);
    };
  });
  return sends;
}

test("a card that closes under a note keeps the note and its keys, and says who was first", async ({ page, t }) => {
  await push(t, "other");
  const review = await push(t, "mine");
  const sends = await recordSends(page);
  await page.goto(review.url);
  await untilLive(page);
  await ready(page);
  await page.keyboard.type("2do not, roll ba");
  await t.decide(review, "continue");
  await expect(card(page).getByRole("alert")).toHaveText("Admin was first. Your answer was not sent.");
  await page.keyboard.type("ck 1 migration first", { delay: 30 });
  await page.keyboard.press("Control+Enter");
  await expect(note(page)).toHaveValue("do not, roll back 1 migration first");

  // Someone who starts to type a moment too late is typing a note as well.
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(button(page, "Next review")).toBeEnabled();
  await page.keyboard.type("roll back 3 migrations", { delay: 30 });
  await page.keyboard.press("Control+Enter");
  await expect(note(page)).toHaveValue("roll back 3 migrations");
  expect(sends).toEqual([]);
});

test("no key reaches a card that is hidden, or that a search is about to replace", async ({ page, t }) => {
  for (const name of ["first", "second"]) await push(t, name);
  const sends = await recordSends(page);
  await page.setViewportSize(NARROW);
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await rows(page).last().getByRole("link").focus();
  for (const key of ["1", "Control+Enter"]) await page.keyboard.press(key);

  await page.mouse.click(0, 0);
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.keyboard.press("Escape");

  await page.setViewportSize(WIDE);
  await ready(page);
  await page.keyboard.type("/second");
  for (const key of ["Escape", "1", "Control+Enter"]) await page.keyboard.press(key);
  await expect(card(page)).toContainText("origin second");
  await ready(page);
  expect(sends).toEqual([]);
  expect(await waiting(t)).toHaveLength(2);
});

test("a card's buttons never move", async ({ page, t }) => {
  await page.setViewportSize(PHONE);
  await page.goto((await push(t, "a", { editable: true })).url);
  await ready(page);
  const places = () =>
    card(page)
      .locator("footer button[aria-pressed]")
      .evaluateAll((buttons) => buttons.map((each) => each.getBoundingClientRect().toJSON()));
  const before = await places();
  expect(before).toHaveLength(4);
  for (const change of [
    () => page.getByRole("checkbox").check(),
    () => page.keyboard.press("1"),
    () => note(page).fill("one\ntwo\nthree"),
    () => button(page, "Edit").click(),
    () => page.getByLabel("Arguments, as JSON").fill("{"),
    () => button(page, "Allow edited").click(),
  ]) {
    await change();
    expect(await places()).toEqual(before);
  }
});

const SEED = Number(process.env.TEST_SEED ?? 20_261_225);
const MOVES = fc.record({
  start: fc.constantFrom(["2"], ["3"], ["n"], [], ["1"], ["1"], ["j"], ["k", "1"], ["/", "o", "Escape", "1"]),
  words: fc.constantFrom("", "roll back 1 job", "ok 3 k1", "back j 2"),
  end: fc.constantFrom(["Control+Enter"], ["Escape", "1", "Control+Enter"], ["Escape", "j", "1", "Control+Enter"]),
  meanwhile: fc.constantFrom("decided", "decided", "expired", "arrival", "nothing"),
  delay: fc.constantFrom(0, 15, 40),
});

for (const viewport of [PHONE, NARROW, WIDE]) {
  test(`at ${viewport.width} px, random typing among changing cards decides only the card on screen`, async ({
    page,
    t,
  }) => {
    test.slow();
    await page.setViewportSize(viewport);
    const sends = await recordSends(page);
    const commands = new Map();
    async function arrive(more = {}) {
      const review = await push(t, `b${commands.size}`, more);
      commands.set(review.id, review.title);
      return review;
    }
    await arrive();
    await page.goto(t.at("reviews"));
    await untilLive(page);

    for (const { start, words, end, meanwhile, delay } of fc.sample(MOVES, {
      seed: SEED + viewport.width,
      numRuns: 7,
    })) {
      const review = await arrive(meanwhile === "expired" ? { timeout_seconds: 1 } : {});
      // A click ends the typing of the round before.
      await page.mouse.click(0, 0);
      await page.evaluate((id) => history.pushState(null, "", `?review=${id}`), review.id);
      await expect(card(page).locator("pre")).toHaveText(review.title);
      await expect(card(page).locator("footer button:enabled").first()).toBeVisible();

      const sentBefore = sends.length;
      const keys = [...start, ...words, ...end];
      const staysOnCard = !["j", "k", "/"].includes(start[0]);
      for (const [index, key] of keys.entries()) {
        if (index === start.length + Math.floor(words.length / 3)) {
          if (meanwhile === "arrival") await arrive();
          if (meanwhile === "decided") await t.decide(review, "revise");
          // After `j`, `k` or a search another card may be open, and this one then closes out of sight.
          if (staysOnCard && (meanwhile === "decided" || (meanwhile === "expired" && words)))
            await expect(card(page)).toContainText(/Sent back by|Expired/);
        }
        await page.keyboard.press(key, { delay });
      }
      // Only `j` and `k` outside a field ask for another card.
      if (staysOnCard && !end.includes("j"))
        for (const { id } of sends.slice(sentBefore)) expect(id, keys.join(" ")).toBe(review.id);
    }

    // The keys still work, so the absence of wrong answers is not the absence of answers.
    const last = await arrive();
    await page.mouse.click(0, 0);
    await page.evaluate((id) => history.pushState(null, "", `?review=${id}`), last.id);
    await expect(card(page).locator("pre")).toHaveText(last.title);
    await ready(page);
    await card(page).getByRole("heading", { level: 2 }).click();
    for (const key of ["1", "Control+Enter"]) await page.keyboard.press(key);
    await expect.poll(() => sends.at(-1)?.id).toBe(last.id);
    for (const { id, command, shownFor } of sends) {
      expect(command).toBe(commands.get(id));
      expect(shownFor).toBeGreaterThan(300);
    }
  });
}
