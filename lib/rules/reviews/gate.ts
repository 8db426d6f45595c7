import { GATE_ACTIONS } from "@/lib/contract/gates";
import { invalidField } from "@/lib/contract/problem";
import { type KindRules, withNote } from "./kind";

export const gate: KindRules = {
  actions: GATE_ACTIONS,
  unanswered: "stop",
  resumable: true,
  startsWork: true,
  editing: { original: ({ stage_output }) => ({ stage_output }), unchanged: "approve" },
  resolve({ action, note, edits }, { bridged }) {
    if (action === "approve") return { outcome: "proceed", message: withNote("The stage was approved. Go on.", note) };
    if (action === "abort")
      return {
        outcome: "stop",
        message: withNote("A supervisor aborted the pipeline at this gate. Do no more work.", note),
        endsRun: "aborted",
      };
    if (action === "reject") {
      if (!note) throw invalidField("note", "Say why the stage is rejected.");
      return { outcome: "revise", message: note };
    }
    if (typeof edits?.stage_output !== "string" || Object.keys(edits).length > 1)
      throw invalidField("edits", "Give the whole new artifact as edits.stage_output, and nothing else.");
    const said = bridged
      ? "A supervisor edited the artifact."
      : "A supervisor edited the artifact, and approved it. Go on with theirs.";
    return { outcome: "proceed", message: withNote(said, note) };
  },
};
