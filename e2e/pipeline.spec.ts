import { Holdpoint } from "../dist/sdk/index.js";
import { handoff, REVISION } from "../tests/support/tickets";
import { button, card, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

test("a stage is rejected, comes back with what changed, and is edited and approved", async ({ page, t }) => {
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  const plan = ({ feedback }) => ({
    stage_output: `# Plan\n\n1. Add a column\n2. ${feedback ? "Keep" : "Drop"} the old one`,
    facts: { tables: 2 },
    warnings: ["Locks the ledger"],
  });
  const finished = run.stages([
    { stage: "plan", work: plan },
    { stage: "build", work: ({ input }) => `Built from: ${input}`, actions: ["approve", "abort"] },
  ]);
  const seen = new Set();
  const openNext = async () => page.goto((await t.nextReview(seen)).url);
  await openNext();
  await expect(card(page)).toContainText(/plan.*build.*Locks the ledger.*tables.*Drop the old one/s);
  await button(page, "Reject").click();
  await expect(card(page)).toContainText("Say why, in the note.");
  await page.getByLabel("Note to the agent").fill("Keep the old column");
  await button(page, "Reject").click();

  await openNext();
  await untilLive(page);
  await expect(card(page)).toContainText(/Earlier feedback.*Keep the old column.*What changed.*−2\. Drop.*\+2\. Keep/s);
  await button(page, "Edit").click();
  await page.getByLabel("The artifact").fill("Only add a column");
  await expect(card(page)).toContainText("+Only add a column");
  await expectAccessible(page);
  await button(page, "Approve edited").click();

  await openNext();
  await page.setViewportSize(PHONE);
  await expect(button(page, "Approve")).toBeEnabled();
  await expect(button(page, "Reject").or(button(page, "Edit"))).toHaveCount(0);
  await expectAccessible(page);
  await button(page, "Approve").click();
  expect(await finished).toEqual(["Only add a column", "Built from: Only add a column"]);
});

test("a ticket is made, handed to a person, read and answered", async ({ page, t }) => {
  await page.goto(t.at("tickets"));
  await untilLive(page);
  await button(page, "New ticket").click();
  for (const label of ["Title", "Goal", "Scope", "Acceptance"])
    await page.getByLabel(label).fill(`${label} of currencies`);
  await expectAccessible(page);
  await button(page, "Create ticket").click();
  await expect(page.getByRole("main")).toContainText("No handoff yet");

  const [{ task_url }] = (await t.agent.get("/tickets")).items;
  await t.agent.put("/runs/run", { task_url, goal: "Backfill" });
  await t.agent.post("/handoffs", handoff(task_url, { status: "OPERATOR", blockers: ["Which rate applies?"] }));
  await expect(page.getByRole("main")).toContainText(/waiting for a person.*Backfill the rows.*Which rate applies/s);
  await page.getByRole("link", { name: "Backfill" }).click();
  await expect(page.getByRole("main")).toContainText("Handed off: needs a person");
  await page.getByRole("link", { name: "Tickets" }).click();
  await expect(page.getByRole("region", { name: "Needs a person" })).toContainText("Title of currencies");
  await expectAccessible(page);

  await page.setViewportSize(PHONE);
  await page.goto(t.at("reviews"));
  await expect(button(page, "Menu")).toHaveText("1");
  await page.goto(task_url);
  await button(page, "Answer").click();
  await page.getByLabel("Your decision").fill("The rate of the day");
  await expectAccessible(page);
  await button(page, "Add the handoff").click();
  await expect(page.getByRole("main")).toContainText("Safe to resume");
  expect((await t.agent.get(`/handoffs/resume?task_url=${task_url}`)).checkpoint).toMatchObject({
    status: "WORK_STATUS_QUEUED",
    revision: REVISION,
    predecessor_id: "one",
    decisions: ["Admin: The rate of the day"],
  });
});
