import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ADMIN_TOKEN, newProject } from "../support/client";
import { makeRepository } from "../support/repository";
import { holdpoint, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const denying = (tool, more = "") => `${more}rules:\n  # Never\n  - { effect: deny, tool: ${tool} }\n`;

async function setUp() {
  const t = await newProject(server.url);
  const env = { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: ADMIN_TOKEN };
  const path = `/projects/${t.slug}/policy`;
  const run = (cwd, ...args) => holdpoint(["policy", ...args, "--project", t.slug], { env, cwd });
  return { ...t, path, run, saved: () => t.admin.get(path) };
}

function fileIn(folder = tempFolder()) {
  const path = join(folder, "policy.yaml");
  return { folder, read: () => readFileSync(path, "utf8"), write: (text) => writeFileSync(path, text) };
}

test("a policy is pulled, edited and pushed twice, and a deleted setting returns to its default", async () => {
  const [t, file] = [await setUp(), fileIn()];
  await t.admin.put(t.path, { diffs: false, pilot: true, budgets: { run_usd: 5 } });
  await t.run(file.folder, "pull", "policy.yaml");
  expect(file.read()).toContain("diffs: false");
  expect((await t.run(file.folder, "pull")).stdout).toBe(file.read());

  const edited = `project: ${t.slug}\r\nversion: 1\r\nrules:\r\n  - {effect: deny, command: a && b} # Why\r\n`;
  file.write(edited);
  expect(await t.run(file.folder, "push", "policy.yaml", "--dry-run")).toMatchObject({ code: 0 });
  expect((await t.saved()).version).toBe(1);
  expect(await t.run(file.folder, "push", "policy.yaml")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Diffs are turned on.*as version 2/s),
    stderr: expect.stringContaining("policy.yaml:4:20: warning: This rule can never match"),
  });
  expect(file.read()).toBe(edited.replace("version: 1", "version: 2"));
  expect((await t.run(file.folder, "push", "policy.yaml")).stdout).toContain("Version 2 of");
  const { diffs, pilot, budgets, version } = await t.saved();
  expect({ diffs, pilot, budgets, version }).toEqual({ version: 2 });
});

test("a push is refused over another file's push, and goes through with --force", async () => {
  const [t, mine, theirs] = [await setUp(), fileIn(), fileIn()];
  mine.write(denying("mine"));
  theirs.write(denying("theirs"));
  await t.run(theirs.folder, "push", "policy.yaml");
  expect(await t.run(mine.folder, "push", "policy.yaml")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/has not seen.*Version 1, by Admin.*theirs/s),
  });
  expect((await t.run(mine.folder, "push", "policy.yaml", "--force")).code).toBe(0);
  expect(await t.saved()).toMatchObject({ version: 2, rules: [{ tool: "mine" }] });
  const [{ origin }] = (await t.admin.get(`${t.path}/versions`)).items;
  expect(origin.file).toBe("policy.yaml");
});

test("a pull keeps edits that are neither pushed nor committed, unless it is forced", async () => {
  const [t, { folder, commit }] = [await setUp(), makeRepository()];
  const file = fileIn(folder);
  const pull = (...flags) => t.run(folder, "pull", "policy.yaml", ...flags);
  await t.admin.put(t.path, { rules: [{ effect: "deny", tool: "theirs" }] });
  file.write(denying("mine"));
  expect(await pull()).toMatchObject({ code: 1, stderr: expect.stringMatching(/Adds a rule.*mine.*--force/s) });
  expect(file.read()).toBe(denying("mine"));
  expect((await pull("--force")).code).toBe(0);

  await t.admin.put(t.path, { rules: [{ effect: "deny", tool: "later" }] });
  expect((await pull()).code).toBe(0);
  commit("Mine", { "policy.yaml": denying("mine") });
  expect(await pull()).toMatchObject({ code: 0, stderr: expect.stringMatching(/Removes a rule.*mine/) });
  expect(file.read()).toContain("later");
});

test("a CI job pushes successive commits, but not an old one, nor over a change in Settings", async () => {
  const [t, { folder, git, commit }] = [await setUp(), makeRepository()];
  function job(...flags) {
    const clone = tempFolder();
    git("clone", "-q", ...flags, pathToFileURL(folder).href, clone);
    return t.run(clone, "push", "policy.yaml").then(({ code }) => code);
  }
  commit("One", { "policy.yaml": denying("one") });
  git("branch", "old");
  expect(await job()).toBe(0);
  commit("Two", { "policy.yaml": denying("two") });
  expect(await job()).toBe(0);
  commit("Three", { "policy.yaml": denying("three") });
  expect(await job("--depth=1")).toBe(0);
  expect(await job("--branch=old")).toBe(1);
  await t.admin.put(t.path, { ...(await t.saved()), two_person: "always" });
  commit("Four", { "policy.yaml": denying("four") });
  expect([await job(), await job("--depth=1")]).toEqual([1, 1]);
  expect(await t.saved()).toMatchObject({ version: 4, rules: [{ tool: "three" }] });
});

test("a failing example fails test without a server, and stops a push", async () => {
  const [t, file] = [await setUp(), fileIn()];
  file.write(denying("wire", "examples:\n  - { tool: wire, route: allow }\n"));
  expect(await holdpoint(["policy", "test", "policy.yaml"], { cwd: file.folder })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^policy.yaml:2:19: .*\n1 of 1 example failed/),
  });
  expect((await t.run(file.folder, "push", "policy.yaml", "--force")).code).toBe(1);
  expect((await t.saved()).version).toBe(0);
});

test("replay reads the same file", async () => {
  const file = fileIn();
  file.write(denying("Bash", "examples: []\n"));
  writeFileSync(join(file.folder, "calls.jsonl"), '{"tool": "Bash", "args": {"command": "ls"}}\n');
  const args = ["replay", "calls.jsonl", "--policy", "policy.yaml", "--json"];
  expect(JSON.parse((await holdpoint(args, { cwd: file.folder })).stdout).held).toMatchObject([{ route: "deny" }]);
});
