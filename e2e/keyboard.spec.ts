import { button, card, expect, test } from "./fixtures";

/** Opens a review, and returns a way to press keys and then read its decision. */
async function open(page, t, review) {
  await page.goto(review.url);
  await expect(button(page, /^(Stop run|Abort)$/)).toBeEnabled();
  return {
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    async send() {
      await page.keyboard.press("Control+Enter");
      return (await t.agent.get(`/reviews/${review.id}?wait=10`)).decision;
    },
  };
}

test("the digits in a note never choose an answer", async ({ page, t }) => {
  const note = "wait for PR 41 to land first";
  let keys = await open(page, t, (await t.propose("git push origin a")).review);
  await page.keyboard.type(`2${note}`);
  expect(await keys.send()).toMatchObject({ action: "revise", note });

  keys = await open(page, t, (await t.propose("git push origin b")).review);
  await page.keyboard.type(note);
  await keys.press("Control+Enter");
  await expect(card(page)).toContainText("Choose an answer first");
  await keys.press("Escape", "2");
  expect(await keys.send()).toMatchObject({ action: "revise", note });
});

test("a grant, an edit and a question each take a few keys", async ({ page, t }) => {
  let keys = await open(page, t, (await t.propose("git push origin a")).review);
  await keys.press("+", "1");
  expect((await keys.send()).action).toBe("continue_task");

  keys = await open(page, t, (await t.propose("git push origin b", { editable: true })).review);
  await keys.press("1", "=", "Control+a");
  await page.keyboard.type('{"command": "git push origin c"}');
  // What was chosen was the call as proposed.
  await keys.press("Control+Enter");
  await expect(card(page)).toContainText("Choose an answer first");
  await keys.press("Escape", "1");
  expect(await keys.send()).toMatchObject({ action: "edit", edits: { command: "git push origin c" } });

  const questions = [{ text: "Where?", options: ["EU", "US"] }];
  keys = await open(page, t, await t.agent.post("/runs/run/questions", { request_id: "q", questions }));
  await keys.press("1", "ArrowDown");
  expect((await keys.send()).answers).toEqual([["US"]]);
});

test("a long card scrolls without a click", async ({ page, t }) => {
  const stage_output = `${"A line.\n\n".repeat(200)}The end.`;
  const keys = await open(
    page,
    t,
    await t.agent.post("/runs/run/gates", { request_id: "g", stage: "plan", stage_output }),
  );
  await keys.press("End");
  await expect(card(page).getByText("The end.")).toBeInViewport();
});
