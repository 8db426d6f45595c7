import type { ResumeCondition, ResumeRecord } from "@/lib/contract/handoffs";
import { CONDITION_TEXT } from "./labels";

/** `RESUME_CONDITION_READY` only says that the handoff is current. The others say why work may still not go on. */
export type Verdict = ResumeCondition | "done" | "needs_answer" | "blocked" | "waits_for_dependency" | "current";

export const VERDICT_TEXT: Record<Verdict, string> = {
  ...CONDITION_TEXT,
  done: "Done, with nothing to resume",
  needs_answer: "Up to date, and waiting for a person's answer",
  blocked: "Current, but blocked",
  waits_for_dependency: "Up to date, but waiting for a dependency",
  current: "The handoff is current",
};

/** What to tell a person. It is `RESUME_CONDITION_READY`, "Safe to resume", only when nothing stands in the way. */
export function verdictOf({ condition, checkpoint: tip, unfinished_dependencies: unfinished }: ResumeRecord): Verdict {
  if (tip?.status === "WORK_STATUS_DONE") return "done";
  if (condition !== "RESUME_CONDITION_READY") return condition;
  if (tip?.status === "WORK_STATUS_OPERATOR") return "needs_answer";
  if (tip?.status === "WORK_STATUS_BLOCKED") return "blocked";
  if (!unfinished) return "current";
  return unfinished.length > 0 ? "waits_for_dependency" : condition;
}
