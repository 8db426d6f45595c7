"use client";

import clsx from "clsx";
import { memo, useState } from "react";
import { Marked, spellOut } from "@/components/text/marked";
import { head, plural } from "@/lib/text/plain";
import type { Range } from "./layout-diff";
import { type DiffLine, isContent } from "./parse-diff";
import type { Colour, Token } from "./syntax";

/** A longer line, such as one of a minified file, shows its start until it is asked for. */
const LONG_LINE = 600;
const MAX_TOKENS = 80;

const COLOURS: Record<Colour, string> = {
  keyword: "text-violet",
  string: "text-amber",
  name: "text-blue",
  comment: "text-muted",
};

const LOOKS: Partial<Record<DiffLine["kind"], { sign: string; row: string; signColour: string; changed: string }>> = {
  added: { sign: "+", row: "bg-green-tint", signColour: "text-green", changed: "bg-green-wash" },
  removed: { sign: "−", row: "bg-red-tint", signColour: "text-red", changed: "bg-red-wash" },
};

const NUMBER = "w-(--gutter) shrink-0 select-none text-right text-muted";

type Props = {
  line: DiffLine;
  tokens?: Token[];
  /** The part that differs from the line that it replaces. */
  changed?: Range;
  /** Invisible characters are named in the text, and get no element each. */
  spelt: boolean;
};

export const DiffRow = memo(function DiffRow({ line, tokens = [], changed, spelt }: Props) {
  const [whole, setWhole] = useState(false);
  const look = LOOKS[line.kind];
  const text = whole ? line.text : head(line.text, LONG_LINE);
  const shownTokens = tokens.slice(0, MAX_TOKENS);
  const edges = [0, text.length, ...(changed ?? []), ...shownTokens.flatMap(({ from, to }) => [from, to])];
  const cuts = [...new Set(edges)]
    .filter((cut) => cut <= text.length && !isWithinPair(text, cut))
    .sort((a, b) => a - b);
  return (
    <div data-line={line.kind} className={clsx("flex", look?.row, !isContent(line) && "bg-panel text-muted")}>
      <span aria-hidden className={clsx(NUMBER, "@max-lg:hidden")}>
        {line.oldNumber}
      </span>
      <span className={NUMBER}>{line.newNumber ?? <span className="@lg:hidden">{line.oldNumber}</span>}</span>
      <span className={clsx("w-5 shrink-0 select-none text-center", look?.signColour)}>{look?.sign}</span>
      <span
        className={clsx(
          "min-h-5 min-w-0 flex-1 overflow-hidden pr-2",
          line.kind === "hunk" ? "truncate" : "whitespace-break-spaces wrap-anywhere",
        )}
      >
        {cuts.slice(0, -1).map((from, index) => {
          const piece = text.slice(from, cuts[index + 1]);
          const colour = shownTokens.find((token) => token.from <= from && from < token.to)?.colour;
          const isChanged = changed && changed[0] <= from && from < changed[1];
          return (
            <span key={from} className={isChanged ? look?.changed : colour && COLOURS[colour]}>
              {spelt ? spellOut(piece) : <Marked text={piece} code />}
            </span>
          );
        })}
        {text !== line.text && (
          <button type="button" className="link block py-0.5 font-sans" onClick={() => setWhole(true)}>
            Show {plural(line.text.length - text.length, "more character")}
          </button>
        )}
      </span>
    </div>
  );
});

const isWithinPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;
