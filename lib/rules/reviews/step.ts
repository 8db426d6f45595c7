import { invalidField } from "@/lib/contract/problem";
import { type KindRules, stopRun, withNote } from "./kind";

export const step: KindRules = {
  actions: ["continue", "reorient", "stop"],
  unanswered: "stop",
  resolve({ action, note }) {
    if (action === "continue") return { outcome: "proceed", message: withNote("The step was accepted. Go on.", note) };
    if (action !== "reorient") return stopRun(note);
    if (!note) throw invalidField("note", "Say what the agent should do differently.");
    return { outcome: "revise", message: note };
  },
};
