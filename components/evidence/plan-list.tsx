import { Circle, CircleCheck, CircleDot } from "lucide-react";
import { Marked } from "@/components/text/marked";
import type { Look } from "@/components/ui/status";
import type { PlanItem } from "@/lib/contract/evidence";
import { Fact, Facts } from "./fact";

const LOOKS: Record<PlanItem["status"], Look & { word: string }> = {
  completed: { tone: "grey", icon: CircleCheck, word: "Done" },
  in_progress: { tone: "blue", icon: CircleDot, word: "Started" },
  pending: { tone: "grey", icon: Circle, word: "Not started" },
};

/** The agent's own plan, with each item as it last marked it. */
export function PlanList({ plan }: { plan: PlanItem[] }) {
  return (
    <Facts label="Plan">
      {plan.map(({ text, status }, index) => {
        const { word, ...look } = LOOKS[status];
        return (
          <Fact key={index} {...look}>
            <span className="mr-1.5">
              <Marked text={text} />
            </span>{" "}
            <span className="whitespace-nowrap text-muted text-xs">{word}</span>
          </Fact>
        );
      })}
    </Facts>
  );
}
