import clsx from "clsx";
import { STATE_LOOKS } from "@/components/step/looks";
import type { AttemptState } from "@/lib/contract/timeline";

/** Past this many, a mark would be too thin to hit, so each stands for several attempts and shows the gravest. */
const MAX_MARKS = 120;

/** Gravest first. */
const FILLS: [AttemptState, string][] = [
  ["waiting", "h-5 bg-amber"],
  ["stopped", "h-5 bg-red"],
  ["flagged", "h-5 bg-violet"],
  ["revised", "h-5 bg-violet"],
  ["troubled", "h-3.5 bg-red"],
  ["accepted", "h-3.5 bg-violet"],
  ["running", "h-3.5 bg-blue"],
  ["unfinished", "h-2 border border-muted"],
  ["unconfirmed", "h-2 bg-edge"],
  ["clean", "h-2 bg-edge"],
];

export function RunStrip({
  states,
  current,
  onJump,
}: {
  states: AttemptState[];
  current: number;
  onJump(position: number): void;
}) {
  const size = Math.ceil(states.length / MAX_MARKS);
  const marks = Array.from({ length: Math.ceil(states.length / size) }, (_, index) => {
    const group = states.slice(index * size, (index + 1) * size);
    const [state = "clean", fill] = FILLS.find(([each]) => group.includes(each)) ?? [];
    return { state, fill, from: index * size + 1, position: index * size + group.indexOf(state) + 1 };
  });
  return (
    <nav aria-label="Jump to a step" className="flex h-6">
      {marks.map(({ state, fill, from, position }) => {
        const label = `${position} of ${states.length}: ${STATE_LOOKS[state].word}`;
        const here = current >= from && current < from + size;
        return (
          // The list below reaches every step by keyboard, without a hundred tab stops on the way.
          <button
            key={from}
            type="button"
            tabIndex={-1}
            title={label}
            aria-label={label}
            onClick={() => onJump(position)}
            className={clsx(
              "flex min-w-0 max-w-5 flex-1 items-end border-b-2 pr-px pb-0.5 hover:opacity-70",
              here ? "border-ink" : "border-[transparent]",
            )}
          >
            <span className={clsx("w-full rounded-xs", fill)} />
          </button>
        );
      })}
    </nav>
  );
}
