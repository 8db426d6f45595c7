import {
  Ban,
  Bookmark,
  Check,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  Flag,
  FlaskConical,
  Hand,
  Minus,
  Undo2,
} from "lucide-react";
import type { Look } from "@/components/ui/status";
import type { AttemptRow, AttemptState, StepLine } from "@/lib/contract/timeline";

export const STATE_LOOKS: Record<AttemptState, Look & { word: string }> = {
  clean: { tone: "grey", icon: Check, word: "Says it is done" },
  unconfirmed: { tone: "grey", icon: Minus, word: "Reported" },
  troubled: { tone: "red", icon: CircleAlert, word: "A failed call was not mended" },
  running: { tone: "blue", icon: CircleDot, word: "Working" },
  unfinished: { tone: "grey", icon: CircleDashed, word: "Never reported" },
  waiting: { tone: "amber", icon: Hand, word: "Needs a person" },
  flagged: { tone: "violet", icon: Flag, word: "Flagged" },
  accepted: { tone: "violet", icon: CircleCheck, word: "Reviewed and approved" },
  revised: { tone: "violet", icon: Undo2, word: "Had to try again" },
  stopped: { tone: "red", icon: Ban, word: "Stopped here" },
};

const HANDLING_LOOKS = {
  marked: { tone: "violet", icon: Bookmark, word: "Flagged, with no review" },
  pilot: { tone: "violet", icon: FlaskConical, word: "Pilot: would have asked" },
  sent_back: { tone: "violet", icon: Undo2, word: "Sent back by Holdpoint" },
} as const;

/** Green takes evidence: checks that all passed after the last change, with nothing skipped or missing. */
export function lookOfStep({ state, handling, evidence }: StepLine): Look & { word: string } {
  if (handling) return HANDLING_LOOKS[handling];
  const passed =
    (state === "clean" || state === "unconfirmed") &&
    evidence?.finding === null &&
    !evidence.incomplete &&
    evidence.checks.length > 0 &&
    evidence.checks.every(({ result, stale, skipped }) => result === "passed" && !stale && !skipped);
  return passed ? { tone: "green", icon: Check, word: "Its checks passed" } : STATE_LOOKS[state];
}

export const stepLabel = ({ step_number, attempt }: AttemptRow) =>
  `Step ${step_number}${attempt > 1 ? `, attempt ${attempt}` : ""}`;
