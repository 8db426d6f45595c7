"use client";

import { UnfoldVertical } from "lucide-react";
import { type CSSProperties, type ReactNode, useMemo, useState } from "react";
import { hasManyInvisible } from "@/components/text/marked";
import { plural } from "@/lib/text/plain";
import { DiffRow } from "./diff-row";
import { changedParts, foldLines } from "./layout-diff";
import { parseDiff } from "./parse-diff";
import { useSyntax } from "./use-syntax";

/** Rows are drawn this many at a time, since a row for each line of a huge diff would freeze the page. */
export const ROWS_AT_ONCE = 300;

/** One file's unified diff. */
export function DiffLines({ path, diff }: { path: string; diff: string }) {
  const { lines, changed, spelt, digits } = useMemo(() => {
    const lines = parseDiff(diff);
    const last = lines.reduce((most, line) => Math.max(most, line.oldNumber ?? 0, line.newNumber ?? 0), 0);
    const spelt = hasManyInvisible(lines.map(({ text }) => text).join("\n"));
    return { lines, changed: changedParts(lines), spelt, digits: String(last).length };
  }, [diff]);
  const tokens = useSyntax(path, diff);
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const rows = useMemo(() => foldLines(lines, opened), [lines, opened]);
  const left = rows.length - limit;
  return (
    <div
      className="font-mono text-xs leading-5 [font-variant-ligatures:none] [tab-size:4]"
      style={{ "--gutter": `${Math.max(digits, 2) + 1}ch` } as CSSProperties}
    >
      {rows.slice(0, limit).map((row) => {
        if (typeof row !== "number")
          return (
            <Unfold key={`fold-${row[0]}`} onClick={() => setOpened(new Set(opened).add(row[0]))}>
              Show {plural(row[1] - row[0], "unchanged line")}
            </Unfold>
          );
        const line = lines[row];
        return (
          line && <DiffRow key={row} line={line} tokens={tokens?.[row]} changed={changed.get(row)} spelt={spelt} />
        );
      })}
      {left > 0 && (
        <Unfold onClick={() => setLimit(limit + ROWS_AT_ONCE)}>
          Show {left > ROWS_AT_ONCE && `${ROWS_AT_ONCE} of `}
          {plural(left, "more line")}
        </Unfold>
      )}
    </div>
  );
}

export function Unfold({ onClick, children }: { onClick(): void; children: ReactNode }) {
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex h-9 w-full items-center gap-1.5 bg-panel px-2 font-sans text-soft text-xs -outline-offset-2! hover:bg-fill md:h-7"
    >
      <UnfoldVertical className="size-3.5" />
      <span>{children}</span>
    </button>
  );
}
