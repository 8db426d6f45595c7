import { Ban, Check, CircleAlert, CircleCheck, CircleDashed, CircleDot, Flag, Hand, Minus, Undo2 } from "lucide-react";
import type { Look } from "@/components/ui/status";
import type { AttemptRow, AttemptState } from "@/lib/contract/timeline";

export const STATE_LOOKS: Record<AttemptState, Look & { word: string }> = {
  clean: { tone: "green", icon: Check, word: "Nothing flagged" },
  unconfirmed: { tone: "grey", icon: Minus, word: "Result not confirmed" },
  troubled: { tone: "red", icon: CircleAlert, word: "Calls failed" },
  running: { tone: "blue", icon: CircleDot, word: "Working" },
  unfinished: { tone: "grey", icon: CircleDashed, word: "Never reported" },
  waiting: { tone: "amber", icon: Hand, word: "Needs a person" },
  flagged: { tone: "violet", icon: Flag, word: "Flagged" },
  accepted: { tone: "violet", icon: CircleCheck, word: "Reviewed and approved" },
  revised: { tone: "violet", icon: Undo2, word: "Had to try again" },
  stopped: { tone: "red", icon: Ban, word: "Stopped here" },
};

export const stepLabel = ({ step_number, attempt }: AttemptRow) =>
  `Step ${step_number}${attempt > 1 ? `, attempt ${attempt}` : ""}`;
