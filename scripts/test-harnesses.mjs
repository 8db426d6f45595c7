// Runs the tests against the real harnesses. HARNESS_BIN names a folder that holds them; without it, the newest are installed.
import { join } from "node:path";
import { ensureBuilt, ensureInstalled, root, run } from "./prepare.mjs";

const PACKAGES = ["@anthropic-ai/claude-code", "@openai/codex", "@google/gemini-cli", "@github/copilot"];

function installHarnesses() {
  const folder = join(root, "node_modules/.cache/harnesses");
  const newest = PACKAGES.map((name) => `${name}@latest`);
  run("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", ...newest]);
  // Claude Code's own install script puts its binary in place, and npm was told to run none.
  run("node", [join(folder, "node_modules/@anthropic-ai/claude-code/install.cjs")]);
  return join(folder, "node_modules/.bin");
}

ensureInstalled();
ensureBuilt();
const HARNESS_BIN = process.env.HARNESS_BIN || installHarnesses();
run("vitest", ["run", "--project", "harnesses", ...process.argv.slice(2)], { HARNESS_BIN }, 1);
