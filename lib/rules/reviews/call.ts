import { invalidField } from "@/lib/contract/problem";
import { type KindRules, stopRun, withNote } from "./kind";

const TRY_ANOTHER_WAY =
  "A supervisor refused this call. Do not retry it. Say why the last attempt failed, and propose something narrower.";

const ANSWER_AND_PROPOSE_AGAIN =
  "This call has not run yet, because a supervisor has a question about it. This is no refusal. Answer the question, and then make exactly the same call again. If the call can carry a rationale, put your answer there too.";

/** For the kinds `tool` and `recovery`, which differ only in what their cards show. */
export const call: KindRules = {
  actions: ["continue", "revise", "stop"],
  unanswered: "revise",
  startsWork: true,
  editing: { original: ({ args }) => args, unchanged: "continue" },
  resolve({ action, note, edits, grant }, request) {
    if (action === "stop") return stopRun(note);
    if (action === "revise") return { outcome: "revise", message: note ?? TRY_ANOTHER_WAY };
    if (action === "clarify") {
      if (!note) throw invalidField("note", "Write the question for the agent.");
      return { outcome: "revise", message: `${ANSWER_AND_PROPOSE_AGAIN} The question: ${note}`, asks: true };
    }
    const yes = (message: string) => ({ outcome: "proceed" as const, message: withNote(message, note) });
    if (action === "continue") return yes("The call was allowed, this once.");
    if (grant?.whole_run && !request.can_grant_run)
      throw invalidField("grant.whole_run", "A grant for a risky call lasts for its task, and no longer.");
    if (action === "continue_task") {
      const reach = grant?.whole_run ? "run" : "task";
      return { ...yes(`The call was allowed, and so are calls like it for this ${reach}.`), grant: grant ?? {} };
    }
    if (!edits) throw invalidField("edits", "Give the whole new arguments.");
    return { ...yes("A supervisor changed the arguments, and allowed the call with theirs."), edits, grant };
  },
};
