import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

// The headless shell comes first, since it opens a page with far less work than the whole browser.
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export function findChromium() {
  const chosen = process.env.CHROMIUM_PATH;
  if (chosen && !existsSync(chosen)) throw new Error(`CHROMIUM_PATH names ${chosen}, which does not exist.`);
  const onPath = NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)));
  return chosen || [...onPath, MAC_CHROME, chromium.executablePath()].find(existsSync);
}

const succeeds = (command, timeout) => spawnSync(command, { shell: true, stdio: "inherit", timeout }).status === 0;

export function ensureChromium() {
  if (findChromium()) return;
  console.error("No Chromium found; installing one…");
  if (!succeeds("npx playwright install chromium --no-shell", 180_000)) {
    const root = process.getuid?.() === 0 ? "" : "sudo -n ";
    succeeds(`${root}apt-get update -qq && ${root}env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium`);
  }
  if (findChromium()) return;
  console.error(
    "The browser tests need Chromium or Chrome. Install it (Debian: `sudo apt-get install chromium`), or set CHROMIUM_PATH to its executable.",
  );
  process.exit(1);
}
