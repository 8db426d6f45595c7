import { callAs } from "../tests/support/client";
import { button, expect, expectAccessible, PHONE, signIn, test, untilLive } from "./fixtures";

const agents = (page) => page.getByRole("list", { name: "Agents" }).getByRole("listitem");

test("the list follows an agent from its first call to being paused, revoked and forgotten", async ({ page, t }) => {
  const choose = async (item) => {
    await page.getByRole("button", { name: "Actions for Codex on laptop" }).click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  await t.admin.put("/runs/other", { goal: "Other work" });
  await page.goto(t.at("agents"));
  await untilLive(page);
  await expect(agents(page)).toHaveText([/Never used.*test-agent/]);
  await callAs(t, "harness=codex&machine=laptop&version=0.0.1", "run", { goal: "Fix the build" });
  await expect(agents(page)).toHaveText([
    /Codex.*laptop.*Supervised.*Fix the build.*just now.*Version 0\.0\.1, server has/,
  ]);
  await expectAccessible(page);

  await choose("Runs of this key");
  await expect(page.getByText("Only the runs of the key test-agent.")).toBeVisible();
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/Fix the build/]);
  await page.goBack();
  await choose("Pause the key");
  await expect(agents(page)).toContainText("Brake on");
  await choose("Revoke the key");
  await button(page, "Revoke").click();
  await expect(agents(page)).toContainText("Key revoked");
  await choose("Forget this agent");
  await button(page, "Forget").click();
  await expect(page.getByText("No agents yet")).toBeVisible();
  await page.keyboard.press("c");
  await expect(page).toHaveURL(t.at("agents/connect"));
});

test("a viewer sees the agents, is offered no change, and is told whom to ask", async ({ page, t }) => {
  const { url } = await t.invite("Guest", "viewer");
  await page.context().clearCookies();
  await signIn(page, { post: () => ({ url }) });
  await page.setViewportSize(PHONE);
  await page.goto(t.at("agents"));
  await page.getByRole("button", { name: "Actions for test-agent" }).click();
  await expect(page.getByRole("menuitem")).toHaveText(["Runs of this key"]);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Connect" }).click();
  await expect(page.getByText("Ask Admin to make you a supervisor")).toBeVisible();
  await expectAccessible(page);
});

test("a list that failed can be tried again, and a long one fits a phone, grows and is searched", async ({
  page,
  t,
}) => {
  for (const fleet of ["a", "b"]) {
    const { key } = await t.admin.post("/keys", { name: fleet.repeat(100) });
    const header = (pod) => `harness=python&version=${"9".repeat(40)}&machine=pod-${fleet}${pod}-${"m".repeat(90)}`;
    for (let pod = 0; pod < 50; pod++) await callAs({ ...t, key }, header(pod), fleet);
  }
  await expect.poll(async () => (await t.admin.get("/agents?q=pod-b49")).items).toHaveLength(1);
  // The list fails until a key is pressed, or else a live update could mend it before Retry does.
  await page.addInitScript(() => addEventListener("keydown", () => sessionStorage.setItem("retried", "yes"), true));
  await page.route("**/api/v1/agents*", async (route) =>
    (await page.evaluate(() => sessionStorage.getItem("retried"))) ? route.continue() : route.abort(),
  );
  await page.setViewportSize(PHONE);
  await page.goto(t.at("agents"));
  await untilLive(page);
  await expect(page.getByRole("main").getByRole("alert")).toBeVisible();
  await button(page, "Retry").press("Enter");
  await button(page, "Show more").press("Enter");
  await expect(agents(page)).toHaveCount(101);
  await page.unrouteAll({ behavior: "wait" });
  await expectAccessible(page);
  await page.getByLabel("Search agents").fill("pod-b49");
  await expect(agents(page)).toHaveCount(1);
});

test("the list and Connect say when routine calls pass offline", async ({ page, t }) => {
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [], offline: "routine" });
  for (const path of ["agents", "agents/connect"]) {
    await page.goto(t.at(path));
    await expect(page.getByText("While Holdpoint is away, hooks pass routine calls")).toBeVisible();
  }
});
