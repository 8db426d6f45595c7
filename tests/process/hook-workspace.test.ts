import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { bash, hookOf } from "../support/claude-code";
import { newProject } from "../support/client";
import { localServer } from "../support/local-server";
import { makeRepository } from "../support/repository";
import { startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function setUp({ start = "shop/web", url = server.url } = {}) {
  const [t, repo] = [await newProject(server.url), makeRepository({ "web/a.txt": "one\n" })];
  const cwd = join(repo.home, start);
  mkdirSync(cwd, { recursive: true });
  const send = hookOf({ ...t, url }, { env: { HOME: repo.home, CLAUDE_PROJECT_DIR: cwd } });
  const hook = (name, fields = {}) => send(name, { cwd, ...fields });
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "deny", path: "db/**" }] });
  /** A write passes anywhere in a temporary folder, but a relative rule is met only inside the workspace. */
  const isInside = async (folder) =>
    (await hook("PreToolUse", bash(`touch ${join(repo.home, folder)}/db/a`)))?.permissionDecision === "deny";
  return { ...t, repo, hook, isInside };
}

test("the workspace is the repository, with a worktree made during the turn and without its neighbours", async () => {
  const t = await setUp();
  await t.hook("SessionStart");
  expect([await t.isInside("shop"), await t.isInside("shop-fix")]).toEqual([true, false]);
  t.repo.git("worktree", "add", "-q", "../shop-fix");
  t.repo.git("clone", "-q", t.repo.remote, "../shop-copy");
  expect([await t.isInside("shop-fix/web"), await t.isInside("shop-copy")]).toEqual([true, false]);

  // Each stored call is judged again with the worktrees that it had.
  const preview = await t.admin.post(`/projects/${t.slug}/policy/preview`, { rules: [] });
  expect(preview).toMatchObject({ calls: 4, changed: 2 });
});

test("a repository that appears around the run later widens nothing", async () => {
  const t = await setUp({ start: "projects/notes" });
  await t.hook("SessionStart");
  t.repo.git("init", "-q", "../projects");
  await t.hook("SessionStart", { source: "resume" });
  expect([await t.isInside("projects/notes"), await t.isInside("projects")]).toEqual([true, false]);
});

test("a repository in the home folder widens nothing", async () => {
  const t = await setUp({ start: "notes" });
  t.repo.git("init", "-q", t.repo.home);
  expect([await t.isInside("notes"), await t.isInside(".")]).toEqual([true, false]);
});

test.each([
  ["Bash", "cd .. && cp .env.example .env"],
  ["PowerShell", "Copy-Item ../.env.example ../.env"],
])("in %s, copying a template to .env is held only where that file is already there", async (tool_name, command) => {
  const t = await setUp();
  const copy = () => t.hook("PreToolUse", bash(command, { tool_name }));
  expect(await copy()).toBeUndefined();

  writeFileSync(join(t.repo.home, "shop/.env"), "A=1\n");
  const answer = copy();
  const { id, request } = await t.nextReview();
  expect(request.risks).toMatchObject([{ hazard: "delete", sentence: expect.stringMatching(/^Overwrites .*\.env,/) }]);
  await t.admin.post(`/reviews/${id}/decision`, { action: "stop" });
  expect((await answer).permissionDecision).toBe("deny");
});

test("a server that does not know checkouts is asked without one", async () => {
  const older = await localServer(async (request, response) => {
    const body = await text(request);
    response.setHeader("content-type", "application/json");
    if (body.includes('"checkout"'))
      return response.writeHead(400).end(JSON.stringify({ code: "invalid", detail: "checkout: Unknown field." }));
    const { method, headers } = request;
    const passed = { method, headers: { authorization: headers.authorization }, body: body || undefined };
    const reply = await fetch(server.url + request.url, passed);
    response.writeHead(reply.status).end(await reply.text());
  });
  onTestFinished(older.close);
  const t = await setUp({ url: older.url });
  expect((await t.hook("SessionStart")).systemMessage).toContain("supervises");
  expect([await t.isInside("shop/web"), await t.isInside("shop")]).toEqual([true, false]);
});
