import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium.mjs";

process.env.TEST_BRIEF_SERVERS = "1";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./tests/support/global-setup.ts",
  // Each worker has a server, and each test a project, of its own.
  workers: 2,
  fullyParallel: true,
  // Generous, because two browsers and two servers share what may be two slow cores.
  timeout: 150_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    launchOptions: { executablePath: findChromium() },
    viewport: { width: 1360, height: 860 },
    // Recording a trace slows every test. Run a failing one again with `--trace on`.
    screenshot: "only-on-failure",
  },
});
