import clsx from "clsx";
import { diffArrays } from "diff";
import { useMemo } from "react";
import { plural } from "@/lib/text/plain";
import { Marked } from "./marked";

/** Past this many changed lines the two are shown one after the other, since comparing them takes quadratic time. */
const MAX_EDITS = 1_000;

/** The time also grows with the number of lines, so long texts are allowed fewer edits. */
const MAX_COMPARISONS = 20_000_000;
/** Past this many lines, each added or removed stretch is one row, since a row for each line would freeze the page. */
const MAX_ROWS = 5_000;

const CONTEXT_LINES = 2;

/** A long unchanged stretch as its ends, with a count of the lines between them. */
function folded(lines: string[]): (string | number)[] {
  const hidden = lines.length - 2 * CONTEXT_LINES;
  return hidden > 2 ? [...lines.slice(0, CONTEXT_LINES), hidden, ...lines.slice(-CONTEXT_LINES)] : lines;
}

function rowsOf(lines: (string | number)[], joined: boolean): (string | number)[] {
  return joined && lines.every((line) => typeof line === "string") && lines.length > 0 ? [lines.join("\n")] : lines;
}

type Props = {
  before: string;
  after: string;
  code?: boolean;
  /** Hides long unchanged stretches. Set it only where the whole text is shown as well. */
  fold?: boolean;
};

/** Two versions of one text, line by line. */
export function TextDiff({ before, after, code, fold }: Props) {
  const chunks = useMemo(() => {
    // Where every line of two documents ends in CRLF, a mark on each would only hide the change.
    const lineEnd = code || [before, after].some((text) => /(?<!\r)\n/.test(text)) ? "\n" : "\r\n";
    const [old = [], next = []] = [before, after].map((text) => (text ? text.split(lineEnd) : []));
    const apart = [
      { value: old, removed: true, added: false },
      { value: next, removed: false, added: true },
    ];
    const maxEditLength = Math.min(MAX_EDITS, Math.ceil(MAX_COMPARISONS / (old.length + next.length)));
    return diffArrays(old, next, { maxEditLength }) ?? apart;
  }, [before, after, code]);
  const isLong = chunks.reduce((sum, { value }) => sum + value.length, 0) > MAX_ROWS;
  return (
    <div className={clsx("overflow-hidden rounded-md border py-1", code ? "font-mono text-xs leading-5" : "text-sm")}>
      {chunks.flatMap(({ value, added, removed }, chunk) =>
        rowsOf(fold && !added && !removed ? folded(value) : value, isLong).map((line, index) => (
          <div key={`${chunk}-${index}`} className={clsx("flex", added && "bg-green-tint", removed && "bg-red-tint")}>
            <span className={clsx("w-6 shrink-0 select-none text-center", added ? "text-green" : "text-red")}>
              {added ? "+" : removed ? "−" : ""}
            </span>
            <span className="min-h-5 min-w-0 whitespace-break-spaces pr-2 wrap-anywhere">
              {typeof line === "string" ? (
                <Marked text={line} code={code} />
              ) : (
                <span className="text-muted text-xs">{plural(line, "unchanged line")}</span>
              )}
            </span>
          </div>
        )),
      )}
    </div>
  );
}
