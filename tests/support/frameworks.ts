import { AIMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { Annotation, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { Agent, tool as openAiTool, Runner, Usage } from "@openai/agents-core";
import { tool as aiTool, generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createAgent, humanInTheLoopMiddleware, tool as langchainTool } from "langchain";
// The Agents SDK refuses the transforms of Zod 4, and every framework takes Zod 3.
import { z } from "zod/v3";
import { Holdpoint } from "@/sdk";
import * as ai from "@/sdk/ai";
import { parse } from "@/sdk/json";
import * as langgraph from "@/sdk/langgraph";
import * as openAi from "@/sdk/openai-agents";

export const THREAD = { configurable: { thread_id: "thread" } };

export const ALLOW_ALL = { allow_accept: true, allow_edit: true, allow_respond: true, allow_ignore: true };

/** A graph whose nodes all run at once, each adding its result to `said`. */
export function graphOf(nodes) {
  const State = Annotation.Root({ said: Annotation({ reducer: (all, more) => [...all, ...more], default: () => [] }) });
  const graph = new StateGraph(State);
  for (const [name, node] of Object.entries(nodes))
    graph.addNode(name, async () => ({ said: [await node()] })).addEdge(START, name);
  return graph.compile({ checkpointer: new MemorySaver() });
}

/** A graph of one `ToolNode`, which runs the calls of the last message. */
export const toolNodeOf = (tools) =>
  new StateGraph(MessagesAnnotation)
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "tools")
    .compile({ checkpointer: new MemorySaver() });

export const toolTexts = (messages) =>
  messages
    .filter(({ type }) => type === "tool")
    .sort((a, b) => a.tool_call_id.localeCompare(b.tool_call_id))
    .map(({ content }) => content);

const modelCalls = (calls) => calls.map((text, index) => ({ id: `c${index}`, name: "pay", args: JSON.parse(text) }));
const payTool = ({ pay, schema }) => langchainTool(pay, { name: "pay", description: "Pays", schema });

/** `invoke` gets the first input once, and `null` on each replay. */
function langchainAgent({ calls }, parts, invoke) {
  let heard: string[];
  const answer = (messages) => {
    heard = toolTexts(messages);
    return new AIMessage({ content: "", tool_calls: heard.length > 0 ? [] : modelCalls(calls) });
  };
  const model = [1, 2, 3, 4].reduce((fake) => fake.respond(answer), fakeModel());
  const agent = createAgent({ model, ...parts, checkpointer: new MemorySaver() });
  const inputs = [{ messages: [{ role: "user", content: "Pay" }] }];
  return (signal) => invoke(agent, inputs.pop() ?? null, { ...THREAD, signal }).then(() => heard);
}

const middleware = (interruptMode) => (run, spec) =>
  langchainAgent(
    spec,
    {
      tools: [payTool(spec)],
      middleware: [humanInTheLoopMiddleware({ interruptMode, interruptOn: { pay: spec.more ?? true } })],
    },
    (agent, input, config) => langgraph.invokeWithReviews(run, agent, input, config, spec.options),
  );

/**
 * Each builds an agent whose model calls the tool `pay` once for each JSON text in `calls`, all in one reply. It returns
 * a function that runs the agent, or replays it, and resolves to what the model was then told of each call.
 */
export const ADAPTERS = {
  "run.guard":
    (run, { pay, schema, calls, options }) =>
    (signal) =>
      Promise.all(
        calls.map((text, index) =>
          run
            .guard(
              "pay",
              parse(text),
              (args, { remark }) => [pay(schema.parse(args)), remark].filter(Boolean).join("\n\n"),
              { ...options, signal, call_id: `c${index}` },
            )
            .catch(({ message }) => message),
        ),
      ),

  "LangChain tools": (run, spec) =>
    langchainAgent(spec, { tools: langgraph.guardTools(run, [payTool(spec)], spec.options) }, (agent, input, config) =>
      agent.invoke(input, config),
    ),

  "LangChain middleware, batched": middleware("batched"),
  "LangChain middleware, per call": middleware("per_call"),

  "LangGraph, Agent Inbox"(run, { pay, schema, calls, options }) {
    const node = (text) => () => {
      const request = { action_request: { action: "pay", args: JSON.parse(text) }, config: ALLOW_ALL };
      const [{ type, args, remark }] = interrupt([request]);
      return type === "response" ? args : [pay(schema.parse(args.args)), remark].filter(Boolean).join("\n\n");
    };
    const graph = graphOf(Object.fromEntries(calls.map((text, index) => [`c${index}`, node(text)])));
    const inputs = [{ said: [] }];
    return async (signal) =>
      (await langgraph.invokeWithReviews(run, graph, inputs.pop() ?? null, { ...THREAD, signal }, options)).said;
  },

  "AI SDK":
    (run, { pay, schema, calls, options }) =>
    async (abortSignal) => {
      const model = aiModel(calls);
      const tools = ai.guardTools(run, { pay: aiTool({ inputSchema: schema, execute: pay }) }, options);
      await generateText({ model, tools, prompt: "Pay", stopWhen: stepCountIs(3), abortSignal });
      return model.doGenerateCalls[1].prompt.at(-1).content.map(({ output }) => output.value);
    },

  "OpenAI Agents":
    (run, { pay, schema, calls, options, more }) =>
    async (signal) => {
      let heard: string[];
      const done = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] };
      const asks = calls.map((text, at) => ({ type: "function_call", callId: `c${at}`, name: "pay", arguments: text }));
      const model = {
        async getResponse({ input }) {
          heard = input.filter(({ type }) => type === "function_call_result").map(({ output }) => output.text);
          return { usage: new Usage(), output: heard.length > 0 ? [done] : asks };
        },
      };
      const tool = openAiTool({ name: "pay", description: "Pays", parameters: schema, execute: pay, ...more });
      const agent = new Agent({ name: "payer", model, tools: openAi.guardTools(run, [tool], options) });
      await new Runner({ tracingDisabled: true }).run(agent, "Pay", { signal });
      return heard;
    },
};

export const aiModel = (calls) =>
  new MockLanguageModelV3({
    doGenerate: async ({ prompt }) => ({
      content:
        prompt.length > 1
          ? []
          : calls.map((input, index) => ({ type: "tool-call", toolCallId: `c${index}`, toolName: "pay", input })),
      finishReason: { unified: prompt.length > 1 ? "stop" : "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    }),
  });

/** Starts an adapter's agent in a project. `paid` collects what its tool was given. */
export async function startAgent(project, name, spec = {}) {
  const run = await new Holdpoint({ url: project.url, key: project.key }).run("run");
  const [paid, seen, crash] = [[], new Set(), new AbortController()];
  const replay = ADAPTERS[name](run, {
    schema: z.object({ amount: z.number() }),
    calls: ['{"amount": 50}'],
    pay: (args) => paid.push(args) && `Paid ${args.amount}`,
    ...spec,
  });
  const told = replay(crash.signal);
  const ended = told.catch(() => {});
  return {
    ...project,
    paid,
    told,
    replay,
    crash: () => crash.abort() ?? ended,
    nextCard: () => project.nextReview(seen),
    calls: async () => (await project.agent.get("/runs/run/call-log")).items,
  };
}
