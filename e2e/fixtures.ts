import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { newProject } from "../tests/support/client";
import { startServer } from "../tests/support/server-process";

export { expect };

export const PHONE = { width: 375, height: 667 };

export async function signIn(page, client, origin?) {
  const link = new URL((await client.post("/login-links")).url);
  await page.goto((origin ?? link.origin) + link.pathname + link.search);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(/\/p\//);
}

export async function expectAccessible(page) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(
      violations.map(
        ({ id, nodes }) => `${colorScheme} ${id}: ${nodes.map(({ html }) => html.slice(0, 160)).join(" | ")}`,
      ),
    ).toEqual([]);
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
  /** A fresh project, and `page` signed in as its admin. */
  t: async ({ server, page }, use) => {
    const project = await newProject(server.url);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await signIn(page, project.admin);
    const at = (path) => `${server.url}/p/${project.slug}/${path}`;
    await use({ ...project, at });
    expect(errors).toEqual([]);
  },
});
