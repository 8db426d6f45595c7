import { execFile } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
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
const run = (command, args, cwd, more = {}) =>
  promisify(execFile)(command, args, { cwd, env: { ...env, ...more }, maxBuffer: 1e8 });

const SOURCES = {
  async "a tarball"(folder) {
    const { stdout } = await run("npm", ["pack", "--silent", "--pack-destination", folder]);
    return join(folder, stdout.trim().split("\n").at(-1));
  },
  "a git URL": async () => `git+${pathToFileURL(process.cwd())}`,
};

const AGENT = `
  import { Holdpoint } from "holdpoint/sdk";
  const run = await new Holdpoint().run("installed");
  const work = () => ({ actual_output: "accepted", met_commitment: false });
  console.log(await run.step({ step_id: "a", instruction: "Try it", interpretation: "" }, work));`;

test.each(Object.keys(SOURCES))(
  "installed from %s, it takes a review from agent to browser and back",
  async (source) => {
    const folder = tempFolder();
    writeFileSync(join(folder, "package.json"), "{}");
    writeFileSync(join(folder, "agent.mjs"), AGENT);
    await run("npm", ["install", "--no-audit", await SOURCES[source](tempFolder())], folder);
    expect((await run("npx", ["holdpoint", "--version"], folder)).stdout).toMatch(/^\d+\./);

    const server = await startServer({ cli: join(folder, "node_modules/.bin/holdpoint") });
    const browser = await chromium.launch({ executablePath: findChromium() });
    onTestFinished(() => Promise.all([browser.close(), server.stop()]));
    const agent = run("node", ["agent.mjs"], folder, { HOLDPOINT_URL: server.url, HOLDPOINT_KEY: AGENT_KEY });
    const page = await browser.newPage();
    await page.goto(server.link);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByRole("button", { name: "Continue" }).click();
    expect((await agent).stdout).toBe("accepted\n");
  },
);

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
