import { Agent, Runner, tool, Usage } from "@openai/agents-core";
import { Holdpoint } from "holdpoint/sdk";
import { guardTools } from "holdpoint/sdk/openai-agents";
import { z } from "zod";

// Put a real model here. This one calls the tool, and then repeats what it was told.
const model = {
  async getResponse({ input }) {
    const text = input.at(-1).output?.text;
    const call = {
      type: "function_call",
      callId: "1",
      name: "refund",
      arguments: '{"order": "A-1042", "amount": 120}',
    };
    const words = { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text }] };
    return { usage: new Usage(), output: [text ? words : call] };
  },
};

const refund = tool({
  name: "refund",
  description: "Pay money back",
  parameters: z.object({ order: z.string(), amount: z.number() }),
  execute: ({ order, amount }) => `Refunded ${amount} on order ${order}.`,
});

const run = await new Holdpoint().run(`openai-${Date.now()}`, { agent: "support", goal: "Refund a late order" });
const tools = guardTools(run, [refund], { onWaiting: (review) => console.log(`Waiting at ${review.url}`) });
const agent = new Agent({ name: "support", model, tools });
const { finalOutput } = await new Runner({ tracingDisabled: true }).run(agent, "Order A-1042 never came.");
console.log("The model was told:", finalOutput);
await run.end();
