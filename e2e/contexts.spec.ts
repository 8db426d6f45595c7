import { button, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

test("a supervisor sees what changed, copies a summary, and queues an instruction", async ({ page, t }) => {
  await page.goto(t.at("contexts"));
  await untilLive(page);
  await expect(page.getByText("No contexts yet")).toBeVisible();
  const task = { id: "1", title: "Add the column", status: "pending" };
  const save = (state) => t.agent.post("/contexts/shop/snapshots", state);
  await save({ phase: "plan", tasks: [task], variables: { db_password: "hunter2hunter2" } });
  await expect(page).toHaveURL(/snapshot=/);
  await save(
    '{"notes": "Started", "phase": "build", "tasks": [{"id": 1, "title": "Add the column", "status": "in_progress"}], "set_variables": {"account": 9007199254740993}}',
  );

  const pane = page.getByRole("region", { name: "Snapshot", exact: true });
  await expect(button(page, "Show the latest")).toBeVisible();
  await expect(pane.getByRole("heading").first()).toHaveText("plan");
  await button(page, "Show the latest").click();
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

test("a second click spares the row that moved up, and a removal that came too late says so", async ({ page, t }) => {
  const queue = "/contexts/shop/instructions";
  for (const instruction of ["One", "Two", "Three", "Four"]) await t.agent.post(queue, { instruction });
  await page.clock.install();
  await page.goto(t.at("contexts?context=shop"));
  await untilLive(page);
  await expect(button(page, "Remove “One”")).toBeEnabled();
  const { x, y } = await button(page, "Remove “One”").boundingBox();
  await page.clock.pauseAt(Date.now() + 2_000);
  await page.mouse.click(x + 5, y + 5);
  // The page's clock stands still, and moves only as far as it must for the list to be drawn again.
  await expect.poll(() => page.clock.runFor(1).then(() => button(page, "Remove “One”").count())).toBe(0);
  await page.clock.runFor(300);
  await page.mouse.click(x + 5, y + 5);
  await page.clock.resume();

  for (const [text, pop, told] of [
    ["Two", {}, "Too late: an agent has already taken this instruction"],
    ["Three", { lease_seconds: 60 }, "an agent had already begun it"],
  ]) {
    await page.route(page.url(), (route) => t.agent.post(`${queue}/pop`, pop).then(() => route.continue()), {
      times: 1,
    });
    await button(page, `Remove “${text}”`).click();
    await expect(page.getByRole("region", { name: "Instructions" })).toContainText(told);
  }
  expect((await t.agent.get(queue)).items).toMatchObject([{ instruction: "Four" }]);
});

test("a snapshot that is deleted leaves the open page", async ({ page, t }) => {
  const save = (phase) => t.agent.post("/contexts/shop/snapshots", { phase });
  const [old] = [await save("planning"), await save("building")];
  await page.goto(t.at(`contexts?context=shop&snapshot=${old.id}&view=state`));
  await untilLive(page);
  const pane = page.getByRole("region", { name: "Snapshot", exact: true });
  await expect(pane).toContainText("planning");
  await t.agent.post("/contexts/shop/prune", { keep: 1 });
  await expect(pane).toContainText("This snapshot was deleted");
  await expect(pane).not.toContainText("planning");
  await button(page, "Show the latest").click();
  await expect(pane).toContainText("building");
});

test("instructions are reordered, and a snapshot beyond the list keeps its title", async ({ page, t }) => {
  const queue = "/contexts/shop/instructions";
  for (const instruction of ["One", "Two", "Three"]) await t.agent.post(queue, { instruction });
  const oldest = await t.agent.post("/contexts/shop/snapshots", { notes: "The very first" });
  for (let count = 0; count < 52; count++) await t.agent.post("/contexts/shop/snapshots", { notes: `Save ${count}` });
  await page.goto(t.at(`contexts?context=shop&snapshot=${oldest.id}`));
  await expect(page.getByRole("heading", { name: "The very first" })).toBeVisible();
  await expect(page.getByLabel("Compare with")).toHaveCount(0);

  await button(page, "Move “Three” up").click();
  await expect(page.getByRole("region", { name: "Instructions" })).toContainText(/One.*Three.*Two/s);
  expect((await t.agent.get(queue)).items.map(({ instruction }) => instruction)).toEqual(["One", "Three", "Two"]);

  await button(page, "Move “Three” up").press("Enter");
  await expect(page.getByRole("region", { name: "Instructions" })).toContainText(/Three.*One.*Two/s);
  await expect(button(page, "Move “Three” up")).toBeFocused();
  await expect(button(page, "Move “Three” up")).toBeDisabled();
});
