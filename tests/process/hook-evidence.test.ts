import { appendFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { bash, hookOf } from "../support/claude-code";
import { newProject } from "../support/client";
import { localServer } from "../support/local-server";
import { makeRepository } from "../support/repository";
import { holdpoint, startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const PROMPT = "Fix the rounding";
const COMMITMENT = "Understood: fix the rounding\nWill deliver: a fix\nWill leave alone: the tests";

async function setUp({ flags = [], url = server.url } = {}) {
  const [t, repo, seen] = [await newProject(server.url), makeRepository(), new Set()];
  const transcript_path = join(repo.home, "run.jsonl");
  const send = hookOf({ ...t, url }, { flags, env: { HOME: repo.home, CLAUDE_PROJECT_DIR: repo.folder } });
  const hook = (name, fields = {}) => send(name, { cwd: repo.folder, transcript_path, prompt_id: "p1", ...fields });
  const record = (type, message) =>
    appendFileSync(transcript_path, `${JSON.stringify({ type, sessionId: "run", message })}\n`);
  return {
    ...t,
    repo,
    hook,
    prompt() {
      record("user", { content: PROMPT });
      return hook("UserPromptSubmit", { prompt: PROMPT });
    },
    say: (content, output_tokens = 10) =>
      record("assistant", { id: content, model: "a-model", content, usage: { input_tokens: 100, output_tokens } }),
    nextCard: () => t.nextReview(seen),
    /** The next card, once the hook has put its preview on it. */
    async previewed() {
      const review = await t.nextReview(seen);
      const read = () => t.admin.get(`/reviews/${review.id}/evidence`).then((evidence) => evidence.preview && evidence);
      return { review, ...(await vi.waitUntil(read, { timeout: 30_000 })) };
    },
    evidence: (query = "") => t.admin.get(`/runs/run/steps/p1/evidence${query}`),
  };
}

test("a turn's files, words, usage and commitment reach its step, and the repository its run", async () => {
  const t = await setUp({ flags: ["--commitment"] });
  t.repo.git("remote", "set-url", "origin", "https://dev:hunter2@127.0.0.1:1/team/shop.git");
  t.repo.write({ "earlier.txt": "not the turn's\n" });
  expect((await t.prompt()).additionalContext).toContain('"Understood:"');
  t.say(COMMITMENT);
  await t.ran("ls", true);
  t.repo.git("checkout", "-q", "-b", "fix/tax");
  t.repo.commit("Fix", { "a.txt": "two\n" });
  expect(await t.hook("Stop", { last_assistant_message: "Changed it" })).toBeUndefined();
  expect(await t.evidence()).toMatchObject({
    files: [{ path: "a.txt", source: "tree", diff: expect.stringContaining("-one\n+two") }],
    usage: { input_tokens: 100, output_tokens: 10 },
    missing: [],
  });
  expect((await t.agent.get("/runs/run/steps/p1")).pre.interpretation).toBe(COMMITMENT);
  expect(await t.agent.get("/runs/run")).toMatchObject({ repository: "127.0.0.1:1/team/shop", branch: "fix/tax" });
  await t.hook("SessionEnd");
  expect(readdirSync(join(t.repo.home, ".config/holdpoint/turns"))).toEqual([".gitignore"]);
});

test("under a budget a turn's usage arrives while it works, with its sub-agents', and counts once", async () => {
  const t = await setUp();
  await t.admin.put(`/projects/${t.slug}/policy`, { budgets: { run_tokens: 500 } });
  await t.prompt();
  t.say("Looking");
  const subAgents = join(t.repo.home, "run/subagents");
  mkdirSync(subAgents, { recursive: true });
  const message = { id: "sub", model: "a-model", content: "On it", usage: { input_tokens: 400 } };
  const line = { type: "assistant", isSidechain: true, agentId: "a1", timestamp: new Date().toISOString(), message };
  appendFileSync(join(subAgents, "agent-a1.jsonl"), `${JSON.stringify(line)}\n`);
  const { call_id } = await t.propose("ls");
  await t.hook("PostToolUse", { ...bash("ls"), tool_use_id: call_id, agent_id: "a1", tool_response: "a.txt" });

  const { review } = await t.propose("pwd");
  expect(review.why).toBe("The run is past its budget: 510 of 500 tokens");
  await t.decide(review, "continue");
  t.say("Done");
  await t.hook("Stop");
  expect((await t.agent.get("/runs/run")).usage).toMatchObject({ input_tokens: 600, output_tokens: 20 });
});

test("a second attempt keeps the step's changes, and counts only its own tokens", async () => {
  const t = await setUp();
  await t.prompt();
  await t.admin.put("/runs/run", { mode: "human" });
  for (const [file, action] of [
    ["first", "reorient"],
    ["second", "continue"],
  ]) {
    t.repo.write({ [file]: "x\n" });
    t.say(`I see the ${file}`, file.length);
    const stopping = t.hook("Stop");
    await t.decide(await t.nextCard(), action, { note: "More" });
    await stopping;
  }
  expect(await t.evidence()).toMatchObject({ files: [{ path: "first" }, { path: "second" }] });
  expect((await t.agent.get("/runs/run")).usage).toMatchObject({ input_tokens: 200, output_tokens: 11 });
  expect((await t.agent.get("/runs/run/steps/p1?attempt=1")).pre.interpretation).toBeNull();
});

test("without a repository or a transcript the step is still reported, and says what is missing", async () => {
  const t = await setUp();
  const hook = hookOf(t, { env: { HOME: t.repo.home, CLAUDE_PROJECT_DIR: t.repo.home } });
  await hook("UserPromptSubmit", { prompt: PROMPT, prompt_id: "p1" });
  expect(await hook("Stop", { transcript_path: t.repo.home, last_assistant_message: "Done" })).toBeUndefined();
  expect((await t.agent.get("/runs/run/steps/p1")).outcome).toBe("proceed");
  expect((await t.evidence()).missing.join()).toMatch(/not in a git repository.*transcript could not be read/);
});

test("a push that changes under its card is asked again, and its result goes to the call that was approved", async () => {
  const t = await setUp();
  await t.prompt();
  t.say("Pushing now");
  t.repo.commit("Shown", { "a.txt": "two\n" });
  const call = bash("git push origin main");
  const answering = t.hook("PreToolUse", call);
  const first = await t.previewed();
  expect(first).toMatchObject({
    preview: { commits: [{ subject: "Shown" }], default_branch: true },
    files: [{ path: "a.txt" }],
    last_words: "Pushing now",
  });
  t.repo.commit("Slipped in", { "b.txt": "b\n" });
  await t.decide(first.review, "continue_task");
  const second = await t.previewed();
  expect([second.review.follows, second.preview.commit_count]).toEqual([first.review.id, 2]);
  expect((await t.admin.get(`/reviews/${first.review.id}`)).outcome).not.toBe("proceed");
  await t.decide(second.review, "continue");
  expect((await answering).permissionDecision).toBe("allow");

  expect(await t.hook("PostToolUse", { ...call, tool_response: { stdout: "main -> main" } })).toBeUndefined();
  expect((await t.agent.get("/runs/run/calls")).items).toMatchObject([
    { call_id: call.tool_use_id, success: false, interrupted: true, unpermitted: false },
    { call_id: `${call.tool_use_id}~2`, success: true, unpermitted: false },
  ]);
  expect((await t.evidence()).effects.filter(({ succeeded }) => succeeded)).toMatchObject([
    { call_id: `${call.tool_use_id}~2` },
  ]);
  expect((await t.hook("PreToolUse", call)).permissionDecision).toBe("deny");
});

test("a push that is refused the second time is denied, and flagged if it runs all the same", async () => {
  const t = await setUp();
  const call = bash("git add -A && git commit -m Work && git push");
  const answering = t.hook("PreToolUse", call);
  const { review } = await t.previewed();
  t.repo.write({ "late.txt": "late\n" });
  await t.decide(review, "continue");
  await t.decide((await t.previewed()).review, "revise", { note: "Not that file" });
  expect(await answering).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("Not that file"),
  });
  await t.hook("PostToolUse", { ...call, tool_response: { stdout: "" } });
  expect((await t.agent.get("/runs/run")).unpermitted_count).toBe(1);
});

/** Passes requests on to the real server, and keeps them. `hides` are answered as a server without that route would. */
async function listenIn(hides = /^$/) {
  const requests = [];
  const proxy = await localServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = (await text(request)) || undefined;
    requests.push(`${method} ${url} ${body}`);
    const reply = await fetch(server.url + url.replace(hides, "/absent"), {
      method,
      body,
      headers: { authorization: headers.authorization },
    });
    response.writeHead(reply.status).end(await reply.text());
  });
  onTestFinished(proxy.close);
  return { url: proxy.url, requests };
}

async function pushInOneTurn(t, waitForCard) {
  await t.prompt();
  t.repo.commit("Work", { "a.txt": "private words\n" });
  const answering = t.hook("PreToolUse", bash("git push"));
  await t.decide(await waitForCard(), "continue");
  expect([(await answering).permissionDecision, await t.hook("Stop")]).toEqual(["allow", undefined]);
}

test("a server that does not announce evidence is sent nothing new", async () => {
  const { url, requests } = await listenIn(/\/capabilities$/);
  const t = await setUp({ url });
  await pushInOneTurn(t, t.nextCard);
  expect(requests.join("\n")).not.toMatch(/sightings|preview|repository|branch|follows/);
});

test("with diffs off, no line of a file leaves the machine; and a routine call is one request", async () => {
  const { url, requests } = await listenIn();
  const t = await setUp({ url });
  await t.admin.put(`/projects/${t.slug}/policy`, {
    ...(await t.admin.get(`/projects/${t.slug}/policy`)),
    diffs: false,
  });
  await pushInOneTurn(t, async () => (await t.previewed()).review);
  expect(requests.join("\n")).not.toContain("private words");
  expect((await t.evidence()).files).toMatchObject([{ path: "a.txt", additions: 1, diff: null }]);
  requests.length = 0;
  await t.hook("PreToolUse", bash("ls"));
  expect(requests).toHaveLength(1);
});

test("`runs status` passes only a completed run in which whatever was refused later went through", async () => {
  const t = await newProject(server.url);
  async function status(flags = ["--json"], run = "run") {
    const { code, stdout } = await holdpoint(["runs", "status", run, ...flags], {
      env: { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key },
    });
    return [code, flags.length > 0 ? JSON.parse(stdout).problems.map(({ kind }) => kind) : stdout];
  }
  await t.decide(await t.drift("a"), "reorient", { note: "Again" });
  await t.decide((await t.propose("git push")).review, "revise", { note: "Later" });
  expect(await status()).toEqual([3, ["not_completed", "refused", "refused"]]);
  await t.pre("a", { attempt: 2 });
  await t.post("a", { attempt: 2 });
  const again = await t.propose("git push");
  await t.decide(again.review, "continue");
  await t.observe(again, true);
  await t.agent.post("/runs/run/end", { status: "completed" });
  expect(await status()).toEqual([0, []]);

  await t.agent.put("/runs/run", {});
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "deny", command: "make deploy" }] });
  await t.propose("make deploy");
  const { review } = await t.propose("npm publish", { timeout_seconds: 1 });
  await t.agent.get(`/reviews/${review.id}?wait=10`);
  await t.agent.post("/runs/run/end", { status: "completed" });
  expect(await status([])).toEqual([
    3,
    expect.stringMatching(/Nobody answered in time: .*npm publish\n.*\nDenied.*make deploy/),
  ]);
  expect((await status([], "absent"))[0]).toBe(1);
});
