import { Annotation, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { Agent, tool as openAiTool, Runner, Usage } from "@openai/agents-core";
import { tool as aiTool, generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createAgent, FakeToolCallingModel, humanInTheLoopMiddleware, tool as langchainTool } from "langchain";
import { z } from "zod";
import * as ai from "@/sdk/ai";
import { invokeWithReviews } from "@/sdk/langgraph";
import * as openAi from "@/sdk/openai-agents";

const schema = z.object({ amount: z.number() });
export const THREAD = { configurable: { thread_id: "thread" } };

export const ALLOW_ALL = { allow_accept: true, allow_edit: true, allow_respond: true, allow_ignore: true };

export function graphOf(nodes) {
  const State = Annotation.Root({ said: Annotation({ reducer: (all, more) => [...all, ...more], default: () => [] }) });
  const graph = new StateGraph(State);
  for (const [name, node] of Object.entries(nodes))
    graph.addNode(name, async () => ({ said: [await node()] })).addEdge(START, name);
  return graph.compile({ checkpointer: new MemorySaver() });
}

const middleware =
  (interruptMode) =>
  async (run, pay, options, { allowedDecisions = undefined } = {}) => {
    const agent = createAgent({
      model: new FakeToolCallingModel({ toolCalls: [[{ id: "1", name: "pay", args: { amount: 50 } }], []] }),
      tools: [langchainTool(pay, { name: "pay", description: "Pays", schema })],
      middleware: [
        humanInTheLoopMiddleware({
          interruptMode,
          interruptOn: { pay: allowedDecisions ? { allowedDecisions } : true },
        }),
      ],
      checkpointer: new MemorySaver(),
    });
    const { messages } = await invokeWithReviews(
      run,
      agent,
      { messages: [{ role: "user", content: "Pay" }] },
      THREAD,
      options,
    );
    return JSON.stringify(messages.findLast(({ type }) => type === "tool").content);
  };

/** Each has its framework's agent call `pay` with 50, and resolves to what its model was then told. */
export const FRAMEWORKS = {
  "LangChain, batched": middleware("batched"),
  "LangChain, per call": middleware("per_call"),

  async "LangGraph, Agent Inbox"(run, pay, options) {
    const graph = graphOf({
      pay() {
        const [{ type, args }] = interrupt([
          { action_request: { action: "pay", args: { amount: 50 } }, config: ALLOW_ALL },
        ]);
        return type === "response" ? args : pay(args.args);
      },
    });
    return (await invokeWithReviews(run, graph, { said: [] }, THREAD, options)).said[0];
  },

  async "AI SDK"(run, pay, options) {
    const model = new MockLanguageModelV3({
      doGenerate: async ({ prompt }) => ({
        content:
          prompt.length > 1 ? [] : [{ type: "tool-call", toolCallId: "1", toolName: "pay", input: '{"amount": 50}' }],
        finishReason: { unified: prompt.length > 1 ? "stop" : "tool-calls" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      }),
    });
    const tools = ai.guardTools(run, { pay: aiTool({ inputSchema: schema, execute: pay }) }, options);
    await generateText({ model, tools, prompt: "Pay", stopWhen: stepCountIs(3) });
    return model.doGenerateCalls[1].prompt.at(-1).content[0].output.value;
  },

  async "OpenAI Agents"(run, pay, options, more = {}) {
    const model = {
      async getResponse({ input }) {
        const text = input.at(-1).output?.text;
        const words = {
          type: "message",
          role: "assistant",
          status: "completed",
          content: [{ type: "output_text", text }],
        };
        return {
          usage: new Usage(),
          output: [text ? words : { type: "function_call", callId: "1", name: "pay", arguments: '{"amount": 50}' }],
        };
      },
    };
    const tools = openAi.guardTools(
      run,
      [openAiTool({ name: "pay", description: "Pays", parameters: schema, execute: pay, ...more })],
      options,
    );
    return (await new Runner({ tracingDisabled: true }).run(new Agent({ name: "payer", model, tools }), "Pay"))
      .finalOutput;
  },
};
