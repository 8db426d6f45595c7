import { X } from "lucide-react";
import { stretch, timeRange } from "@/components/insights/words";
import { Button } from "@/components/ui/button";
import { FIGURE_FILTERS, type Filters } from "@/lib/client/queue-filter";
import { plural } from "@/lib/text/plain";
import { REASON_TEXT, RESULT_TEXT } from "@/lib/wording/labels";
import { useKeyWords } from "./use-key-words";

const ABOUT_TEXT = { calls: "Tool calls", grants: "Made a grant" };

/** A value from the address may be unknown. The list then shows the server's error. */
const textFor = (texts: Record<string, string>, name: string | undefined) => name && String(texts[name] ?? name);

function period(since: string | undefined, until: string | undefined): string | undefined {
  if (!since || Number.isNaN(Date.parse(since))) return until && `Before ${until}`;
  return until ? `${[...new Set([stretch(since), stretch(since, until)])].join(", ")} UTC` : `Since ${stretch(since)}`;
}

const decidedWithin = (from: number, to: number | null) =>
  from || to ? `Time to decide: ${timeRange(from, to).toLowerCase()}` : "Decided by a person";

/** Says which group, or which figure of Insights, the list stands behind. */
export function FigureFilter({ filter, onChange }: { filter: Filters; onChange(changes: Record<string, null>): void }) {
  const keyWords = useKeyWords();
  if (!FIGURE_FILTERS.some((name) => filter[name])) return null;
  const { reason, result, about, since, until, from_seconds, to_seconds, ids, key, run } = filter;
  const words = [
    key && keyWords(key),
    run && `Run ${run}`,
    ids && plural(ids.split(",").length, "chosen review"),
    textFor(ABOUT_TEXT, about),
    textFor(REASON_TEXT, reason),
    textFor(RESULT_TEXT, result),
    (from_seconds || to_seconds) && decidedWithin(Number(from_seconds) || 0, Number(to_seconds) || null),
    period(since, until),
  ];
  // Opening an agent's group sets both.
  const cleared = key ? [...FIGURE_FILTERS, "agent"] : FIGURE_FILTERS;
  return (
    <div className="col-span-3 flex items-center gap-2 rounded-md bg-fill pl-2.5 text-soft text-xs">
      <p className="min-w-0 flex-1 py-1.5 wrap-anywhere">{words.filter(Boolean).join(" · ")}</p>
      <Button
        variant="quiet"
        size="icon"
        aria-label="Clear this filter"
        onClick={() => onChange(Object.fromEntries(cleared.map((name) => [name, null])))}
      >
        <X className="size-3.5" />
      </Button>
    </div>
  );
}
