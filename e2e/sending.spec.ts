import { button, card, expect, expectAccessible, test, untilLive } from "./fixtures";

const notices = (page) => page.getByRole("region", { name: "Failed actions" });

/** Holds the next server action on its way. `request` resolves to its route. */
async function holdNextAction(page) {
  let hold;
  const request = new Promise((resolve) => (hold = resolve));
  let held = false;
  await page.route("**/p/**", (route) => {
    if (held || route.request().method() !== "POST") return route.fallback();
    held = true;
    hold(route);
  });
  return { request };
}

test("an answer that fails or loses out of sight is reported until it is dismissed", async ({ page, t }) => {
  const [first, second] = [await t.drift("first"), await t.drift("second")];
  await page.goto(first.url);
  await untilLive(page);
  await page.getByLabel("Note to the agent").fill("Keep me");
  let held = await holdNextAction(page);
  await button(page, "Continue").click();
  await page.keyboard.press("j");
  await expect(card(page).getByRole("heading", { level: 2 })).toContainText("second");
  await (await held.request).abort();
  await expect(notices(page)).toContainText("Sending your answer to “Do first” may have failed.");

  held = await holdNextAction(page);
  await button(page, "Continue").click();
  await page.getByRole("link", { name: "Runs" }).click();
  await page.waitForURL(/runs$/);
  await t.decide(second, "reorient", { note: "No" });
  await (await held.request).continue();
  await expect(notices(page)).toContainText(/“Do second” failed\. Someone was first\. Sent back by Admin/);
  await expectAccessible(page);

  await page.reload();
  await expect(notices(page).getByRole("alert")).toHaveCount(2);
  await button(page, "Dismiss").last().click();
  await notices(page).getByRole("link", { name: "Open the review" }).click();
  await expect(page.getByLabel("Note to the agent")).toHaveValue("Keep me");
  await button(page, "Continue").click();
  await expect(card(page).getByRole("status")).toContainText("Approved by Admin");
  await expect(notices(page)).toHaveCount(0);
});

test("an action that hangs times out, and Retry gets past it", async ({ page, t }) => {
  const review = await t.drift("a");
  await page.clock.install();
  await page.goto(review.url);
  await untilLive(page);
  let held = await holdNextAction(page);
  await button(page, "Continue").click();
  await held.request;
  await page.clock.fastForward(10_000);
  await expect(card(page).getByRole("alert")).toContainText("did not answer within 10 seconds");
  await button(page, "Retry").click();
  expect((await t.agent.get(`/reviews/${review.id}?wait=10`)).outcome).toBe("proceed");

  await page.goto(t.at("runs/run"));
  await untilLive(page);
  held = await holdNextAction(page);
  await button(page, "Pause").click();
  await held.request;
  await page.getByRole("link", { name: "Grants" }).click();
  await page.waitForURL(/grants$/);
  await page.clock.fastForward(30_000);
  await button(notices(page), "Retry").click();
  await expect.poll(async () => (await t.admin.get("/runs/run")).paused).toBe(true);
  await expect(notices(page)).toHaveCount(0);
});

test("an edit outlasts its card's expiry, comes back with Ask again, and keeps CRLF", async ({ page, t }) => {
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await t.agent.post("/runs/run/gates", {
    request_id: "g",
    stage: "plan",
    stage_output: "one\r\ntwo\r\n",
    timeout_seconds: 5,
  });
  await button(page, "Edit").click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.type("bac");
  await expect(card(page).getByRole("alert")).toContainText("This review expired first.");
  await page.keyboard.type("k 1 ");
  await expect(page.getByLabel("The artifact")).toHaveValue("back 1 one\ntwo\n");
  await expectAccessible(page);

  await button(page, "Ask again").click();
  const { id } = await t.nextReview();
  await button(page, "Approve edited").click();
  expect((await t.agent.get(`/reviews/${id}?wait=10`)).decision.edits).toEqual({
    stage_output: "back 1 one\r\ntwo\r\n",
  });
});

test("an unchanged edit is a plain yes, and the receipt follows the call", async ({ page, t }) => {
  const call = await t.propose("git push origin a", { editable: true });
  await page.goto(call.review.url);
  await untilLive(page);
  await button(page, "Edit").click();
  await button(page, "Allow once").click();
  expect((await t.agent.get(`/reviews/${call.review.id}?wait=10`)).decision.action).toBe("continue");
  await expect(card(page).getByRole("status")).toContainText(/Agent picked this up.*No result reported/);
  await t.observe(call, false, { err_summary: "Rejected" });
  await expect(card(page).getByRole("status")).toContainText("Failed");
});

test("a closed question sets an unsent pick apart from the answer", async ({ page, t }) => {
  const questions = [{ text: "Where?", options: ["EU", "US"] }];
  const review = await t.agent.post("/runs/run/questions", { request_id: "q", questions });
  await page.goto(review.url);
  await untilLive(page);
  await page.getByRole("radio", { name: "EU" }).check();
  await t.decide(review, "answer", { note: "Neither" });
  await expect(card(page)).toContainText("Your answer, which was not sent: EU");
  await expect(page.getByRole("radio", { name: "EU" })).not.toBeChecked();
});

test("a card says when its approval was taken back, and when no agent can hear it", async ({ page, t }) => {
  const [first, second] = [await t.propose("git push origin a"), await t.propose("git push origin b")];
  await t.decide(first.review, "continue");
  await t.admin.post(`/projects/${t.slug}/pause`);
  await t.agent.get(`/reviews/${first.review.id}`);
  await page.goto(first.review.url);
  await expect(card(page)).toContainText("taken back before the agent collected it. The call did not run.");
  await page.goto(t.at("audit?topic=all"));
  await expect(page.getByText("Took back an approval, because its run was paused")).toBeVisible();

  await page.goto(second.review.url);
  await untilLive(page);
  await t.admin.delete(`/projects/${t.slug}/keys/${t.keyId}`);
  await expect(card(page)).toContainText("key was revoked, so it cannot collect your answer");
  await button(page, "Try another way").click();
  await expect(card(page)).toContainText("The agent was not told, because its key was revoked");
});
