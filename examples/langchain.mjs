import { Holdpoint } from "holdpoint/sdk";
import { guardTools } from "holdpoint/sdk/langgraph";
import { createAgent, FakeToolCallingModel, tool } from "langchain";
import { z } from "zod";

const refund = tool(({ order, amount }) => `Refunded ${amount} on order ${order}.`, {
  name: "refund",
  description: "Pay money back",
  schema: z.object({ order: z.string(), amount: z.number() }),
});

const run = await new Holdpoint().run(`langchain-${Date.now()}`, { agent: "support", goal: "Refund a late order" });
const agent = createAgent({
  // Put a real model here.
  model: new FakeToolCallingModel({
    toolCalls: [[{ id: "1", name: "refund", args: { order: "A-1042", amount: 120 } }], []],
  }),
  tools: guardTools(run, [refund], { onWaiting: (review) => console.log(`Waiting at ${review.url}`) }),
});

const { messages } = await agent.invoke({ messages: [{ role: "user", content: "Order A-1042 never came." }] });
console.log("The model was told:", messages.findLast((message) => message.type === "tool").content);
await run.end();
