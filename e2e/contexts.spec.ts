import { button, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

test("a supervisor sees what changed, copies a summary, and queues an instruction", async ({ page, t }) => {
  await page.goto(t.at("contexts"));
  await untilLive(page);
  await expect(page.getByText("No contexts yet")).toBeVisible();
  const task = { id: "1", title: "Add the column", status: "pending" };
  const save = (state) => t.agent.post("/contexts/shop/snapshots", state);
  await save({ phase: "plan", tasks: [task], variables: { db_password: "hunter2hunter2" } });
  await save(
    '{"notes": "Started", "phase": "build", "tasks": [{"id": 1, "title": "Add the column", "status": "in_progress"}], "set_variables": {"account": 9007199254740993}}',
  );

  const pane = page.getByRole("region", { name: "Snapshot", exact: true });
  await expect(pane).toContainText(/plan → build.*Add the column \(pending → in progress\).*9007199254740993/s);
  await expectAccessible(page);
  await button(page, "State").click();
  await expect(pane).toContainText("db_password[masked]");
  await button(page, "Summary").click();
  await button(page, "Minimal").click();
  await expect(pane).toContainText("of 500 tokens");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("Active task: Add the column");

  await page.setViewportSize(PHONE);
  for (const text of ["Backfill", "Never mind"]) {
    await page.getByLabel("New instruction").fill(text);
    await button(page, "Add to the queue").click();
    await expect(button(page, `Remove “${text}”`)).toBeVisible();
  }
  await expectAccessible(page);
  await button(page, "Remove “Never mind”").click();
  await expect
    .poll(async () => (await t.agent.get("/contexts/shop/instructions")).items)
    .toMatchObject([{ instruction: "Backfill", added_by: "Admin" }]);
  await button(page, "Delete").click();
  await button(page, "Delete the context").click();
  await expect(page.getByText("No contexts yet")).toBeVisible();
});
