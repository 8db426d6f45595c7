import { gzipSync } from "node:zlib";
import { forward, localServer } from "../tests/support/local-server";
import { button, card, expect, expectAccessible, PHONE, rows, test, untilLive } from "./fixtures";

test("arrivals move neither focus nor selection, and no held or single key decides", async ({ page, t }) => {
  await t.drift("first");
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await expect(button(page, "Continue")).toBeEnabled();
  const note = page.getByLabel("Note to the agent");
  await note.pressSequentially("1 j ");
  for (const step of ["urgent", "also urgent"]) await t.drift(step, { post: { deviations: ["d"] } });
  await expect(button(page, "2 new")).toBeVisible();
  await page.keyboard.type("3 k.");
  await expect(note).toHaveValue("1 j 3 k.");
  await expect(rows(page)).toHaveCount(1);

  await page.keyboard.press("Escape");
  await page.keyboard.press(".");
  await expect(rows(page)).toHaveText([/urgent/, /also urgent/, /first/]);
  await expect(card(page).getByRole("heading", { level: 2 })).toContainText("first");
  await button(page, "Continue").focus();
  for (const key of ["1", "Enter"]) {
    for (let repeat = 0; repeat < 10; repeat++) await page.keyboard.down(key);
    await page.keyboard.up(key);
  }
  expect((await t.admin.get("/reviews?status=pending")).items).toHaveLength(3);

  await page.keyboard.down("Control");
  await page.keyboard.down("Enter");
  await expect(card(page).getByRole("heading", { level: 2 })).toContainText("urgent");
  await page.keyboard.up("Control");
  await page.keyboard.press("1");
  await page.keyboard.down("Control");
  for (let repeat = 0; repeat < 10; repeat++) await page.keyboard.down("Enter");
  await expect(button(page, "Continue")).toBeEnabled();
  expect((await t.admin.get("/reviews?status=pending")).items).toHaveLength(2);
});

test("selection, tab, search and filters live in the address, and a draft survives a reload", async ({ page, t }) => {
  const done = await t.drift("done");
  await t.drift("alpha");
  await t.pre("beta", { hold: true });
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await t.decide(done, "continue");
  await expect(rows(page).first()).toContainText("Approved by Admin");
  await page.keyboard.press("j");
  await expect(card(page).getByRole("heading", { level: 2 })).toContainText("alpha");
  await page.getByLabel("Note to the agent").fill("Half a thought");
  await page.reload();
  await expect(page.getByLabel("Note to the agent")).toHaveValue("Half a thought");

  await page.getByLabel("Kind").selectOption("Plan");
  await expect(rows(page)).toHaveText([/beta/]);
  await page.getByLabel("Kind").selectOption("Any kind");
  await page.getByRole("searchbox").fill("ALPHA");
  await expect(page).toHaveURL(/q=ALPHA/);
  await page.reload();
  await expect(rows(page)).toHaveText([/alpha/]);
  await button(page, "Decided").click();
  await button(page, "Clear filters").click();
  await expect(rows(page)).toHaveText([/done/]);
});

test("the jump box finds a run, and the key list opens", async ({ page, t }) => {
  await t.agent.put("/runs/r1", { goal: "Renew certificates" });
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("No single key decides");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("certif");
  await expect(page.getByRole("dialog").getByRole("option")).toHaveText([/Renew certificates/]);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(t.at("runs/r1"));
});

test("a failed send keeps the note and can be retried", async ({ page, t }) => {
  const review = await t.drift("a");
  await page.goto(review.url);
  await untilLive(page);
  await page.getByLabel("Note to the agent").fill("Keep me");
  await page.route("**/p/**", (route) => route.abort(), { times: 1 });
  await button(page, "Send back").click();
  await expect(card(page).getByRole("alert")).toContainText("Your answer may not have arrived");
  await button(page, "Retry").click();
  await expect(card(page).getByRole("status")).toContainText("Sent back by Admin");
  expect((await t.agent.get(`/reviews/${review.id}`)).message).toBe("Keep me");
});

test("an expired review says what the agent was told, and can be asked again", async ({ page, t }) => {
  await page.goto((await t.drift("a", { post: { timeout_seconds: 2 } })).url);
  await expect(card(page)).toContainText("nobody answered before its deadline");
  await button(page, "Ask again").click();
  await expect.poll(async () => (await t.admin.get("/reviews")).items.length).toBe(2);
  await expect(page).toHaveURL(new RegExp((await t.admin.get("/reviews")).items[0].id));
});

test("a card that cannot be drawn shows its raw request, and cannot be approved", async ({ page, t }) => {
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await page.route("**/card?*", async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), attempt: null } }),
  );
  await t.drift("a");
  await expect(card(page)).toContainText('"step_id":"a"');
  await expect(button(page, "Stop run")).toBeVisible();
  await expect(button(page, "Continue")).toHaveCount(0);
});

test("behind a proxy that buffers, compresses and cuts, cards appear and a stale view says so", async ({ page, t }) => {
  const proxy = await localServer((request, response) => {
    const outgoing = forward(t.url, request, async (reply) => {
      const body = await reply.toArray().then(Buffer.concat, () => null);
      if (!body) return;
      const { "content-length": _, "transfer-encoding": __, ...headers } = reply.headers;
      response
        .writeHead(reply.statusCode, { "content-encoding": "gzip", ...headers })
        .end(headers["content-encoding"] ? body : gzipSync(body));
    });
    outgoing.setTimeout(2_000, () => [outgoing.destroy(), response.destroy()]);
  });
  await page.goto(t.at("reviews").replace(t.url, proxy.url));
  await expect(page.getByText("Live updates are interrupted")).toBeVisible({ timeout: 20_000 });
  await t.drift("a");
  await button(page, "Continue").click();
  await expect(card(page).getByRole("status")).toContainText("Approved by Admin");
  proxy.close();
  await expect(page.getByText(/this view is stale\. Last update \d/)).toBeVisible();
});

for (const locks of [true, false]) {
  test(`twelve tabs all load, and the last one decides, ${locks ? "with" : "without"} Web Locks`, async ({
    context,
    page,
    t,
  }) => {
    test.slow();
    if (!locks) await context.addInitScript(() => delete Navigator.prototype.locks);
    await page.goto("about:blank");
    const review = await t.drift("a");
    const tabs = [];
    for (let count = 0; count < 12; count++) {
      tabs.push(await context.newPage());
      await tabs[count].goto(review.url);
      await untilLive(tabs[count]);
    }
    await tabs.shift().close();
    await button(tabs.at(-1), "Continue").click();
    expect((await t.agent.get(`/reviews/${review.id}?wait=25`)).outcome).toBe("proceed");
    await expect(card(tabs[3]).getByRole("status")).toContainText("Approved by Admin");
  });
}

test("with over a page waiting, only arrivals are new, and j goes on to the next page", async ({ page, t }) => {
  const reviews = [];
  for (let n = 1; n <= 103; n++) reviews.push((await t.propose(`git push origin b${n}`, { run: `r${n % 4}` })).review);
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await t.decide(reviews[1], "revise");
  await expect(rows(page)).toHaveCount(101);
  await expect(button(page, /new$/)).toHaveCount(0);
  await t.propose("git push origin late");
  await expect(button(page, "1 new")).toBeVisible();

  await rows(page).nth(100).click();
  await expect(card(page)).toContainText("origin b101");
  await page.keyboard.press("j");
  await expect(card(page)).toContainText("origin b102");
  await button(page, "1 new").click();
  await expect(rows(page).last()).toContainText("origin late");
});

test("a flood folds into a group that counts it, opens it, and makes few notifications", async ({ page, t }) => {
  await page.addInitScript((slug) => {
    localStorage.setItem(`holdpoint.notices.${slug}`, JSON.stringify({ kinds: [], least_risk: "low" }));
    window.shown = [];
    window.Notification = class {
      constructor(title) {
        window.shown.push(title);
      }
    };
  }, t.slug);
  const flood = (n) => t.propose(`git push origin b${n}`, { run: "loop" });
  for (let n = 0; n < 31; n++) await flood(n);
  await t.drift("calm");
  await page.goto(t.at("reviews"));
  await untilLive(page);
  await expect(rows(page)).toHaveText([/calm/]);
  await expect(button(page, /^31 waiting from one run/)).toBeVisible();
  await page.waitForFunction(() =>
    performance.getEntriesByType("resource").some(({ name }) => name.includes("limit=500")),
  );

  for (let n = 31; n < 40; n++) await flood(n);
  await t.drift("later");
  const group = button(page, /^40 waiting from one run/);
  await expect(group).toBeVisible();
  await expect(button(page, "1 new")).toBeVisible();
  await expect
    .poll(() => page.evaluate(() => window.shown.toSorted()))
    .toEqual([expect.stringMatching(/^\d+ reviews are waiting/), "Do later"]);
  await expectAccessible(page);

  await group.press("Enter");
  await expect(rows(page)).toHaveCount(40);
  await expect(card(page)).toContainText("origin b0");
  await page.setViewportSize(PHONE);
  await page.goBack();
  await expect(rows(page)).toHaveText([/calm/, /later/]);
  await expect(group).toBeInViewport();
});

test("Decided opens on the latest decision", async ({ page, t }) => {
  await t.decide(await t.drift("earlier"), "continue");
  await t.drift("mine");
  await page.goto(t.at("reviews?tab=decided"));
  await untilLive(page);
  await button(page, /^Waiting/).click();
  await button(page, "Continue").click();
  await expect(card(page).getByRole("status")).toContainText("Approved by Admin");
  await button(page, "Decided").click();
  await expect(rows(page)).toHaveText([/mine/, /earlier/]);
});

test("a click at the very moment of hydration opens its row", async ({ page, t }) => {
  for (const step of ["first", "second"]) await t.drift(step);
  await page.addInitScript(() => {
    // React calls this hook after each commit, and before that commit's effects.
    const hook = {
      supportsFiber: true,
      inject: () => 1,
      onCommitFiberRoot() {
        const row = document.querySelectorAll("[data-opens-card]")[1];
        if (!row || !Object.keys(row).some((key) => key.startsWith("__reactProps"))) return;
        hook.onCommitFiberRoot = () => {};
        queueMicrotask(() => row.click());
      },
    };
    window.__REACT_DEVTOOLS_GLOBAL_HOOK__ = hook;
  });
  await page.goto(t.at("reviews"));
  await expect(card(page).getByRole("heading", { level: 2 })).toContainText("second");
});
