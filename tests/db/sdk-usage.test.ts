import { AIMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { MemorySaver } from "@langchain/langgraph";
import { Agent, Runner, tool, Usage } from "@openai/agents-core";
import { generateText } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createAgent } from "langchain";
import { expect, onTestFinished, test } from "vitest";
import { Holdpoint } from "@/sdk";
import * as ai from "@/sdk/ai";
import * as langgraph from "@/sdk/langgraph";
import * as openAi from "@/sdk/openai-agents";
import { setUp as setUpProject } from "../support/api-server";
import { commitment } from "../support/client";
import { THREAD } from "../support/frameworks";
import { localServer } from "../support/local-server";

async function setUp() {
  const t = await setUpProject();
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  /** The usage of a step that does this work. */
  async function usageOf(step_id, work) {
    await run.step(commitment(step_id), async () => ({ actual_output: Boolean(await work()), met_commitment: true }));
    return (await t.agent.get(`/runs/run/steps/${step_id}/evidence`)).usage?.models;
  }
  return { run, usageOf };
}

test("usage adds up within a step, also when it is added at once, and a bad count spoils nothing", async () => {
  const { run, usageOf } = await setUp();
  const add = (input_tokens, options?) => run.addUsage({ model: "m", input_tokens }, options);
  expect(await add(1)).toBe(false);
  await expect(add(-1)).rejects.toThrow("whole numbers");
  expect(await usageOf("a", () => Promise.all([add(1), add(2), add(4)]))).toMatchObject([
    { model: "m", input_tokens: 7 },
  ]);
  expect(await usageOf("b", () => add(8))).toMatchObject([{ input_tokens: 8 }]);
  expect(await add(16, { step_id: "a" })).toBe(true);
  expect((await run.info()).usage).toEqual({ input_tokens: 31, output_tokens: 0, cost_usd: null });
});

test("a server from before evidence is not sent usage", async () => {
  const paths = [];
  const older = await localServer((request, response) => {
    paths.push(request.url);
    if (request.url.endsWith("/runs/run")) response.end('{"id":"run"}');
    else response.writeHead(404).end('{"code":"not_found","detail":"No such route."}');
  });
  onTestFinished(older.close);
  const run = await new Holdpoint({ url: older.url, key: "k" }).run("run");
  expect([await run.addUsage({ model: "m" }), await run.addUsage({ model: "m" })]).toEqual([false, false]);
  expect(paths).toEqual(["/api/v1/runs/run", "/api/v1/capabilities"]);
});

function langchainAgent() {
  const usage_metadata = { input_tokens: 30, output_tokens: 4, total_tokens: 34 };
  const model = fakeModel().respond(
    new AIMessage({ content: "Hi", usage_metadata, response_metadata: { model_name: "m" } }),
  );
  return [createAgent({ model, checkpointer: new MemorySaver() }), { messages: [{ role: "user", content: "Hi" }] }];
}

test.each(
  Object.entries({
    "the AI SDK"(run) {
      const usage = { inputTokens: { total: 30 }, outputTokens: { total: 4 } };
      const doGenerate = async () => ({ content: [], finishReason: { unified: "stop" }, usage, warnings: [] });
      return generateText({
        model: new MockLanguageModelV3({ modelId: "m", doGenerate }),
        prompt: "Hi",
        onStepFinish: ai.usageReporter(run),
      });
    },
    async "OpenAI Agents, reported twice"(run) {
      const output = [
        { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text: "Hi" }] },
      ];
      const model = {
        getResponse: async () => ({ output, usage: new Usage({ requests: 1, inputTokens: 30, outputTokens: 4 }) }),
      };
      const runner = new Runner({ tracingDisabled: true, modelProvider: { getModel: () => model } });
      const result = await runner.run(new Agent({ name: "a", model: "m" }), "Hi");
      await openAi.reportUsage(run, result);
      await openAi.reportUsage(run, result);
    },
    "LangGraph under invokeWithReviews": (run) => langgraph.invokeWithReviews(run, ...langchainAgent(), THREAD),
    "LangGraph with a reporter of its own too": (run) =>
      langgraph.invokeWithReviews(run, ...langchainAgent(), { ...THREAD, callbacks: [langgraph.usageReporter(run)] }),
  }),
)("%s gives its step each reply's tokens once", async (_, work) => {
  const { run, usageOf } = await setUp();
  expect(await usageOf("a", () => work(run))).toMatchObject([{ model: "m", input_tokens: 30, output_tokens: 4 }]);
});

test("a watched OpenAI runner reports a reply before its calls run, and reportUsage adds nothing twice", async () => {
  const { run, usageOf } = await setUp();
  const replies = [
    { type: "function_call", callId: "c", name: "get_usage", arguments: "{}" },
    { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text: "Hi" }] },
  ];
  const usage = () => new Usage({ requests: 1, inputTokens: 30, outputTokens: 4 });
  const model = { getResponse: async () => ({ output: [replies.shift()], usage: usage() }) };
  const runner = new Runner({ tracingDisabled: true, modelProvider: { getModel: () => model } });
  const seen = [];
  const probe = tool({
    name: "get_usage",
    description: "Looks",
    parameters: { type: "object", properties: {}, required: [], additionalProperties: false },
    execute: async () => seen.push((await run.info()).usage?.input_tokens),
  });
  const agent = new Agent({ name: "a", model: "m", tools: openAi.guardTools(run, [probe], { read_only: true }) });
  openAi.watchUsage(run, runner);
  const models = await usageOf("a", async () => openAi.reportUsage(run, await runner.run(agent, "Hi")));
  expect([seen, models]).toMatchObject([[30], [{ model: "m", input_tokens: 60, output_tokens: 8 }]]);
});
