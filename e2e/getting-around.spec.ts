import { newProject } from "../tests/support/client";
import { SPEC } from "../tests/support/tickets";
import { button, card, expect, expectAccessible, PHONE, rows, test, untilLive } from "./fixtures";

const note = (page) => page.getByLabel("Note to the agent");

test("whatever is typed at a card becomes its note, and Escape leaves a filter", async ({ page, t }) => {
  const { review } = await t.propose("git push origin a", { editable: true });
  const gate = await t.agent.post("/runs/run/gates", { request_id: "g", stage: "plan", stage_output: "The plan" });
  for (const [{ url }, words] of [
    [review, "no, do not"],
    [gate, "everything looks fine"],
  ]) {
    await page.goto(url);
    await expect(button(page, /^(Stop run|Abort)$/)).toBeEnabled();
    await page.keyboard.type(words);
    await expect(note(page)).toHaveValue(words);
  }
  await page.getByLabel("Kind").press("Escape");
  await page.keyboard.press("/");
  await expect(page.getByLabel("Search reviews")).toBeFocused();
});

test("a phone's list keeps its place, and on its side a long note leaves the evidence its height", async ({
  page,
  t,
}) => {
  for (let count = 0; count < 25; count++) await t.drift(`step-${count}`, { run: `run-${count % 5}` });
  await page.setViewportSize(PHONE);
  await page.goto(t.at("reviews"));
  await untilLive(page);
  const row = rows(page).nth(20);
  for (const goBack of [() => button(page, "Back to the queue").click(), () => page.goBack()]) {
    await row.click();
    await expect(note(page)).toBeVisible();
    await goBack();
    await expect(row).toBeInViewport();
  }

  await row.click();
  await page.setViewportSize({ width: PHONE.height, height: PHONE.width });
  await note(page).fill("A line.\n".repeat(10));
  const evidence = await card(page).locator("[tabindex='0']").first().boundingBox();
  expect(evidence.height).toBeGreaterThan(300);
  await expect(button(page, "Stop run")).toBeInViewport();
  await expectAccessible(page);
});

test("beside an answered review, an empty list says that nothing waits", async ({ page, t }) => {
  const review = await t.drift("a");
  await t.decide(review, "continue");
  await page.goto(review.url);
  await expect(page.getByRole("region", { name: "Queue" })).toContainText("Nothing is waiting for you.");
});

test("runs are filtered by what they need, and one over several days shows dates", async ({ page, t }) => {
  await t.propose("git push origin a", { run: "asking" });
  await t.agent.put("/runs/resting", {});
  await t.admin.post("/runs/resting/pause");
  const attempts = ["2025-03-01", "2025-03-04"].map((day) => ({
    step_id: day,
    pre: { step_id: day, instruction: "Work", interpretation: null, timestamp: `${day}T12:00:00Z` },
  }));
  await t.admin.post("/imports", { source: "transcript", run: { id: "past" }, attempts });
  await page.goto(t.at("runs"));
  await untilLive(page);
  const links = page.getByRole("main").locator("a[href*='/runs/']");
  for (const [label, run] of [
    ["Needs a person", "asking"],
    ["Paused", "resting"],
    ["Imported", "past"],
  ]) {
    await page.getByLabel("Status").selectOption({ label });
    await expect.poll(() => links.evaluateAll((all) => all.map(({ href }) => href.split("/").at(-1)))).toEqual([run]);
  }
  await links.click();
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText(/Mar 1, 2025.*Mar 4, 2025/s);
});

test("a grant's offer names no random id and no placeholder", async ({ page, t }) => {
  const ids = { task_id: crypto.randomUUID(), task_scope_id: crypto.randomUUID() };
  await page.goto((await t.propose("git push origin fix", { ...ids, cwd: undefined })).review.url);
  await expect(card(page)).toContainText("from the agent's own folder");
  await expect(card(page)).toContainText("For a sub-agent's task, during one prompt.");
});

test("Tickets joins the sidebar with the first ticket, and a long name leaves a phone its menu", async ({
  page,
  t,
}) => {
  const sidebar = page.getByRole("navigation", { name: "Main" });
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await expect(sidebar.getByRole("link", { name: "Tickets" })).toHaveCount(0);
  await t.agent.post("/tickets", SPEC);
  await expect(sidebar.getByRole("link", { name: "Tickets" })).toBeVisible();
  await button(page, "More").click();
  await page.getByRole("menuitem", { name: "Contexts" }).click();
  await expect(page).toHaveURL(t.at("contexts"));

  const { slug } = await newProject(t.url, "long_".repeat(20));
  await page.setViewportSize(PHONE);
  await page.goto(`${t.url}/p/${slug}/reviews`);
  await untilLive(page);
  await expect(button(page, "Menu")).toBeInViewport({ ratio: 1 });
  await page.getByRole("button", { name: /^Project/ }).click();
  await expect(page.getByRole("menu")).toBeInViewport({ ratio: 1 });
});
