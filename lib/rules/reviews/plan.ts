import { type KindRules, stopRun, withNote } from "./kind";

export const plan: KindRules = {
  actions: ["continue", "revise", "stop"],
  unanswered: "revise",
  startsWork: true,
  resolve({ action, note }) {
    if (action === "stop") return stopRun(note);
    if (action === "continue") return { outcome: "proceed", message: withNote("The plan was approved. Go on.", note) };
    return {
      outcome: "revise",
      message: note ?? "The plan was not approved. Do not carry it out; propose a narrower one.",
    };
  },
};
