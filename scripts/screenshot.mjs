// Makes the README's picture from the demo, on a throwaway server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium.mjs";
import { ensureBuilt, root } from "./prepare.mjs";

ensureBuilt();
const folder = mkdtempSync(join(tmpdir(), "holdpoint-screenshot-"));
const server = spawn(process.execPath, [join(root, "dist/cli/main.js"), "serve", "--port", "0"], {
  cwd: folder,
  env: { HOLDPOINT_DATA_DIR: folder },
});
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1600, height: 904 }, deviceScaleFactor: 1.5 });
  for await (const line of createInterface(server.stdout)) {
    if (!line.includes("token=")) continue;
    await page.goto(line.slice(line.indexOf("http")));
    break;
  }
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByText("Live", { exact: true }).waitFor();
  await page.getByRole("button", { name: "Start the demo" }).click();
  await page.getByText("Skipped a failing test").first().waitFor();
  await page.getByLabel("Note to the agent").fill("Put that test back, and fix the rounding in tax.js.");
  await page.keyboard.press("Escape");
  await page.mouse.move(0, 0);
  await page.waitForTimeout(1_000);
  await page.getByRole("article", { name: "Review" }).screenshot({ path: join(root, "docs/card.png") });
} finally {
  await browser.close();
  server.kill();
  await once(server, "close");
  rmSync(folder, { recursive: true });
}
