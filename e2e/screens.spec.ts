import { callAs } from "../tests/support/client";
import { KINDS } from "../tests/support/review-kinds";
import { handoff, SPEC } from "../tests/support/tickets";
import { expect, expectAccessible, PHONE, test } from "./fixtures";

const LISTS = [
  "reviews?tab=decided",
  "runs",
  "agents",
  "agents/connect",
  "tickets",
  "contexts",
  "grants",
  "insights",
  "audit",
];
const SETTINGS = ["settings", "settings/members", "settings/policy", "settings/notifications", "account"];

const UNBROKEN = "unbroken_".repeat(11);

test.setTimeout(180_000);

async function visitAll(page, t, paths) {
  for (const path of paths) {
    await test.step(path, async () => {
      await page.goto(t.at(path));
      await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
      await expectAccessible(page);
    });
  }
}

test("every screen, empty, passes axe in both themes", ({ page, t }) => visitAll(page, t, [...LISTS, ...SETTINGS]));

test("every screen, overfull and on a phone, passes axe and does not scroll sideways", async ({ page, t }) => {
  await t.agent.put("/runs/run", { agent: UNBROKEN, goal: UNBROKEN.repeat(5) });
  await t.decide((await t.propose(`git push origin ${UNBROKEN}`)).review, "continue_task");
  const cards = [];
  for (const [name, kind] of Object.entries(KINDS))
    cards.push(`reviews?review=${(await kind.ask(t, name + UNBROKEN)).id}`);
  const { ticket_id, task_url } = await t.agent.post("/tickets", { ...SPEC, title: UNBROKEN, goal: UNBROKEN });
  await t.agent.post("/handoffs", handoff(task_url, { owner: UNBROKEN, next_action: UNBROKEN, blockers: [UNBROKEN] }));
  await t.agent.post(`/contexts/${UNBROKEN}/snapshots`, {
    run_id: "run",
    notes: UNBROKEN,
    variables: { [UNBROKEN]: UNBROKEN },
  });
  await callAs(t, `harness=${UNBROKEN}&machine=${UNBROKEN}&version=${UNBROKEN}`, "run");
  await t.invite(UNBROKEN, "viewer");
  await t.admin.post(`/projects/${t.slug}/keys`, { name: UNBROKEN });
  await t.admin.post(`/projects/${t.slug}/channels`, {
    name: UNBROKEN,
    destination: { type: "webhook", url: "http://127.0.0.1:1" },
  });
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "ask", command: UNBROKEN }] });

  await page.setViewportSize(PHONE);
  await visitAll(page, t, ["reviews", ...cards, "runs/run", `tickets/${ticket_id}`, ...LISTS, ...SETTINGS]);
});

test("a screen whose data cannot be read says so, and Retry recovers", async ({ page, t }) => {
  // The queue and the runs arrive with their page.
  for (const path of [...LISTS.slice(2), ...SETTINGS]) {
    await page.route("**/api/v1/**", (route) => route.abort());
    await page.goto(t.at(path));
    const failures = page.getByRole("alert").filter({ hasText: "The server did not answer." });
    await expect(failures.first(), path).toBeVisible();
    const before = await failures.count();
    await page.unrouteAll();
    await failures.first().getByRole("button", { name: "Retry" }).dispatchEvent("click");
    await expect.poll(() => failures.count(), path).toBeLessThan(before);
  }
});

test("the manifest and its icons load without a session", async ({ page, request, server }) => {
  await page.goto(`${server.url}/sign-in`);
  const linked = (rel) => page.locator(`link[rel=${rel}]`).getAttribute("href");
  const { icons } = await (await request.get(server.url + (await linked("manifest")))).json();
  for (const path of [await linked("icon"), await linked("apple-touch-icon"), ...icons.map(({ src }) => src)])
    expect((await request.get(server.url + path)).headers()["content-type"], path).toMatch(/^image\//);
});
