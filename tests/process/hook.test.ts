import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { bash, hookOf } from "../support/claude-code";
import { ADMIN_TOKEN, newProject } from "../support/client";
import { localServer } from "../support/local-server";
import { startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

const PUSH = "git push origin fix";
const denied = (cause) => ({ permissionDecision: "deny", permissionDecisionReason: expect.stringMatching(cause) });

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function setUp(options = {}) {
  const t = await newProject(server.url);
  const [hook, seen] = [hookOf(t, options), new Set()];
  /** Sends an event that waits, and answers its card. */
  async function answered(name, fields, action, more = {}) {
    const output = hook(name, fields);
    const review = await t.nextReview(seen);
    await t.decide(review, action, more);
    return { ...(await output), review };
  }
  return { ...t, hook, seen, answered };
}

describe("tool calls", () => {
  test("a routine call gets no opinion; a person's yes and a grant get allow, until the next prompt", async () => {
    const t = await setUp();
    await t.hook("UserPromptSubmit", { prompt: "Ship it" });
    expect(await t.hook("PreToolUse", bash("npm test"))).toBeUndefined();
    expect(await t.answered("PreToolUse", bash(PUSH), "continue_task", { note: "Then tag it" })).toMatchObject({
      permissionDecision: "allow",
      additionalContext: expect.stringContaining("Then tag it"),
    });
    expect((await t.hook("PreToolUse", bash(PUSH))).permissionDecision).toBe("allow");
    const bySubAgent = await t.answered(
      "PreToolUse",
      bash(PUSH, { agent_id: "a1", agent_type: "Explore" }),
      "continue",
    );
    expect(bySubAgent.review.request).toMatchObject({ task_id: "a1", source_agent: "Explore" });
    await t.hook("UserPromptSubmit", { prompt: "Something else" });
    expect(await t.answered("PreToolUse", bash(PUSH), "revise", { note: "Not now" })).toMatchObject(denied("Not now"));
  });

  test("an edit replaces the input, and the workspace is the project wherever the agent has moved", async () => {
    const t = await setUp();
    const write = {
      tool_name: "Write",
      tool_input: { file_path: "/home/dev/other/a", content: "" },
      tool_use_id: "w",
      cwd: "/home/dev/other",
    };
    const edits = { file_path: "/home/dev/app/a", content: "" };
    expect((await t.answered("PreToolUse", write, "edit", { edits })).updatedInput).toEqual(edits);
  });

  test("the model hears of an edit, and one that Claude Code would round is denied", async () => {
    const t = await setUp();
    async function edited(account) {
      const call = { tool_name: "mcp__bank__pay", tool_input: { account: 1 }, tool_use_id: account };
      const output = t.hook("PreToolUse", call);
      const { id } = await t.nextReview(t.seen);
      await t.admin.post(`/reviews/${id}/decision`, `{"action":"edit","edits":{"account":${account}}}`);
      return output;
    }
    expect(await edited("9007199254740992")).toMatchObject({
      updatedInput: { account: 2 ** 53 },
      additionalContext: expect.stringContaining('{"account":9007199254740992}'),
    });
    expect(await edited("9007199254740993")).toMatchObject(denied("would get 9007199254740993 as 9007199254740992"));
  });

  test("a plan is a plan review, and a question is answered with labels", async () => {
    const t = await setUp();
    const tool_input = { plan: "# Plan\n1. Test" };
    expect(
      await t.answered("PreToolUse", { tool_name: "ExitPlanMode", tool_input, tool_use_id: "p" }, "continue"),
    ).toMatchObject({
      permissionDecision: "allow",
      updatedInput: tool_input,
      review: { kind: "plan" },
    });
    const questions = [
      { question: "Which?", multiSelect: true, options: [{ label: "A", description: "First" }, { label: "B" }] },
    ];
    const ask = { tool_name: "AskUserQuestion", tool_input: { questions }, tool_use_id: "q" };
    expect((await t.answered("PreToolUse", ask, "answer", { answers: [["A: First", "B"]] })).updatedInput).toEqual({
      questions,
      answers: { "Which?": "A, B" },
    });
    expect(await t.hook("PostToolUse", { ...ask, tool_response: {} })).toBeUndefined();
  });

  test("a call that only a pilot passed gets no opinion, even from an unattended hook", async () => {
    const t = await setUp({ flags: ["--unattended"] });
    await t.admin.put(`/projects/${t.slug}/policy`, { pilot: true, rules: [{ effect: "deny", command: "sudo" }] });
    for (const command of [PUSH, "sudo ls"]) expect(await t.hook("PreToolUse", bash(command))).toBeUndefined();
    expect((await t.answered("PermissionRequest", bash(PUSH), "continue")).decision).toEqual({ behavior: "allow" });
  });

  test("only an unattended hook allows routine calls and takes Claude Code's own prompts", async () => {
    expect(await (await setUp()).hook("PermissionRequest", bash("ls"))).toBeUndefined();
    const t = await setUp({ flags: ["--unattended"] });
    expect((await t.hook("PreToolUse", bash("ls"))).permissionDecision).toBe("allow");
    expect((await t.answered("PermissionRequest", bash("ls"), "continue")).decision).toEqual({ behavior: "allow" });
    expect((await t.answered("PermissionRequest", bash("ls"), "revise", { note: "No" })).decision).toEqual({
      behavior: "deny",
      message: expect.stringMatching(/refused this call.*No$/),
    });
  });
});

describe("turns", () => {
  test("a failing check stops the turn at a person, and a reorient keeps the agent working", async () => {
    const t = await setUp();
    const transcript_path = join(tempFolder(), "t.jsonl");
    const line = (type, content) => JSON.stringify({ type, sessionId: "run", message: { content } });
    const reply = [
      { type: "text", text: "I will fix the parser" },
      { type: "tool_use", id: "t1", name: "Bash", input: { command: "npm test" } },
    ];
    writeFileSync(transcript_path, [line("user", "Fix the test"), line("assistant", reply)].join("\n"));
    await t.hook("UserPromptSubmit", { prompt: "Fix the test", prompt_id: "p1" });
    const call = bash("npm test");
    await t.hook("PreToolUse", call);
    expect(
      (await t.hook("PostToolUseFailure", { ...call, error: "Exit code 1\n1 failed" })).additionalContext,
    ).toBeTruthy();
    expect(
      await t.answered("Stop", { transcript_path, last_assistant_message: "Fixed" }, "reorient", {
        note: "It still fails",
      }),
    ).toMatchObject({
      decision: "block",
      reason: expect.stringContaining("It still fails"),
      review: { reasons: ["failing_check"] },
    });
    expect(await t.hook("Stop", { last_assistant_message: "Now fixed", stop_hook_active: true })).toBeUndefined();
    expect((await t.agent.get("/runs/run/trail")).items).toMatchObject([
      { step_id: "p1", pre: { interpretation: "I will fix the parser" }, outcome: "revise" },
      { step_id: "p1", attempt: 2, post: { actual_output: "Now fixed" }, outcome: "proceed" },
    ]);
  });

  test.each(["SIGKILL", "SIGTERM"])("after %s, no card outlives the next prompt", async (signal) => {
    const t = await setUp();
    await t.hook("UserPromptSubmit", { prompt: "One" });
    const waiting = t.hook("PreToolUse", bash(PUSH));
    const review = await t.nextReview();
    await sleep(200);
    waiting.child.kill(signal);
    await waiting.catch(() => {});
    await t.hook("UserPromptSubmit", { prompt: "Two" });
    expect((await t.admin.get(`/reviews/${review.id}`)).status).toBe("withdrawn");
    expect((await t.agent.get("/runs/run/trail")).items).toMatchObject([
      { post: { actual_output: "[The turn was interrupted.]" } },
      { post: null },
    ]);
  });

  test("a background task's notice neither ends the turn nor clears its failures", async () => {
    const t = await setUp();
    await t.hook("UserPromptSubmit", { prompt: "Build", prompt_id: "p1" });
    for (let tries = 0; tries < 3; tries++) await t.ran("make", false);
    const { review } = await t.propose(PUSH);
    await t.hook("UserPromptSubmit", { prompt: "<task-notification><summary>Done</summary>", prompt_id: "p1" });
    expect([(await t.admin.get(`/reviews/${review.id}`)).status, (await t.propose("make")).route]).toEqual([
      "pending",
      "deny",
    ]);
    expect((await t.agent.get("/runs/run/trail")).items).toMatchObject([{ post: null }]);
  });

  test("what was saved before compaction comes back after it, with the agent's own tasks", async () => {
    const t = await setUp();
    await t.agent.post("/contexts/app/snapshots", { tasks: [{ id: "own", title: "Write the docs" }] });
    await t.hook("UserPromptSubmit", { prompt: "Fix the parser" });
    await t.hook("PreToolUse", {
      tool_name: "TodoWrite",
      tool_use_id: "t",
      tool_input: { todos: [{ content: "Read the lexer", status: "in_progress" }] },
    });
    expect([
      await t.hook("SessionStart", { source: "compact" }),
      await t.hook("PreCompact", { trigger: "auto" }),
    ]).toEqual([undefined, undefined]);
    expect((await t.hook("SessionStart", { source: "compact" })).additionalContext).toMatch(
      /Active task: Read the lexer.*Fix the parser.*Write the docs/s,
    );
  });

  test("compaction keeps grants; a resume reopens the run and ends them", async () => {
    const t = await setUp();
    const active = async () => (await t.agent.get("/grants")).items.length;
    await t.answered("PreToolUse", bash(PUSH), "continue_task");
    await t.hook("SessionStart", { source: "compact" });
    expect(await active()).toBe(1);
    await t.hook("SessionStart", { source: "resume" });
    expect(await active()).toBe(0);
    await t.hook("SessionEnd");
    expect((await t.agent.get("/runs/run")).status).toBe("completed");
    await t.hook("SessionStart", { source: "resume" });
    expect((await t.agent.get("/runs/run")).status).toBe("running");
  });

  test("a stopped session stays stopped", async () => {
    const t = await setUp();
    expect(await t.answered("PreToolUse", bash(PUSH), "stop")).toMatchObject(denied("stopped this run"));
    expect((await t.hook("UserPromptSubmit", { prompt: "Go on" })).systemMessage).toContain("stopped this session");
    expect(await t.hook("PreToolUse", bash("ls"))).toMatchObject(denied("no more tools"));
  });
});

describe("a session's end says what happened", () => {
  const OVERLOADED = "API Error: 529 Overloaded";
  async function working() {
    const t = await setUp();
    await t.hook("UserPromptSubmit", { prompt: "Ship it", prompt_id: "p1" });
    const end = (fields) =>
      t.hook("SessionEnd", fields).then(async (output) => output ?? (await t.agent.get("/runs/run")).status);
    return { ...t, end, report: async () => (await t.agent.get("/runs/run/steps/p1")).post };
  }

  test("an API error fails it, unless a later turn goes well", async () => {
    const t = await working();
    await t.hook("StopFailure", { error: "server_error", last_assistant_message: OVERLOADED });
    expect([(await t.report()).error, await t.end()]).toEqual([OVERLOADED, "failed"]);
    await t.hook("UserPromptSubmit", { prompt: "Again" });
    await t.hook("Stop", { last_assistant_message: "Shipped" });
    expect(await t.end()).toBe("completed");
  });

  test("without StopFailure, the transcript tells of the error", async () => {
    const t = await working();
    const transcript_path = join(tempFolder(), "t.jsonl");
    const message = { model: "<synthetic>", content: [{ type: "text", text: OVERLOADED }] };
    writeFileSync(transcript_path, JSON.stringify({ type: "assistant", isApiErrorMessage: true, message }));
    expect([await t.end({ transcript_path }), (await t.report()).error]).toEqual(["failed", OVERLOADED]);
  });

  test.each([
    ["a call's card", "PreToolUse", bash(PUSH)],
    ["the review of its turn", "Stop", { last_assistant_message: "Shipped" }],
    ["a background sub-agent's card", "PreToolUse", bash(PUSH, { agent_id: "a1", prompt_id: "p1" })],
  ])("being killed while %s waits aborts it, whether or not the hook withdrew the card", async (_, name, fields) => {
    for (const withdrawn of [true, false]) {
      const t = await working();
      if (name === "Stop") await t.admin.put("/runs/run", { mode: "human" });
      if (fields.agent_id) await t.hook("Stop", { last_assistant_message: "It goes on in the background" });
      const waiting = t.hook(name, fields);
      const { id } = await t.nextReview();
      waiting.child.kill("SIGKILL");
      await waiting.catch(() => {});
      if (withdrawn) await t.agent.post(`/reviews/${id}/withdraw`);
      expect([await t.end(), (await t.admin.get(`/reviews/${id}`)).status]).toEqual(["aborted", "withdrawn"]);
    }
  });
});

describe("every failure is a denial that names its cause", () => {
  const answer = (status, body) => (_request, response) => response.writeHead(status).end(body);
  test.each([
    ["no answer", () => {}, /no answer in \d s/],
    ["a 500", answer(500, "oops"), /HTTP 500/],
    ["HTML", answer(200, "<html>"), /did not answer in JSON/],
    ["JSON that is no routing", answer(200, "{}"), /Do no more work/],
  ])("%s", async (_, handler, cause) => {
    const other = await localServer(handler);
    onTestFinished(other.close);
    expect(await hookOf({ url: other.url, key: "k" })("PreToolUse", bash("ls"))).toMatchObject(denied(cause));
  });

  test("a dead server, which blocks no other event", async () => {
    const hook = hookOf({ url: "http://127.0.0.1:1", key: "k" });
    expect(await Promise.all([hook("PreToolUse", bash("ls")), hook("Stop")])).toEqual([
      expect.objectContaining(denied("ECONNREFUSED")),
      { systemMessage: expect.stringContaining("ECONNREFUSED") },
    ]);
  });

  test("a revoked key, a personal token, no key, a wrong flag, broken stdin, an oversized call, an expiry", async () => {
    const t = await setUp();
    const call = (options, fields = bash("ls")) => hookOf(t, options)("PreToolUse", fields);
    expect(await call({ env: { HOLDPOINT_KEY: ADMIN_TOKEN } })).toMatchObject(denied("personal token"));
    expect(await call({ env: { HOLDPOINT_TOKEN: ADMIN_TOKEN } })).toMatchObject(denied("personal token"));
    expect(await call({ env: { HOLDPOINT_KEY: "" } })).toMatchObject(denied("No agent key"));
    expect(await call({ flags: ["--unatended"] })).toMatchObject(denied("--unatended"));
    for (const stdin of ["", '{"hook_event', "null"]) expect(await call({}, stdin)).toMatchObject(denied("stdin"));
    expect(await call({}, { tool_name: "Bash" })).toMatchObject(denied("tool_use_id"));
    expect(await call({}, bash("x".repeat(9e6)))).toMatchObject(denied("too large"));
    expect(await call({ flags: ["--timeout=1"] }, bash(PUSH))).toMatchObject(denied("expired"));
    await t.admin.delete(`/projects/${t.slug}/keys/${t.keyId}`);
    expect(await call({})).toMatchObject(denied("revoked"));
  });

  test("but a wait under way rides out a long restart", async () => {
    const t = await setUp();
    const waiting = t.hook("PreToolUse", bash(PUSH));
    const review = await t.nextReview();
    await server.stop();
    await sleep(4_000);
    server = await startServer(server);
    await t.decide(review, "continue");
    expect((await waiting).permissionDecision).toBe("allow");
  });
});
