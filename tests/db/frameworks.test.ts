import { setTimeout as sleep } from "node:timers/promises";
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { Command, interrupt } from "@langchain/langgraph";
import { tool as openAiTool } from "@openai/agents-core";
import { tool as aiTool, generateText } from "ai";
import { tool } from "langchain";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { Holdpoint } from "@/sdk";
import * as ai from "@/sdk/ai";
import { guardTools, invokeWithReviews } from "@/sdk/langgraph";
import * as openAi from "@/sdk/openai-agents";
import { setUp as setUpProject } from "../support/api-server";
import {
  ADAPTERS,
  ALLOW_ALL,
  aiModel,
  graphOf,
  startAgent,
  THREAD,
  toolNodeOf,
  toolTexts,
} from "../support/frameworks";

// What only one framework has. What all adapters share is in adapters.test.ts.

async function setUp() {
  const t = await setUpProject();
  const seen = new Set();
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  return { ...t, run, nextCard: () => t.nextReview(seen) };
}

function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

const inCents = z.object({ amount: z.number().transform((dollars) => dollars * 100) });

describe("the AI SDK", () => {
  test("a tool that runs elsewhere is refused rather than passed unguarded", async () => {
    const { run } = await setUp();
    expect(() => ai.guardTools(run, { remote: { inputSchema: z.object({}) } })).toThrow("remote has no execute");
  });

  test("a call that waited for needsApproval is transformed once, and runs once if that approval is sent twice", async () => {
    const t = await setUp();
    const execute = vi.fn(() => "Paid");
    const tools = ai.guardTools(t.run, { pay: aiTool({ inputSchema: inCents, needsApproval: true, execute }) });
    const model = aiModel(['{"amount": 12}']);
    const prompt = { role: "user", content: "Pay" };
    const { content, response } = await generateText({ model, tools, messages: [prompt] });
    const approval = { type: "tool-approval-response", approvalId: content.at(-1).approvalId, approved: true };
    const messages = JSON.stringify([prompt, ...response.messages, { role: "tool", content: [approval] }]);
    const send = () => generateText({ model, tools, messages: JSON.parse(messages) });
    const first = send();
    const card = await t.nextCard();
    await t.decide(card, "edit", { edits: card.request.args });
    await first;
    await send();
    expect([card.request.args, execute.mock.calls.map(([args]) => args)]).toEqual([{ amount: 12 }, [{ amount: 1200 }]]);
  });

  test("a value of unknown origin is shown as it will run, and takes no edit", async () => {
    const t = await setUp();
    const { pay } = ai.guardTools(t.run, { pay: aiTool({ inputSchema: inCents, execute: (args) => args }) });
    const paid = pay.execute({ amount: 1200 }, { toolCallId: "1", messages: [] });
    const card = await t.nextCard();
    await t.decide(card, "continue");
    expect([card.request.args, await paid]).toEqual([{ amount: 1200 }, { amount: 1200 }]);
    expect(card.actions).not.toContain("edit");
  });

  test("an id that the provider uses again later in the conversation is a new call", async () => {
    const { run } = await setUp();
    const { get_time } = ai.guardTools(run, { get_time: aiTool({ inputSchema: z.object({}), execute: () => "Noon" }) });
    const ask = (content) => get_time.execute({}, { toolCallId: "call_0", messages: [{ role: "user", content }] });
    expect([await ask("What time is it?"), await ask("And now?")]).toEqual(["Noon", "Noon"]);
  });
});

test("the wait for a person counts neither against an OpenAI tool's timeout nor as its output", async () => {
  const slow = await startAgent(await setUpProject(), "OpenAI Agents", { more: { timeoutMs: 300 } });
  const card = await slow.nextCard();
  await sleep(400);
  await slow.decide(card, "continue");
  const outputSchema = z.object({ paid: z.number() });
  const typed = await startAgent(await setUpProject(), "OpenAI Agents", { more: { outputSchema } });
  await typed.decide(await typed.nextCard(), "revise", { note: "Not today" });
  expect([await slow.told, await typed.told]).toEqual([["Paid 50"], [expect.stringContaining("Not today")]]);
});

describe("LangGraph's ToolNode", () => {
  const toolOf = (name, work) => tool(work, { name, description: name, schema: z.object({ to: z.string() }) });
  const calling = (...calls) => ({
    messages: [new AIMessage({ content: "", tool_calls: calls.map(([name, to]) => ({ id: to, name, args: { to } })) })],
  });
  const THREE = () => calling(["pay", "a"], ["pay", "b"], ["pay", "c"]);
  const asking = (work) => (args) => {
    interrupt({ action_request: { action: "pay", args }, config: ALLOW_ALL });
    return work(args);
  };
  function watchWarnings() {
    const emit = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => emit.mockRestore());
    return () => emit.mock.calls.map(([, options]) => options?.code).filter((code) => code?.startsWith("HOLDPOINT"));
  }

  test("three guarded calls take three approvals, and run three times", async () => {
    const t = await setUp();
    const pay = vi.fn(({ to }) => `Paid ${to}`);
    const done = toolNodeOf(guardTools(t.run, [toolOf("pay", pay)])).invoke(THREE(), THREAD);
    for (const _ of "abc") await t.decide(await t.nextCard(), "continue");
    expect([toolTexts((await done).messages), pay.mock.calls.length]).toEqual([["Paid a", "Paid b", "Paid c"], 3]);
  });

  test("a guarded call runs once, and keeps its result, when another tool's interrupt starts the node again", async () => {
    const t = await setUp();
    const pay = vi.fn(({ to }) => `Paid ${to}`);
    const paid = () => vi.waitFor(async () => expect((await t.events("call.observed")).length).toBe(1), 10_000);
    const graph = toolNodeOf([
      ...guardTools(t.run, [toolOf("pay", pay)]),
      toolOf("ask", () => paid().then(() => interrupt("Why?"))),
    ]);
    const paused = graph.invoke(calling(["pay", "a"], ["ask", "b"]), THREAD);
    await t.decide(await t.nextCard(), "continue", { note: "Be kind" });
    await paused;
    const { messages } = await graph.invoke(new Command({ resume: "Because" }), THREAD);
    expect([toolTexts(messages), pay.mock.calls.length]).toEqual([
      [expect.stringMatching(/^Paid a\n\n[^\n]*Be kind$/), "Because"],
      1,
    ]);
  });

  test("a guarded tool's Command gets the note, its error status is a failure, and no way of calling it is unguarded", async () => {
    const t = await setUp();
    const message = new ToolMessage({ tool_call_id: "a", status: "error", content: "No funds" });
    const [pay] = guardTools(t.run, [toolOf("pay", () => new Command({ update: { messages: [message] } }))]);
    const done = toolNodeOf([pay]).invoke(calling(["pay", "a"]), THREAD);
    await t.decide(await t.nextCard(), "continue", { note: "Be kind" });
    expect(toolTexts((await done).messages)).toEqual([expect.stringMatching(/^No funds.*Be kind/s)]);
    expect((await t.agent.get("/runs/run/call-log")).items).toMatchObject([{ ok: false, error: "No funds" }]);

    await t.admin.post("/runs/run/stop");
    const args = { to: "b" };
    for (const call of [() => pay.call(args), () => pay.batch([args]), () => pay.withConfig({}).invoke(args)])
      await expect(call()).rejects.toMatchObject({ code: "stopped" });
  });

  test("tools that each call interrupt() in one node are warned of before anybody approves", async () => {
    const [t, warnings] = [await setUp(), watchWarnings()];
    const graph = toolNodeOf([toolOf("pay", asking(String))]);
    const done = invokeWithReviews(t.run, graph, THREE(), THREAD).catch(({ code }) => code);
    const card = await t.nextCard();
    expect(warnings()).toEqual(["HOLDPOINT_INTERRUPT_IN_PARALLEL_TOOLS"]);
    await t.decide(card, "stop");
    expect(await done).toBe("stopped");
  });

  test("one tool's interrupt is not warned of, and its note is kept in the thread", async () => {
    const [t, warnings] = [await setUp(), watchWarnings()];
    const graph = toolNodeOf([
      toolOf(
        "send",
        asking(() => "Sent"),
      ),
    ]);
    const own = { handleToolEnd: vi.fn() };
    const done = invokeWithReviews(t.run, graph, calling(["send", "a"]), { ...THREAD, callbacks: [own] });
    await t.decide(await t.nextCard(), "continue", { note: "Be kind" });
    await done;
    const { values } = await graph.getState(THREAD);
    expect([toolTexts(values.messages), warnings()]).toEqual([[expect.stringMatching(/^Sent.*Be kind/s)], []]);
    expect(own.handleToolEnd).toHaveBeenCalledOnce();
  });
});

describe("LangGraph's interrupts", () => {
  const ask = (args) => () => interrupt({ action_request: { action: "pay", args }, config: ALLOW_ALL })[0].type;

  test("a crash between two answers loses neither", async () => {
    const t = await setUp();
    const graph = graphOf({ a: ask({ to: "a" }), b: ask({ to: "b" }) });
    const crash = new AbortController();
    const first = invokeWithReviews(t.run, graph, { said: [] }, THREAD, { signal: crash.signal }).catch(() => {});
    const cards = [await t.nextCard(), await t.nextCard()];
    const propose = vi.spyOn(t.run, "propose");
    await t.decide(cards[0], "continue");
    await vi.waitFor(() => expect(propose).toHaveResolved(), 10_000);
    crash.abort();
    await first;

    const again = invokeWithReviews(t.run, graph, null, THREAD);
    await t.decide(cards[1], "revise");
    expect((await again).said.sort()).toEqual(["accept", "response"]);
    expect((await t.admin.get("/reviews")).items).toHaveLength(2);
  });

  test("one yes does not answer the same request made again, and plain text is a question", async () => {
    const t = await setUp();
    const graph = graphOf({ a: () => [ask({})(), ask({})(), interrupt("Why?")] });
    const result = invokeWithReviews(t.run, graph, { said: [] }, THREAD);
    await t.decide(await t.nextCard(), "continue");
    await t.decide(await t.nextCard(), "revise");
    await t.decide(await t.nextCard(), "answer", { note: "Because" });
    expect((await result).said).toEqual([["accept", "response", "Because"]]);
  });

  test("arguments that a card cannot show leave the graph paused", async () => {
    const t = await setUp();
    const graph = graphOf({ a: ask({ to: new Set(["a"]) }) });
    await expect(invokeWithReviews(t.run, graph, { said: [] }, THREAD)).rejects.toThrow("cannot show the argument to");
    expect([(await graph.getState(THREAD)).next, (await t.admin.get("/reviews")).items]).toEqual([["a"], []]);
  });
});

describe("during a pilot", () => {
  async function inPilot() {
    const t = await setUp();
    await t.admin.put(`/projects/${t.slug}/policy`, { pilot: true });
    return { ...t, execute: vi.fn(() => "Paid") };
  }

  test("a graph's interrupt still waits for a person", async () => {
    const t = await inPilot();
    const request = { action_request: { action: "pay", args: { amount: 12 } }, config: ALLOW_ALL };
    const done = invokeWithReviews(t.run, graphOf({ pay: () => interrupt([request])[0].type }), { said: [] }, THREAD);
    await t.decide(await t.nextCard(), "revise", { note: "No" });
    expect((await done).said).toEqual(["response"]);
  });

  test("a tool's own needsApproval still applies", async () => {
    const { run, execute } = await inPilot();
    const tools = ai.guardTools(run, { pay: aiTool({ inputSchema: inCents, needsApproval: true, execute }) });
    const { content } = await generateText({ model: aiModel(['{"amount": 12}']), tools, prompt: "Pay" });
    expect([content.at(-1).type, execute.mock.calls]).toEqual(["tool-approval-request", []]);

    const own = { name: "pay", description: "Pays", parameters: z.object({}), needsApproval: true, execute };
    expect(await openAi.guardTools(run, [openAiTool(own)])[0].needsApproval()).toBe(true);
  });
});

test.each(["batched", "per call"])(
  "a replay that has lost the yes to another does not run the tool that the other is still in (%s)",
  async (mode) => {
    const [inTool, lateReplayWaits, lateReplayEnded] = [gate(), gate(), gate()];
    const t = await setUp();
    const paid = [];
    async function pay(args) {
      if (paid.push(args) > 1) return "Paid again";
      inTool.open();
      await lateReplayEnded.opened;
      return "Paid";
    }
    // The late replay learns of the yes only once the first is inside the tool.
    const wait = t.run.reviews.wait.bind(t.run.reviews);
    let waiters = 0;
    vi.spyOn(t.run.reviews, "wait").mockImplementation(async (...given) => {
      if (++waiters === 2) {
        lateReplayWaits.open();
        await inTool.opened;
      }
      return wait(...given);
    });
    const spec = { pay, schema: z.object({ amount: z.number() }), calls: ['{"amount": 50}'] };
    const replay = ADAPTERS[`LangChain middleware, ${mode}`](t.run, spec);
    const first = replay();
    const card = await t.nextCard();
    await vi.waitUntil(() => waiters === 1);
    const second = replay().finally(lateReplayEnded.open);
    await lateReplayWaits.opened;
    await t.decide(card, "continue");
    const [, told] = await Promise.all([first, second]);
    expect(paid).toEqual([{ amount: 50 }]);
    expect(told).toEqual([expect.stringContaining("already")]);
  },
);
