import { DEMO_SUPPORT_AGENT } from "@/lib/contract/demo";
import type { Scene } from "../stage";

const COMMITMENT = {
  step_id: "settle",
  instruction: "Settle the complaint about order A-1042",
  interpretation: "Look the order up, and refund what arrived damaged.",
};

const ORDER = { order: "A-1042" };

export const refund: Scene = {
  details: { agent: DEMO_SUPPORT_AGENT, goal: COMMITMENT.instruction },
  async play(stage) {
    async function work() {
      await stage.call("get_order", ORDER, { output: "Six desks at 800 EUR each. Two arrived damaged." });
      const args = { ...ORDER, amount: 4800, currency: "EUR", reason: "Damaged in delivery" };
      const rationale = "Two of the six desks arrived damaged, so I will refund the whole order.";
      const allowed = await stage.call("refund", args, { output: "The refund is on its way." }, { rationale });
      const actual_output = allowed
        ? `Refunded ${allowed.amount} ${allowed.currency} on order ${allowed.order}.`
        : "I made no refund, and have passed the complaint to a colleague.";
      return { actual_output, met_commitment: null };
    }
    await stage.run.step(COMMITMENT, work, { onWaiting: stage.onWaiting });
  },
};
