import { MemorySaver } from "@langchain/langgraph";
import { Holdpoint } from "holdpoint/sdk";
import { invokeWithReviews } from "holdpoint/sdk/langgraph";
import { createAgent, FakeToolCallingModel, humanInTheLoopMiddleware, tool } from "langchain";
import { z } from "zod";

const refund = tool(({ order, amount }) => `Refunded ${amount} on order ${order}.`, {
  name: "refund",
  description: "Pay money back",
  schema: z.object({ order: z.string(), amount: z.number() }),
});

const agent = createAgent({
  // Put a real model here.
  model: new FakeToolCallingModel({
    toolCalls: [[{ id: "1", name: "refund", args: { order: "A-1042", amount: 120 } }], []],
  }),
  tools: [refund],
  middleware: [humanInTheLoopMiddleware({ interruptOn: { refund: true } })],
  checkpointer: new MemorySaver(),
});

const run = await new Holdpoint().run(`langgraph-${Date.now()}`, { agent: "support", goal: "Refund a late order" });
const { messages } = await invokeWithReviews(
  run,
  agent,
  { messages: [{ role: "user", content: "Order A-1042 never came." }] },
  { configurable: { thread_id: run.id } },
  { onWaiting: (review) => console.log(`Waiting at ${review.url}`) },
);
console.log("The model was told:", messages.findLast((message) => message.type === "tool").content);
await run.end();
