import { button, card, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

const PUSH = "git push origin fix";

test("a person asks the agent, reads its answer on the next card, and approves", async ({ page, t }) => {
  const { review } = await t.propose(PUSH);
  await page.goto(review.url);
  await page.getByRole("button", { name: "Ask the agent" }).click();
  await expect(page.getByText("Write your question in the note.")).toBeVisible();
  await page.keyboard.type("Why now?");
  await page.keyboard.press("Control+Enter");
  await expect.poll(async () => (await t.agent.get(`/reviews/${review.id}`)).message).toContain("Why now?");

  const silent = (await t.propose(PUSH)).review;
  await t.decide(silent, "clarify", { note: "Please say why." });
  const next = (await t.propose(PUSH, { rationale: "CI needs the branch." })).review;
  await page.goto(next.url);
  await expect(card(page)).toContainText(/Why now\?.*Did not answer.*Please say why\..*CI needs the branch\./);
  await expectAccessible(page);
  await page.setViewportSize(PHONE);
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect.poll(async () => (await t.agent.get(`/reviews/${next.id}`)).outcome).toBe("proceed");
});

test("a person tells a running agent something, and sees how far it has got", async ({ page, t }) => {
  await t.pre("a");
  await page.goto(t.at("runs/run?tab=conversation"));
  await untilLive(page);
  const messages = page.getByRole("region", { name: "Messages to the agent" });
  const box = messages.getByRole("textbox");
  async function tell(text) {
    await box.fill(text);
    await button(page, "Send").click();
    await expect(messages.getByRole("status")).toHaveText("Waiting");
    await expect(box).toHaveValue("");
  }

  await tell("Drop the table");
  await button(page, "Withdraw").click();
  await expect(messages.getByRole("status")).toHaveText("Withdrawn");

  await tell("Leave the database alone");
  const handed = (await t.ran("ls", true)).messages;
  expect(handed).toMatchObject([{ text: "Leave the database alone" }]);
  await expect(messages.getByRole("status")).toHaveText("Picked up");
  await t.agent.post("/runs/run/receipts", { ids: [handed[0].id] });
  await expect(messages.getByRole("status")).toHaveText("Delivered");

  await tell("Then tag it");
  await expect(page.getByText("Leave the database alone")).toBeVisible();
  await expectAccessible(page);
  await t.agent.post("/runs/run/end", { status: "completed" });
  await expect(messages.getByRole("status")).toHaveText("Not delivered");
  await expect(box).toBeHidden();
});
