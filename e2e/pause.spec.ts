import { button, card, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

test("an open run page shows the brake at once, and resuming releases the cards that only it held", async ({
  t,
  page,
}) => {
  await t.pre("a");
  await page.goto(t.at("runs/run"));
  await untilLive(page);
  await t.admin.post(`/projects/${t.slug}/pause`);
  await expect(page.getByText("Paused by the emergency brake.")).toBeVisible();
  await expect(page.getByText("Emergency brake pulled on the project by Admin")).toBeVisible();

  const [routine, risky] = [await t.propose("touch notes.txt"), await t.propose("git push origin main")];
  // Resuming offers to release only the cards that the page has heard of.
  await expect(page.getByRole("link", { name: /^Reviews/ })).toContainText("2");
  await button(page, "Resume").click();
  await button(page, "Resume The whole project").click();
  await expectAccessible(page);
  await button(page, "Resume and release 1 card").click();
  await expect(page.getByText("Released 1 card.")).toBeVisible();
  expect((await t.agent.get(`/reviews/${routine.review.id}`)).outcome).toBe("proceed");
  expect((await t.agent.get(`/reviews/${risky.review.id}`)).status).toBe("pending");
  await page.keyboard.press("Escape");

  await button(page, "Pause").click();
  await expect(page.getByText("Paused by Admin")).toBeVisible();
  await t.propose("touch more.txt");
  await expect.poll(async () => page.getByText("3 tool calls").count()).toBe(1);
  await button(page, "Resume").click();
  await button(page, "Resume and release 1 card").click();
  await expect(page.getByText("Released 1 card.")).toBeVisible();
});

test("a refused call that ran is among the problems, and a call that a rule passed says so", async ({ t, page }) => {
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "allow", command: "frobnicate *" }] });
  await t.pre("a");
  await t.ran("frobnicate now", true);
  await t.decide((await t.propose("git push origin fix")).review, "continue");
  await t.post("a");
  await t.pre("b");
  const refused = await t.propose("git push origin main");
  await t.decide(refused.review, "revise");
  await t.observe(refused, true);

  await page.goto(t.at("runs/run?problems=1"));
  await expect(page.getByText("1 call ran without permission.")).toBeVisible();
  await expect(page.getByRole("button", { name: /git push origin main.*Ran without permission/ })).toBeVisible();
  await page.goto(t.at("runs/run?at=1"));
  await expect(page.getByText("A person was asked about 1 call")).toBeVisible();
  await expect(page.getByRole("button", { name: /frobnicate now.*By a rule/ })).toBeVisible();
  await t.admin.delete(`/projects/${t.slug}/keys/${t.keyId}`);
  await expect(page.getByText("Key revoked", { exact: true })).toBeVisible();
});

test("a refused call that ran outside any step gets a card with the whole call, its result and the refusal", async ({
  t,
  page,
}) => {
  const refused = await t.propose(`git push origin ${"x".repeat(400)} --force`);
  await t.decide(refused.review, "revise", { note: "Not today" });
  await t.observe(refused, true, { output: "forced update" });
  await page.setViewportSize(PHONE);
  await page.goto((await t.nextReview()).url);
  for (const text of ["x --force", "forced update", "Admin: Not today"]) await expect(card(page)).toContainText(text);
  await expectAccessible(page);
  await button(page, "Stop run").click();
  await expect.poll(async () => (await t.admin.get("/runs/run")).status).toBe("stopped");
});
