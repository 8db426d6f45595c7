import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { chromium } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { findChromium } from "../../scripts/chromium.mjs";
import { AGENT_KEY } from "../support/client";
import { startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

// Without what npm and vitest set for this run, which a user's shell would not have.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|npm_(package|lifecycle|command|config_local))/.test(name),
  ),
);
const run = (command, args, cwd, more = {}, user = {}) =>
  promisify(execFile)(command, args, { cwd, env: { ...env, ...more }, maxBuffer: 1e8, ...user });

const SOURCES = {
  async "a tarball"(folder) {
    const { stdout } = await run("npm", ["pack", "--silent", "--pack-destination", folder]);
    return join(folder, stdout.trim().split("\n").at(-1));
  },
  async "a git URL"(folder) {
    await run("git", ["clone", "--bare", "--no-hardlinks", ".", join(folder, "holdpoint.git")]);
    return `git+${pathToFileURL(join(folder, "holdpoint.git"))}`;
  },
};

/** Where the tests run as root, a user with nothing but this folder. */
async function plainUser(folder) {
  if (process.getuid?.() !== 0) return {};
  const registry = (await run("npm", ["config", "get", "registry"])).stdout.trim();
  await run("chown", ["-R", "65534:65534", folder]);
  return {
    uid: 65_534,
    gid: 65_534,
    env: {
      HOME: folder,
      npm_config_registry: registry,
      npm_config_cache: join(folder, ".npm"),
      npm_config_userconfig: join(folder, ".npmrc"),
    },
  };
}

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

const AGENT = `
  import { Holdpoint } from "holdpoint/sdk";
  const run = await new Holdpoint().run("installed");
  const work = () => ({ actual_output: "accepted", met_commitment: false });
  console.log(await run.step({ step_id: "a", instruction: "Try it", interpretation: "" }, work));`;

test.each([
  ["a tarball", "this user"],
  ["a tarball", "a user who is not root"],
  ["a git URL", "a user who is not root"],
])("installed from %s by %s, it takes a review from agent to browser and back", async (source, who) => {
  // Not under the tests' own folder, which only this user may enter.
  const folder = mkdtempSync(join(tmpdir(), "holdpoint-install-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFileSync(join(folder, "package.json"), "{}");
  writeFileSync(join(folder, "agent.mjs"), AGENT);
  const from = await SOURCES[source](folder);
  const { env: own, ...user } = who === "this user" ? {} : await plainUser(folder);
  await run("npm", ["install", "--no-audit", from], folder, own, user);
  expect((await run("npx", ["holdpoint", "--version"], folder, own, user)).stdout).toMatch(/^\d+\./);
  for (const name of Object.keys(manifestIn(".").dependencies)) {
    const path = join("node_modules", name);
    expect(manifestIn(join(folder, path)).version, name).toBe(manifestIn(path).version);
  }

  const more = { HOLDPOINT_DATA_DIR: join(folder, "data") };
  const server = await startServer({ cli: join(folder, "node_modules/.bin/holdpoint"), more, cwd: folder, user });
  const browser = await chromium.launch({ executablePath: findChromium() });
  onTestFinished(() => Promise.all([browser.close(), server.stop()]));
  const agent = run("node", ["agent.mjs"], folder, { HOLDPOINT_URL: server.url, HOLDPOINT_KEY: AGENT_KEY });
  const page = await browser.newPage();
  await page.goto(server.link);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
  expect((await agent).stdout).toBe("accepted\n");
});

test("the SDK installs alone, with nothing else", async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "package.json"), "{}");
  await run("npm", ["run", "pack:sdk", "--", folder]);
  await run("npm", ["install", "--no-audit", ...readdirSync(folder).filter((name) => name.endsWith(".tgz"))], folder);
  expect(readdirSync(join(folder, "node_modules")).filter((name) => /^\w/.test(name))).toEqual(["holdpoint-sdk"]);
  const script =
    'console.log(typeof (await import("holdpoint-sdk")).Holdpoint, typeof (await import("holdpoint-sdk/openai-agents")).guardTools)';
  expect((await run("node", ["--input-type=module", "-e", script], folder)).stdout).toBe("function function\n");
});
