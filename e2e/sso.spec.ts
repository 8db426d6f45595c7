import { test as base } from "@playwright/test";
import { Holdpoint } from "../dist/sdk/index.js";
import { httpClient, newProject, unique } from "../tests/support/client";
import { identityProvider } from "../tests/support/identity-provider";
import { mailServer } from "../tests/support/receivers";
import { holdpoint, startServer } from "../tests/support/server-process";
import { button, card, expect, expectAccessible, PHONE } from "./fixtures";
import { keyIn, logIn, startLogin } from "./login";

const test = base.extend({
  world: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const [provider, mail] = [await identityProvider(), await mailServer()];
      const server = await startServer({
        more: {
          ...provider.settings,
          HOLDPOINT_OIDC_ALLOWED_DOMAINS: "corp.example",
          HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS: "true",
        },
      });
      provider.serve(server.url);
      await use({ provider, mail, server });
      await Promise.all([server.stop(), provider.close(), mail.close()]);
    },
    { scope: "worker" },
  ],
  /** A project in which one group supervises, and an account in that group. */
  t: async ({ world: { provider, server } }, use) => {
    const t = await newProject(server.url);
    const [group, account] = [unique("group"), unique("account")];
    await t.admin.put(`/projects/${t.slug}/groups`, { groups: [{ group, role: "supervisor" }] });
    provider.accounts[account] = { name: "On Call", email: "oncall@corp.example", groups: [group] };
    await use({ ...t, group, account, claims: provider.accounts[account] });
  },
});

const startSso = (page) => page.getByRole("link", { name: "Continue with SSO" }).click();

async function signInAs(page, account) {
  await page.getByLabel("Account").fill(account);
  await page.keyboard.press("Enter");
}

async function arrive(page, url, account) {
  await page.goto(url);
  await startSso(page);
  await signInAs(page, account);
}

test("from an agent's call to a mail, through SSO on a phone, to the agent going on", async ({
  page,
  t,
  world: { mail, provider },
}) => {
  await t.admin.post(`/projects/${t.slug}/channels`, { name: "Mail", destination: mail.destination });
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  const pushed = run.guard("Bash", { command: "git push origin fix" }, () => "pushed");
  await expect.poll(() => mail.mails.length).toBe(1);
  const links = mail.mails[0].text.match(/http\S+/g);

  await page.setViewportSize(PHONE);
  await page.goto(links[0]);
  await expectAccessible(page);
  await startSso(page);
  await signInAs(page, t.account);
  await expect(card(page)).toContainText("git push origin fix");
  expect(provider.authorizations.at(-1)).toMatchObject({
    code_challenge_method: "S256",
    state: expect.any(String),
    nonce: expect.any(String),
  });

  const log = () => t.admin.get("/audit?topic=all");
  const before = await log();
  for (const link of links)
    for (const method of ["GET", "HEAD"])
      await Promise.all([fetch(link, { method }), page.request.fetch(link, { method })]);
  expect(await log()).toEqual(before);

  await button(page, "Allow once").click();
  expect(await pushed).toBe("pushed");
  await expect(card(page)).toContainText("Approved by On Call");
});

test("a team follows an SSO group, as the provider gave it at the latest sign-in", async ({ page, t }) => {
  await t.admin.put(`/projects/${t.slug}/teams/finance`, { members: [], groups: ["treasury"] });
  await t.admin.put(`/projects/${t.slug}/policy`, {
    rules: [{ effect: "ask", tool: "refund", approvers: ["finance"] }],
  });
  const { review } = await t.propose("", { tool: "refund", args: { amount: 4800 } });
  await arrive(page, review.url, t.account);
  await expect(card(page)).toContainText("finance");
  await expect(button(page, "Allow once").and(page.locator(":enabled:not([aria-disabled=true])"))).toHaveCount(0);

  t.claims.groups = [t.group, "treasury"];
  await page.goto("about:blank");
  await page.goto(`${t.url}/sign-in/sso?to=/reviews/${review.id}`);
  await button(page, "Allow once").click();
  await expect(card(page)).toContainText("Approved by On Call");
});

test("two tabs that sign in at once each return to their own review", async ({ context, page, t }) => {
  const tabs = [page, await context.newPage()];
  for (const [index, tab] of tabs.entries()) {
    await tab.goto((await t.drift(`step ${index}`)).url);
    await startSso(tab);
    await expect(tab.getByLabel("Account")).toBeVisible();
  }
  for (const [index, tab] of tabs.entries()) {
    await signInAs(tab, t.account);
    await expect(card(tab).getByRole("heading", { level: 2 })).toContainText(`step ${index}`);
  }
});

test("an off-site return address is ignored, and a callback that this browser did not start is refused", async ({
  page,
  t,
}) => {
  await page.goto(`${t.url}/api/auth/callback/oidc?code=a&state=b`);
  await expect(page.getByText("SSO did not complete")).toBeVisible();
  await page.goto(`${t.url}/sign-in/sso?to=//127.0.0.1:1/`);
  await signInAs(page, t.account);
  await expect(page).toHaveURL(`${t.url}/p/${t.slug}/reviews`);
});

test("groups are applied again at each sign-in, and someone without a role is told whom to ask", async ({
  page,
  t,
}) => {
  const review = await t.drift("a");
  await arrive(page, review.url, t.account);
  await expect(card(page)).toBeVisible();
  Object.assign(t.claims, {
    groups: undefined,
    _claim_names: { groups: "src1" },
    _claim_sources: { src1: { endpoint: "http://127.0.0.1:1" } },
  });
  // A live page would show itself out as the role goes, and so cut the sign-in short.
  await page.goto("about:blank");
  await page.goto(`${t.url}/sign-in/sso?to=/reviews/${review.id}`);
  await expect(page.getByRole("main")).toContainText(
    /no role yet.*left your groups out.*Ask an admin for access: Admin/s,
  );
  await expectAccessible(page);
  t.claims.roles = [t.group];
  await page.getByRole("link", { name: "Sign in again" }).click();
  await expect(card(page)).toBeVisible();
});

test("the same e-mail under another subject is another person, and another domain is refused", async ({
  browser,
  page,
  t,
  world: { provider },
}) => {
  await arrive(page, t.url, t.account);
  await page.waitForURL(/\/p\//);
  Object.assign(provider.accounts, {
    twin: { email: t.claims.email },
    outsider: { ...t.claims, email: "a@other.example" },
  });
  for (const [account, words] of [
    ["twin", "You have no role yet"],
    ["outsider", "its domain is other.example, and this server allows corp.example"],
  ]) {
    const other = await (await browser.newContext()).newPage();
    await arrive(other, t.url, account);
    await expect(other.getByText(words)).toBeVisible();
  }
});

test("a failed sign-in names its cause, and keeps the review's link", async ({ page, t, world: { provider } }) => {
  await t.drift("first", { run: "other" });
  const review = await t.drift("wanted");
  const alert = page.getByRole("main").getByRole("alert");
  const json = (status, body) => (_request, response) =>
    response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  async function failing(path, handler, steps, words) {
    provider.faults[path] = handler;
    try {
      await steps();
      await expect(alert).toContainText(words, { timeout: 20_000 });
    } finally {
      delete provider.faults[path];
    }
  }
  const DISCOVERY = "/.well-known/openid-configuration";
  await page.goto(review.url);

  const start = () => startSso(page);
  await failing(
    DISCOVERY,
    json(200, { issuer: `${provider.url}/realm/` }),
    start,
    `is “${provider.url}”, but the provider calls itself “${provider.url}/realm/”`,
  );
  await expectAccessible(page);
  await failing(
    DISCOVERY,
    json(404, {}),
    start,
    `HTTP 404 at ${provider.url}${DISCOVERY}. Check HOLDPOINT_OIDC_ISSUER.`,
  );
  await failing(
    DISCOVERY,
    (_request, response) => response.write("{"),
    () => page.getByRole("link", { name: "Continue with SSO" }).click({ timeout: 20_000 }),
    "did not answer within 10 seconds",
  );

  await startSso(page);
  await page.getByRole("link", { name: "Cancel" }).click();
  await expect(alert).toContainText("cancelled or refused at the SSO provider");

  const signIn = () => start().then(() => signInAs(page, t.account));
  await failing(
    "/token",
    json(401, { error: "invalid_client" }),
    signIn,
    /invalid_client.*HOLDPOINT_OIDC_CLIENT_SECRET/,
  );

  await startSso(page);
  await expect(card(page).getByRole("heading", { level: 2 })).toContainText("Do wanted");
});

test("a refused account chooses another, and a removed person stays out until they are restored", async ({
  page,
  t,
  world: { provider },
}) => {
  provider.accounts.personal = { email: "a@other.example" };
  await arrive(page, t.url, "personal");
  await page.getByRole("link", { name: "Use another account" }).click();
  await signInAs(page, t.account);
  await page.waitForURL(/\/p\//);
  await page.goto(`${t.url}/account`);
  await expect(page.getByRole("region", { name: "Devices" })).toContainText(/Chrom.*Signed in by SSO/s);
  await expect(page.getByRole("button", { name: /password|Add a device/ })).toHaveCount(0);

  const { id } = await (await page.request.get(`${t.url}/api/v1/account`)).json();
  await t.admin.delete(`/projects/${t.slug}/members/${id}`);
  const signInAgain = () =>
    Promise.all([page.waitForEvent("load"), page.getByRole("link", { name: "Sign in again" }).click()]);
  await expect(page.getByRole("main")).toContainText("An admin removed you");
  await signInAgain();
  await expect(page.getByRole("main")).toContainText("An admin removed you");
  await t.admin.post(`/projects/${t.slug}/members/${id}/restore`);
  await signInAgain();
  await expect(page).toHaveURL(/\/p\//);
});

test("a machine logs in through SSO, connects with nothing pasted, and logs out", async ({
  page,
  t,
  world: { mail },
}) => {
  test.slow();
  const { home, running, link } = await startLogin(t.url);
  const command = (...args) => holdpoint(args, { cwd: home });
  await arrive(page, link, t.account);
  await expect(page.getByLabel("Code")).toHaveValue(/^[A-Z]{4}-[A-Z]{4}$/);
  await expectAccessible(page);
  await button(page, "Continue").click();
  await expect(page.getByRole("definition").nth(1)).toHaveText("laptop");
  await expectAccessible(page);
  expect(running.child.exitCode).toBeNull();
  await button(page, "Confirm").click();
  expect(await running).toMatchObject({ code: 0, stdout: expect.stringContaining(`On Call in project ${t.slug}`) });
  expect(await command("connect", "claude-code")).toMatchObject({ code: 0 });
  expect(await command("doctor")).toMatchObject({ code: 0 });

  await t.admin.post(`/projects/${t.slug}/channels`, { name: "Mail", destination: mail.destination });
  const agent = httpClient(t.url, keyIn(home));
  await agent.put("/runs/run", { agent: "Claude Code", repository: "acme/shop" });
  await agent.post("/runs/run/proposals", { call_id: "c", tool: "Bash", args: { command: "git push origin tax" } });
  await expect.poll(() => mail.mails.at(-1)?.text).toMatch(/Claude Code for On Call.*Repository: acme\/shop/s);
  await page.goto(`${t.url}/p/${t.slug}/reviews`);
  await expect(page.getByText("On Call · shop · Claude Code")).toBeVisible();
  await page.goto(`${t.url}/p/${t.slug}/account`);
  await expect(button(page, "Revoke laptop")).toBeVisible();

  expect(await command("logout")).toMatchObject({ code: 0 });
  expect((await agent.send("GET", "/runs")).status).toBe(401);
  expect(await command("doctor")).toMatchObject({ code: 1 });
  expect((await logIn(page, t, home)).stdout).toContain("1 connected folder");
  expect(await command("doctor")).toMatchObject({ code: 0 });
});

test("a wrong code is explained, and a refused login ends in the terminal", async ({ page, t }) => {
  const { running, link } = await startLogin(t.url);
  await arrive(page, `${t.url}/device?code=AAAA-AAAA`, t.account);
  await button(page, "Continue").click();
  await expect(page.getByText("No login is waiting under this code")).toBeVisible();
  await page.getByLabel("Code").fill(link.slice(-9).toLowerCase());
  await page.keyboard.press("Enter");
  await button(page, "Refuse").click();
  expect(await running).toMatchObject({ code: 1, stderr: expect.stringContaining("refused in the browser") });
});
