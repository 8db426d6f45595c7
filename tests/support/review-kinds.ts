import { commitment, report } from "./client";

/** How to open one review of each kind. `ask` sends the same request whenever it gets the same name. */
export const KINDS = {
  step: {
    async ask({ agent }, name, more = {}) {
      await agent.post("/runs/run/steps/pre", commitment(name, { attempt: 1 }));
      return (await agent.post("/runs/run/steps/post", report(name, { attempt: 1, concerns: ["Unsure"], ...more })))
        .review;
    },
    yes: { action: "continue" },
    no: { action: "reorient", note: "Try the other table", outcome: "revise" },
    atExpiry: "stop",
  },
  plan: {
    ask: async ({ agent }, name, more = {}) =>
      (await agent.post("/runs/run/steps/pre", commitment(name, { attempt: 1, hold: true, ...more }))).review,
    yes: { action: "continue" },
    no: { action: "revise", note: "Try the other table", outcome: "revise" },
    atExpiry: "revise",
  },
  question: {
    ask: ({ agent }, name, more = {}) =>
      agent.post("/runs/run/questions", { request_id: name, questions: [{ text: "Which?" }], ...more }),
    yes: { action: "answer", answers: [["This one"]] },
    no: { action: "stop", note: "Try the other table", outcome: "stop" },
    atExpiry: "stop",
  },
};
