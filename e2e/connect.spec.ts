// These tests run the commands that the Connect page shows, as they stand on the page.
import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { bash } from "../tests/support/claude-code";
import { callAs } from "../tests/support/client";
import { tempFolder } from "../tests/support/storage";
import { button, expect, expectAccessible, test, untilLive } from "./fixtures";

const shownCommands = (page) => page.locator("ol pre").allTextContents();
const firstCall = (page) => page.getByRole("status").filter({ hasText: "first call" });
const expectFirstCall = (page, label) =>
  expect(firstCall(page)).toContainText(`The first call arrived just now, from ${label} on ${hostname()}.`);

/** A shell on a machine without Holdpoint. npm asks the registry only about optional peers, and does without it. */
function newMachine() {
  const home = tempFolder();
  const folder = join(home, "shop");
  const env = {
    HOME: home,
    PATH: [join(home, "npm/bin"), process.env.PATH].join(delimiter),
    npm_config_prefix: join(home, "npm"),
    npm_config_registry: "http://127.0.0.1:1",
    npm_config_fetch_retries: "0",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  function write(path, text, mode = 0o644) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode });
  }
  write("shop/package.json", "{}");
  // `connect` and `doctor` start Codex if they find it, and must not find the developer's own.
  write("npm/bin/codex", "#!/bin/sh\nexit 1\n", 0o755);
  const run = (command) => promisify(execFile)("sh", ["-ec", command], { cwd: folder, env });
  return { folder, env, write, run };
}

async function choose(page, label) {
  await button(page, label).press("Enter");
  await expect(button(page, label)).toHaveAttribute("aria-pressed", "true");
}

/** Follows the first two steps, which every harness and the proxy share. */
async function loggedInMachine(page, t) {
  const machine = newMachine();
  const [install, login] = await shownCommands(page);
  await machine.run(install);
  const loggingIn = machine.run(login);
  const [link] = await new Promise<string[]>((resolve) =>
    loggingIn.child.stdout.once("data", (text) => resolve(/http\S+/.exec(text))),
  );
  const tab = await page.context().newPage();
  await tab.goto(link);
  await button(tab, "Continue").click();
  await expect(tab.getByLabel("Project")).toHaveValue(t.slug);
  await button(tab, "Confirm").click();
  await loggingIn;
  await tab.close();
  return machine;
}

async function sendToHook({ run }, harness, event) {
  const hook = run(`holdpoint hook ${harness}`);
  hook.child.stdin.end(JSON.stringify(event));
  await hook;
}

async function commandsWithKey(page, t, harness) {
  await page.goto(t.at(`agents/connect?harness=${harness}`));
  await untilLive(page);
  await button(page, "Create a key").click();
  await expect(page.getByText("HOLDPOINT_KEY=hp_key_")).toBeVisible();
  return shownCommands(page);
}

test("Claude Code is connected, and only its owner's first call is announced", async ({ page, t }) => {
  await page.goto(t.at("reviews"));
  await page.getByRole("link", { name: "Connect an agent" }).click();
  await expect(firstCall(page)).toHaveText("Waiting for the first call.");
  await untilLive(page);
  const machine = await loggedInMachine(page, t);
  const [, , connect, doctor] = await shownCommands(page);
  await machine.run(`${connect}\n${doctor}`);

  await callAs(t, "harness=claude-code&machine=elsewhere");
  const machines = async () => (await t.admin.get("/agents")).items.map(({ client }) => client?.machine);
  await expect.poll(machines).toEqual(["elsewhere", undefined]);
  await expect(firstCall(page)).toHaveText("Waiting for the first call.");

  const event = { hook_event_name: "PreToolUse", session_id: "mine", cwd: machine.folder, ...bash("ls") };
  await sendToHook(machine, "claude-code", event);
  await expectFirstCall(page, "Claude Code");
  await expectAccessible(page);
  await page.getByRole("link", { name: "Open its run" }).click();
  await expect(page).toHaveURL(t.at("runs/mine"));

  await page.goto(t.at("agents/connect"));
  await expect(firstCall(page)).toContainText("is already connected");
});

test("Codex, Gemini CLI, Copilot CLI and Cursor are connected side by side", async ({ page, t }) => {
  await page.goto(t.at("agents/connect"));
  await untilLive(page);
  const machine = await loggedInMachine(page, t);
  const cwd = machine.folder;
  // What these two programs write when a person trusts the folder.
  machine.write(".gemini/trustedFolders.json", JSON.stringify({ [cwd]: "TRUST_FOLDER" }));
  machine.write(".copilot/config.json", JSON.stringify({ trustedFolders: [cwd] }));
  const ls = { command: "ls" };
  const harnesses = [
    {
      name: "codex",
      label: "Codex",
      warning: "Trust the hooks",
      event: { hook_event_name: "PreToolUse", session_id: "a", cwd, ...bash("ls") },
    },
    {
      name: "gemini",
      label: "Gemini CLI",
      warning: "Trust the folder",
      event: { hook_event_name: "BeforeTool", session_id: "b", cwd, tool_name: "run_shell_command", tool_input: ls },
    },
    {
      name: "copilot",
      label: "Copilot CLI",
      warning: "Trust the folder",
      event: { sessionId: "c", cwd, toolName: "bash", toolArgs: ls },
    },
    {
      name: "cursor",
      label: "Cursor",
      warning: "not tried against the real program",
      event: {
        hook_event_name: "preToolUse",
        conversation_id: "d",
        workspace_roots: [cwd],
        tool_name: "Shell",
        tool_input: ls,
        tool_use_id: "1",
      },
    },
  ];
  for (const { name, label, warning, event } of harnesses)
    await test.step(label, async () => {
      await choose(page, label);
      await expect(page).toHaveURL(t.at(`agents/connect?harness=${name}`));
      await expect(page.getByText(warning).first()).toBeVisible();
      const [, , connect, doctor] = await shownCommands(page);
      await machine.run(connect);
      expect((await machine.run(doctor)).stdout).toContain("A test call was held");
      await expect(firstCall(page)).toHaveText("Waiting for the first call.");
      await sendToHook(machine, name, event);
      await expectFirstCall(page, label);
    });
});

test("the proxy passes an MCP client's first call to the reference filesystem server", async ({ page, t }) => {
  await page.goto(t.at("agents/connect?harness=mcp-proxy"));
  await untilLive(page);
  const { folder, env } = await loggedInMachine(page, t);
  const [, , shown] = await shownCommands(page);
  const server = `'${resolve("node_modules/.bin/mcp-server-filesystem")}' .`;
  const args = ["-c", `exec ${shown.replace("NAME", "files").replace("COMMAND", server)}`];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: "sh", args, cwd: folder, env, stderr: "ignore" }));
  try {
    const { content } = await client.callTool({ name: "list_directory", arguments: { path: folder } });
    expect(content[0].text).toContain("package.json");
    await expectFirstCall(page, "MCP proxy");
  } finally {
    await client.close();
  }
});

test("the TypeScript example runs with a key that is shown once", async ({ page, t }) => {
  const [install, exports, code] = await commandsWithKey(page, t, "typescript");
  const { write, run } = newMachine();
  write("shop/hello.mjs", code);
  await run(`${install}\n${exports}\nnode hello.mjs`);
  await expectFirstCall(page, "TypeScript");

  await page.reload();
  await expect(button(page, "Create a key")).toBeVisible();
});

test("the Python example runs", async ({ page, t }) => {
  const hasPython = spawnSync("python3", ["-c", "import sys; assert sys.version_info >= (3, 10)"]).status === 0;
  test.skip(!process.env.CI && !hasPython, "It needs Python 3.10 or later.");
  const [install, exports, code] = await commandsWithKey(page, t, "python");
  const { write, run } = newMachine();
  write("shop/hello.py", code);
  // pip would fetch setuptools, so the package is imported from the folder that the command names.
  await run(`${exports}\nPYTHONPATH='${resolve(install.split(" ").at(-1))}' python3 -B hello.py`);
  await expectFirstCall(page, "Python");
});

test("the curl example runs", async ({ page, t }) => {
  test.skip(!process.env.CI && spawnSync("curl", ["--version"]).status !== 0, "It needs curl.");
  const commands = await commandsWithKey(page, t, "http");
  await newMachine().run(commands.join("\n"));
  await expectFirstCall(page, "Plain HTTP");
});
