import { type KindRules, stopRun, withNote } from "./kind";

export const plan: KindRules = {
  actions: ["continue", "revise", "stop"],
  unanswered: "revise",
  resolve({ action, note }) {
    if (action === "continue") return { outcome: "proceed", message: withNote("The plan was approved. Go on.", note) };
    if (action !== "revise") return stopRun(note);
    return {
      outcome: "revise",
      message: note ?? "The plan was not approved. Do not carry it out; propose a narrower one.",
    };
  },
};
