import { Ban, Check, CircleCheck, CircleDashed, CircleDot, Flag, Hand, Undo2 } from "lucide-react";
import type { Look } from "@/components/ui/status";
import type { AttemptRow, AttemptState } from "@/lib/contract/timeline";

export const STATE_LOOKS: Record<AttemptState, Look & { word: string }> = {
  // Grey, because "nothing flagged" is only the agent's word, and no pass.
  clean: { tone: "grey", icon: Check, word: "Nothing flagged" },
  running: { tone: "blue", icon: CircleDot, word: "Working" },
  unfinished: { tone: "grey", icon: CircleDashed, word: "Never reported" },
  waiting: { tone: "amber", icon: Hand, word: "Needs a person" },
  flagged: { tone: "violet", icon: Flag, word: "Flagged" },
  accepted: { tone: "violet", icon: CircleCheck, word: "Reviewed and approved" },
  revised: { tone: "violet", icon: Undo2, word: "Sent back" },
  stopped: { tone: "red", icon: Ban, word: "Stopped here" },
};

export const stepLabel = ({ step_number, attempt }: AttemptRow) =>
  `Step ${step_number}${attempt > 1 ? `, attempt ${attempt}` : ""}`;
