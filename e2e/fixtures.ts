import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test as base, expect } from "@playwright/test";
import { newProject } from "../tests/support/client";
import { startServer } from "../tests/support/server-process";

export { expect };

export const PHONE = { width: 375, height: 667 };

export async function signIn(page, client) {
  await page.goto((await client.post("/login-links")).url);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(/\/p\//);
}

/** Gives the page a session of its own by sending the link's form, which spares a test two page loads. */
async function startSession({ request }, client) {
  const { url } = await client.post("/login-links");
  const { origin, searchParams } = new URL(url);
  const [action] = /\$ACTION_ID_\w+/.exec(await (await request.get(url)).text());
  const multipart = { [action]: "", token: searchParams.get("token") };
  const reply = await request.post(url, { multipart, headers: { origin }, maxRedirects: 0 });
  expect(reply.headers()["set-cookie"]).toContain("session");
}

const require = createRequire(import.meta.url);
const AXE = readFileSync(require.resolve("axe-core/axe.min.js"), "utf8");

/** Runs in the page, so that only the violations have to be described and sent back. */
async function findViolations() {
  const { violations } = await window.axe.run({ resultTypes: ["violations"], selectors: false });
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 160)).join(" | ")}`);
}

export async function expectAccessible(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect(await page.evaluate(findViolations), colorScheme).toEqual([]);
  }
  const overflowing = await page.evaluate(
    () =>
      [...document.querySelectorAll("html, main *")]
        .filter((element) => /auto|scroll/.test(getComputedStyle(element).overflowX) || element.matches("html"))
        .filter((element) => element.scrollWidth > element.clientWidth + 1).length,
  );
  expect(overflowing).toBe(0);
}

export const card = (page) => page.getByRole("article", { name: "Review" });
export const rows = (page) => page.getByRole("region", { name: "Queue" }).getByRole("listitem");
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const untilLive = (page) => expect(page.getByText("Live", { exact: true })).toBeAttached();

export const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await startServer({ more: { HOLDPOINT_RATE_LIMIT: "0" } });
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  /** A fresh project, and `page`, still blank, signed in as its admin. */
  t: async ({ server, page }, use) => {
    const project = await newProject(server.url);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await startSession(page, project.admin);
    const at = (path) => `${server.url}/p/${project.slug}/${path}`;
    await use({ ...project, at });
    expect(errors).toEqual([]);
  },
});
