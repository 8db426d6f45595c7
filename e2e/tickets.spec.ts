import { handoff, SPEC } from "../tests/support/tickets";
import { button, expect, expectAccessible, test, untilLive } from "./fixtures";

const question = (id, text) => ({ id, status: "OPERATOR", blockers: [text], next_action: `Use the answer to ${id}` });

test("an answer is stored only for the question that the person has seen", async ({ page, t }) => {
  const { task_url, ticket_id } = await t.agent.post("/tickets", SPEC);
  const chain = async () => (await t.admin.get(`/tickets/${ticket_id}/view`)).chain.map((link) => link.handoff);
  await page.goto(task_url);
  await untilLive(page);
  await button(page, "Add a handoff").click();
  await page.getByLabel("Your decision").fill("Yes");
  await page.getByLabel("Next action").fill("Go on");

  // The first question arrives while the send is on its way, so only the server can catch it.
  await page.route(
    page.url(),
    async (route) => {
      await t.agent.post("/handoffs", handoff(task_url, question("one", "Round the totals?")));
      await route.continue();
    },
    { times: 1 },
  );
  await Promise.all([page.waitForResponse(page.url()), button(page, "Add the handoff").click()]);
  const form = page.getByRole("form", { name: "Next handoff" });
  await expect(form.getByRole("alert")).toContainText("Round the totals?");
  await button(page, "Answer the new question").click();

  await t.agent.post("/handoffs", handoff(task_url, question("two", "Drop the old table?")));
  await expect(form.getByRole("alert")).toContainText("Drop the old table?");
  await expect(button(page, "Add the handoff")).toBeDisabled();
  await page.getByLabel("Your decision").press("Control+Enter");
  await expect(page.getByLabel("Your decision")).toHaveValue("Yes");
  await expectAccessible(page);
  expect(await chain()).toHaveLength(2);

  await button(page, "Answer the new question").click();
  await page.getByLabel("Your decision").fill("No");
  await button(page, "Add the handoff").click();
  await expect(form).toHaveCount(0);
  expect((await chain())[2]).toMatchObject({ predecessor_id: "two", decisions: ["Admin: No"] });
});

test("an open ticket follows its dependency, its status and its removal, and keeps what was typed", async ({
  page,
  t,
}) => {
  const first = await t.agent.post("/tickets", SPEC);
  const dependencies = [{ issue_url: first.task_url, condition: "COMPLETED" }];
  const { task_url, ticket_id } = await t.agent.post("/tickets", { ...SPEC, dependencies });
  await t.agent.post("/handoffs", handoff(task_url));
  await page.goto(task_url);
  await untilLive(page);
  const verdict = page.getByRole("main").getByRole("status");
  await expect(verdict).toContainText(["waiting for a dependency"]);
  const evidence = [{ description: "Tests", url: "https://ci.example/1", result: "Passed" }];
  await t.agent.post("/handoffs", handoff(first.task_url, { status: "DONE", evidence }));
  await expect(verdict).toContainText("Safe to resume");
  await t.agent.post("/handoffs", handoff(task_url, { id: "two", status: "BLOCKED", blockers: ["No access"] }));
  await expect(verdict).toContainText("Current, but blocked");

  await button(page, "Add a handoff").click();
  await page.getByLabel("Your decision").fill("A long thought");
  await t.admin.send("DELETE", `/tickets/${ticket_id}`);
  await expect(verdict).toHaveText("This ticket was removed.");
  await expect(page.getByLabel("Your decision")).toHaveValue("A long thought");
  await expect(button(page, "Add the handoff")).toBeDisabled();
});

test("a new ticket survives a click outside, Escape, a refusal and a lost reply", async ({ page, t }) => {
  await page.goto(t.at("tickets"));
  await untilLive(page);
  const dialog = page.getByRole("dialog");
  await button(page, "New ticket").click();
  await page.keyboard.press("Escape");
  await expect(dialog).toHaveCount(0);

  await button(page, "New ticket").click();
  for (const label of ["Title", "Scope", "Acceptance"]) await page.getByLabel(label).fill(label);
  await page.getByLabel("Goal").fill(" ");
  await page.mouse.click(5, 5);
  await button(page, "Keep editing").click();
  await page.keyboard.press("Escape");
  await expect(dialog).toContainText("Discard what you typed?");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await button(page, "Create ticket").click();
  await expect(page.getByLabel("Goal")).toHaveAccessibleDescription("This field is required.");
  await expect(page.getByLabel("Goal")).toBeFocused();
  await expect(dialog.getByRole("alert")).toHaveCount(1);
  await page.getByLabel("Goal").fill("One currency");
  await page.route(page.url(), (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Create ticket").click();
  await expect(dialog).toContainText("The server did not answer.");
  await page.getByLabel("Goal").fill("Two currencies");
  await button(page, "Create ticket").click();
  await expect(dialog).toContainText("Your earlier try may have created this ticket");
  await expect(dialog).not.toContainText(/request.id/i);
  await button(page, "Create ticket").click();
  await expect(page.getByRole("main")).toContainText("Two currencies");

  await page.getByRole("main").getByRole("link", { name: "Tickets" }).click();
  await button(page, "New ticket").click();
  await page.getByLabel("Title").fill("Never mind");
  await page.keyboard.press("Escape");
  await button(page, "Discard").click();
  await expect(dialog).toHaveCount(0);
});
