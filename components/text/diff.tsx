import clsx from "clsx";
import { diffArrays } from "diff";
import { useMemo } from "react";
import { Marked } from "./marked";

/** Past this many changed lines the two are shown one after the other, since comparing them takes quadratic time. */
const MAX_EDITS = 1_000;

/** Two versions of one text, line by line. Nothing is folded away. */
export function TextDiff({ before, after, code }: { before: string; after: string; code?: boolean }) {
  const chunks = useMemo(() => {
    const [old = [], next = []] = [before, after].map((text) => (text ? text.split("\n") : []));
    const apart = [
      { value: old, removed: true, added: false },
      { value: next, removed: false, added: true },
    ];
    return diffArrays(old, next, { maxEditLength: MAX_EDITS }) ?? apart;
  }, [before, after]);
  return (
    <div className={clsx("overflow-hidden rounded-md border py-1", code ? "font-mono text-xs leading-5" : "text-sm")}>
      {chunks.flatMap(({ value, added, removed }, chunk) =>
        value.map((line, index) => (
          <div key={`${chunk}-${index}`} className={clsx("flex", added && "bg-green-tint", removed && "bg-red-tint")}>
            <span className={clsx("w-6 shrink-0 select-none text-center", added ? "text-green" : "text-red")}>
              {added ? "+" : removed ? "−" : ""}
            </span>
            <span className="min-h-5 min-w-0 whitespace-break-spaces pr-2 wrap-anywhere">
              <Marked text={line} code={code} />
            </span>
          </div>
        )),
      )}
    </div>
  );
}
