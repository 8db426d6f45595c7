import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { QUICK_WASM } from "./tests/support/embedded-template.ts";

const project = (name, options) => ({
  extends: true,
  test: { name, include: [`tests/${name}/**/*.test.ts`], ...options },
});

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    globalSetup: "tests/support/global-setup.ts",
    setupFiles: "tests/support/seed.ts",
    testTimeout: 90_000,
    hookTimeout: 60_000,
    // One more than two cores, since many tests wait for a lock, a lease or a retry.
    maxWorkers: 3,
    projects: [
      project("unit", { isolate: false }),
      // Not isolated, so that a worker's files share one server. Each test has a project of its own.
      project("db", { isolate: false, execArgv: [QUICK_WASM] }),
      project("process", { testTimeout: 120_000, env: { TEST_BRIEF_SERVERS: "1" } }),
      // Installs from the registry, so it runs only when asked for.
      ...(process.env.TEST_PACKAGE ? [project("package", { testTimeout: 900_000 })] : []),
      // Drives the real Claude Code, Codex, Gemini CLI and Copilot CLI, which are large to install.
      ...(process.env.HARNESS_BIN ? [project("harnesses", { testTimeout: 300_000, hookTimeout: 300_000 })] : []),
      // Checks on recordings that are not part of the repository.
      ...(process.env.SAMPLES_DIR
        ? [project("samples", { testTimeout: 120_000, env: { TEST_BRIEF_SERVERS: "1" } })]
        : []),
    ],
  },
});
