import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { bash } from "../tests/support/claude-code";
import { callAs } from "../tests/support/client";
import { tempFolder } from "../tests/support/storage";
import { button, expect, expectAccessible, PHONE, signIn, test, untilLive } from "./fixtures";

const agents = (page) => page.getByRole("list", { name: "Agents" }).getByRole("listitem");
const shownCommands = (page) => page.locator("ol pre").allTextContents();
const firstCall = (page) => page.getByRole("status").filter({ hasText: "first call" });

/** A shell on a machine that has only Node. npm asks the registry only about optional peers, and does without it. */
function newMachine() {
  const home = tempFolder();
  const env = {
    HOME: home,
    PATH: [join(home, "npm/bin"), process.env.PATH].join(delimiter),
    npm_config_prefix: join(home, "npm"),
    npm_config_registry: "http://127.0.0.1:1",
    npm_config_fetch_retries: "0",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  return { home, run: (command) => promisify(execFile)("sh", ["-ec", command], { cwd: home, env }) };
}

test("the shown commands connect a machine, and only its own first call is announced", async ({ page, t }) => {
  test.setTimeout(180_000);
  await page.goto(t.at("reviews"));
  await page.getByRole("link", { name: "Connect an agent" }).click();
  await expect(firstCall(page)).toHaveText("Waiting for the first call.");
  await untilLive(page);
  const [install, login, connect, doctor] = await shownCommands(page);
  const { run } = newMachine();
  await run(install);

  const loggingIn = run(login);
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
  await run(connect);
  await run(doctor);

  await callAs(t, "harness=claude-code&machine=elsewhere");
  const machines = async () => (await t.admin.get("/agents")).items.map(({ client }) => client?.machine);
  await expect.poll(machines).toEqual(["elsewhere", undefined]);
  await expect(firstCall(page)).toHaveText("Waiting for the first call.");

  const hook = run("holdpoint hook claude-code");
  hook.child.stdin.end(
    JSON.stringify({ session_id: "mine", cwd: "/app", hook_event_name: "PreToolUse", ...bash("ls") }),
  );
  await hook;
  await expect(firstCall(page)).toContainText(`The first call arrived just now, from Claude Code on ${hostname()}.`);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Open its run" }).click();
  await expect(page).toHaveURL(t.at("runs/mine"));

  await page.goto(t.at("agents/connect"));
  await expect(firstCall(page)).toContainText("is already connected");
});

test("the choice is in the address, and a key made on the spot runs the shown code", async ({ page, t }) => {
  test.setTimeout(120_000);
  await page.goto(t.at("agents/connect?harness=codex"));
  await untilLive(page);
  await expect(page.getByRole("heading", { name: "Trust the hooks" })).toBeVisible();
  await button(page, "Cursor").click();
  await expect(page.getByText("not tried against the real program")).toBeVisible();
  await button(page, "TypeScript").click();
  await expect(page).toHaveURL(/harness=typescript/);
  await button(page, "Create a key").click();
  await expect(page.getByText("HOLDPOINT_KEY=hp_key_")).toBeVisible();

  const [install, exports, code] = await shownCommands(page);
  const { home, run } = newMachine();
  writeFileSync(join(home, "package.json"), "{}");
  writeFileSync(join(home, "hello.mjs"), code);
  await run(`${install}\n${exports}\nnode hello.mjs`);
  await expect(firstCall(page)).toContainText("The first call arrived just now, from TypeScript");

  await page.reload();
  await expect(button(page, "Create a key")).toBeVisible();
});

test("the list follows an agent from its first call to being paused, revoked and forgotten", async ({ page, t }) => {
  const choose = async (item) => {
    await page.getByRole("button", { name: "Actions for Codex on laptop" }).click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  await t.admin.put("/runs/other", { goal: "Other work" });
  await page.goto(t.at("agents"));
  await untilLive(page);
  await expect(agents(page)).toHaveText([/Never used.*test-agent/]);
  await callAs(t, "harness=codex&machine=laptop&version=0.0.1", "run", { goal: "Fix the build" });
  await expect(agents(page)).toHaveText([
    /Codex.*laptop.*Supervised.*Fix the build.*just now.*Version 0\.0\.1, server has/,
  ]);
  await expectAccessible(page);

  await choose("Runs of this key");
  await expect(page.getByText("Only the runs of the key test-agent.")).toBeVisible();
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/Fix the build/]);
  await page.goBack();
  await choose("Pause the key");
  await expect(agents(page)).toContainText("Brake on");
  await choose("Revoke the key");
  await button(page, "Revoke").click();
  await expect(agents(page)).toContainText("Key revoked");
  await choose("Forget this agent");
  await button(page, "Forget").click();
  await expect(page.getByText("No agents yet")).toBeVisible();
  await page.keyboard.press("c");
  await expect(page).toHaveURL(t.at("agents/connect"));
});

test("a viewer sees the agents, is offered no change, and is told whom to ask", async ({ page, t }) => {
  const { url } = await t.invite("Guest", "viewer");
  await page.context().clearCookies();
  await signIn(page, { post: () => ({ url }) });
  await page.setViewportSize(PHONE);
  await page.goto(t.at("agents"));
  await page.getByRole("button", { name: "Actions for test-agent" }).click();
  await expect(page.getByRole("menuitem")).toHaveText(["Runs of this key"]);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Connect" }).click();
  await expect(page.getByText("Ask Admin to make you a supervisor")).toBeVisible();
  await expectAccessible(page);
});
