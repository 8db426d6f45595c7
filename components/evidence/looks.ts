import { CircleHelp, History, Check as Tick, TriangleAlert, X } from "lucide-react";
import type { Look } from "@/components/ui/status";
import type { Check, Claim } from "@/lib/contract/evidence";

export const CLAIM_LOOKS: Record<Claim["status"], Look & { word: string }> = {
  supported: { tone: "green", icon: Tick, word: "Supported" },
  contradicted: { tone: "red", icon: X, word: "Contradicted" },
  unsupported: { tone: "amber", icon: CircleHelp, word: "Not shown by the record" },
};

type Standing = Pick<Check, "result" | "stale" | "skipped">;

/** Only a pass that is current and skipped nothing is green. */
export function lookOfCheck({ result, stale, skipped }: Standing): Look {
  if (result === "failed") return { tone: "red", icon: X };
  if (result === "unclear") return { tone: "grey", icon: CircleHelp };
  if (stale) return { tone: "grey", icon: History };
  return skipped ? { tone: "amber", icon: TriangleAlert } : { tone: "green", icon: Tick };
}

/** "passed (1 skipped)". */
export function describeResult({ result, skipped }: Standing): string {
  return skipped ? `${result} (${skipped.toLocaleString("en")} skipped)` : result;
}
