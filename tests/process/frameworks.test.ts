import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { interrupt } from "@langchain/langgraph";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { Holdpoint } from "@/sdk";
import { guardTools } from "@/sdk/ai";
import { invokeWithReviews } from "@/sdk/langgraph";
import { newProject } from "../support/client";
import { ALLOW_ALL, FRAMEWORKS, graphOf, THREAD } from "../support/frameworks";
import { holdpoint, startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function setUp() {
  const t = await newProject(server.url);
  return { ...t, run: await new Holdpoint({ url: t.url, key: t.key }).run("run") };
}

async function start(name, options = {}, more = undefined) {
  const t = await setUp();
  const paid = [];
  const told = FRAMEWORKS[name](t.run, ({ amount }) => paid.push(amount) && `Paid ${amount}`, options, more);
  told.catch(() => {});
  const review = options.timeout_seconds ? undefined : await t.nextReview();
  return { ...t, paid, told, review };
}

describe.each(Object.keys(FRAMEWORKS))("%s", (name) => {
  test("an approved call runs once, after the yes, and is reported", async () => {
    const t = await start(name);
    expect([t.paid, t.review.request.args]).toEqual([[], { amount: 50 }]);
    await t.decide(t.review, "continue");
    expect([await t.told, t.paid]).toEqual([expect.stringContaining("Paid 50"), [50]]);
    expect((await t.agent.get("/runs/run/call-log")).items).toMatchObject([{ tool: "pay", ok: true }]);
  });

  test("an edited call runs with the edit", async () => {
    const t = await start(name);
    await t.decide(t.review, "edit", { edits: { amount: 5 } });
    expect([await t.told, t.paid]).toEqual([expect.stringContaining("Paid 5"), [5]]);
  });

  test("a refusal reaches the model as text", async () => {
    const t = await start(name);
    await t.decide(t.review, "revise", { note: "Ask for a receipt" });
    expect([await t.told, t.paid]).toEqual([expect.stringContaining("Ask for a receipt"), []]);
  });

  test("an expiry is a refusal", async () => {
    const t = await start(name, { timeout_seconds: 1 });
    expect([await t.told, t.paid]).toEqual([expect.stringContaining("expired"), []]);
  });

  test("a stop runs nothing", async () => {
    const t = await start(name);
    await t.decide(t.review, "stop");
    expect([await t.told.catch(({ message }) => message), t.paid]).toEqual([
      expect.stringContaining("stopped this run"),
      [],
    ]);
  });
});

test("every adapter's wait rides out a restart", async () => {
  const agents = await Promise.all(Object.keys(FRAMEWORKS).map((name) => start(name)));
  await server.stop();
  server = await startServer(server);
  for (const t of agents) {
    await t.decide(t.review, "continue");
    expect([await t.told, t.paid]).toEqual([expect.stringContaining("Paid 50"), [50]]);
  }
});

test.each([
  ["LangChain, batched", { allowedDecisions: ["approve", "reject"] }],
  ["LangChain, per call", { allowedDecisions: ["approve", "reject"] }],
  ["OpenAI Agents", { inputGuardrails: [{ name: "any", run: async () => ({ behavior: { type: "allow" } }) }] }],
])("%s offers no edit that it could not apply", async (name, more) => {
  const t = await start(name, {}, more);
  expect(t.review.actions).not.toContain("edit");
  await t.decide(t.review, "continue");
  expect(await t.told).toContain("Paid 50");
});

test.each(["AI SDK", "OpenAI Agents"])("%s runs no edit that the tool's schema refuses", async (name) => {
  const t = await start(name);
  await t.decide(t.review, "edit", { edits: { amount: "all" } });
  expect([await t.told, t.paid]).toEqual([expect.stringMatching(/does not fit|Invalid/), []]);
});

test("the wait for a person counts neither against an OpenAI tool's timeout nor as its output", async () => {
  const slow = await start("OpenAI Agents", {}, { timeoutMs: 300 });
  await sleep(400);
  await slow.decide(slow.review, "continue");
  const typed = await start("OpenAI Agents", {}, { outputSchema: z.object({ paid: z.number() }) });
  await typed.decide(typed.review, "revise", { note: "Not today" });
  expect([await slow.told, await typed.told]).toEqual(["Paid 50", expect.stringContaining("Not today")]);
});

test("a tool that runs elsewhere is refused rather than passed unguarded", async () => {
  const { run } = await setUp();
  expect(() => guardTools(run, { remote: { inputSchema: z.object({}) } })).toThrow("remote has no execute");
});

test("parallel interrupts get a card each, and a replayed node no third", async () => {
  const t = await setUp();
  const ask = (to) => () =>
    `${to}: ${interrupt({ action_request: { action: "pay", args: { to } }, config: ALLOW_ALL })[0].type}`;
  const graph = graphOf({ a: ask("a"), b: ask("b") });
  const crash = new AbortController();
  const first = invokeWithReviews(t.run, graph, { said: [] }, THREAD, { signal: crash.signal });
  const seen = new Set();
  const cards = [await t.nextReview(seen), await t.nextReview(seen)];
  crash.abort();
  await expect(first).rejects.toThrow();

  const again = invokeWithReviews(t.run, graph, null, THREAD);
  for (const card of cards) await t.decide(card, card.request.args.to === "a" ? "revise" : "continue");
  expect((await again).said.sort()).toEqual(["a: response", "b: accept"]);
  expect((await t.admin.get("/reviews")).items).toHaveLength(2);
});

test("one yes does not answer the same request made again, and plain text is a question", async () => {
  const t = await setUp();
  const request = { action_request: { action: "get_balance", args: {} }, config: ALLOW_ALL };
  const graph = graphOf({ a: () => [interrupt(request)[0].type, interrupt(request)[0].type, interrupt("Why?")] });
  const result = invokeWithReviews(t.run, graph, { said: [] }, THREAD);
  const seen = new Set();
  await t.decide(await t.nextReview(seen), "continue");
  await t.decide(await t.nextReview(seen), "revise");
  await t.decide(await t.nextReview(seen), "answer", { note: "Because" });
  expect((await result).said).toEqual([["accept", "response", "Because"]]);
});

test.each(["langgraph", "ai-sdk", "openai-agents", "mcp"])("the example %s runs", async (name) => {
  const t = await newProject(server.url);
  const example = holdpoint([], {
    cli: resolve(`examples/${name}.mjs`),
    env: { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key },
  });
  await t.decide(await t.nextReview(), "continue");
  expect(await example).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/The model was told: (Refunded 120|The step was accepted)/),
  });
});
