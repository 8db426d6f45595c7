import clsx from "clsx";
import { Marked } from "@/components/text/marked";
import { plural } from "@/lib/text/plain";

export type Span = [from: number, to: number];

const LONG_GAP = /([ \t\n]{48,}|\n(?:[ \t]*\n){4,})/;

/** A long gap is named instead of drawn, so that it cannot push the rest of a command out of sight. */
function WithGaps({ text }: { text: string }) {
  return text.split(LONG_GAP).map((piece, index) =>
    index % 2 === 0 ? (
      <Marked key={index} text={piece} code />
    ) : (
      <span key={index}>
        {" "}
        <span className="rounded border border-red px-1 font-sans text-red text-xs">
          {plural(piece.length, /^ +$/.test(piece) ? "space" : "blank character")}
        </span>
        {piece.includes("\n") ? "\n" : " "}
      </span>
    ),
  );
}

/** A shell command, whole, with the given parts marked. */
export function Command({ text, marks = [] }: { text: string; marks?: Span[] }) {
  const cuts = [...new Set([0, ...marks.flat(), text.length])].sort((a, b) => a - b);
  return (
    <pre className="overflow-hidden whitespace-break-spaces rounded-md bg-fill px-2.5 py-2 font-mono text-sm wrap-anywhere [font-variant-ligatures:none]">
      {cuts.slice(0, -1).map((from, index) => {
        const marked = marks.some(([start, end]) => from >= start && from < end);
        return (
          <span
            key={from}
            data-risky={marked || undefined}
            className={clsx(marked && "bg-red-tint text-red underline decoration-dotted underline-offset-4")}
          >
            <WithGaps text={text.slice(from, cuts[index + 1])} />
          </span>
        );
      })}
    </pre>
  );
}
