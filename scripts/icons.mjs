// Makes the PNG icons from public/icon.svg. They fill their square, since a phone cuts its own shape out of it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium.mjs";
import { root } from "./prepare.mjs";

const browser = await chromium.launch({ executablePath: findChromium() });
for (const size of [180, 192, 512]) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  await page.setContent(`<body style="margin: 0; background: #18181b">${readFileSync(join(root, "public/icon.svg"))}`);
  await page.screenshot({ path: join(root, `public/icon-${size}.png`) });
}
await browser.close();
