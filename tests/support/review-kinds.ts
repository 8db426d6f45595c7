import { commitment, report } from "./client";

const CALL_ANSWERS = {
  yes: { action: "continue" },
  no: { action: "revise", note: "Try the other table", outcome: "revise" },
  atExpiry: "revise",
};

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
  tool: {
    ask: (t, name, more = {}) =>
      t.propose(`git push origin ${name}`, { call_id: name, ...more }).then(({ review }) => review),
    ...CALL_ANSWERS,
  },
  recovery: {
    async ask(t, name, more = {}) {
      await t.observe({ call_id: "failed" }, false, { tool: "Bash", args: { command: "npm test" } });
      return KINDS.tool.ask(t, name, more);
    },
    ...CALL_ANSWERS,
  },
  gate: {
    ask: ({ agent }, name, more = {}) =>
      agent.post("/runs/run/gates", { request_id: name, stage: name, stage_output: "# Plan", ...more }),
    yes: { action: "approve" },
    stop: ["abort", "aborted"],
    no: { action: "reject", note: "Try the other table", outcome: "revise" },
    atExpiry: "stop",
  },
  question: {
    ask: ({ agent }, name, more = {}) =>
      agent.post("/runs/run/questions", { request_id: name, questions: [{ text: "Which?" }], ...more }),
    yes: { action: "answer", answers: [["This one"]] },
    no: { action: "stop", note: "Try the other table", outcome: "stop" },
    atExpiry: "stop",
  },
};
