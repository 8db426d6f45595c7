import clsx from "clsx";
import { CircleHelp, KeyRound, OctagonAlert } from "lucide-react";
import type { Concern } from "@/lib/contract/calls";

/** Why a call needs consent, with what is already answered for set apart. */
export function Concerns({ concerns }: { concerns: Concern[] }) {
  const distinct = new Map(concerns.map((concern) => [`${concern.covered_by}:${concern.sentence}`, concern]));
  return (
    <ul className="grid grid-cols-1 gap-0.5">
      {[...distinct].map(([key, { hazard, sentence, covered_by }]) => {
        const Icon = covered_by ? KeyRound : hazard ? OctagonAlert : CircleHelp;
        return (
          <li key={key} className={clsx("flex gap-1.5", covered_by && "text-muted")}>
            <Icon className={clsx("mt-1 size-3.5", hazard && !covered_by ? "text-red" : "text-muted")} />
            <span className="min-w-0 wrap-anywhere">
              {sentence}
              {covered_by && `. Covered by a ${covered_by}.`}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
