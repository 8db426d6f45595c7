import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { Holdpoint } from "holdpoint/sdk";
import { guardTools } from "holdpoint/sdk/ai";
import { z } from "zod";

// Put a real model here. This one calls the tool, and then repeats what it was told.
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const told = prompt.at(-1).content[0].output?.value;
    const call = {
      type: "tool-call",
      toolCallId: "1",
      toolName: "refund",
      input: '{"order": "A-1042", "amount": 120}',
    };
    return {
      content: [told ? { type: "text", text: told } : call],
      finishReason: { unified: told ? "stop" : "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
});

const refund = tool({
  inputSchema: z.object({ order: z.string(), amount: z.number() }),
  execute: ({ order, amount }) => `Refunded ${amount} on order ${order}.`,
});

const run = await new Holdpoint().run(`ai-sdk-${Date.now()}`, { agent: "support", goal: "Refund a late order" });
const { text } = await generateText({
  model,
  prompt: "Order A-1042 never came.",
  tools: guardTools(run, { refund }, { onWaiting: (review) => console.log(`Waiting at ${review.url}`) }),
  stopWhen: stepCountIs(5),
});
console.log("The model was told:", text);
await run.end();
