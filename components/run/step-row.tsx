"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { FindingLine, SummaryLine } from "@/components/evidence/summary-line";
import { lookOfStep, stepLabel } from "@/components/step/looks";
import { Clock } from "@/components/text/time";
import { TONE_TEXT } from "@/components/ui/status";
import type { StepLine } from "@/lib/contract/timeline";
import { plural } from "@/lib/text/plain";
import { describeReasons } from "@/lib/wording/labels";

const COLUMNS = "grid grid-cols-1 gap-x-5 pr-7 pl-2 @2xl:grid-cols-[minmax(0,5fr)_minmax(0,5fr)_minmax(0,7fr)]";

const TOO_LONG = "Too long for this row. Open the step to read it.";

export function StepColumns() {
  return (
    <div aria-hidden className="pl-7 @max-2xl:hidden">
      <div className={clsx(COLUMNS, "caption")}>
        <span>Asked</span>
        <span>Understood as</span>
        <span>What happened</span>
      </div>
    </div>
  );
}

/** Its label is drawn only where the columns are stacked, and so have no headings. */
function Said({ label, text, absent }: { label: string; text: string | null; absent: ReactNode }) {
  return (
    <span className="line-clamp-2 self-start text-soft wrap-anywhere">
      <span className="text-muted @2xl:sr-only">{label}: </span>
      {text || <span className="text-muted italic">{text === null ? TOO_LONG : absent}</span>}
    </span>
  );
}

function Happened({ row }: { row: StepLine }) {
  const { evidence, triggers, state, call_count } = row;
  const unreported = state === "unfinished" ? "Never reported" : "No report yet";
  const observed = evidence && (call_count > 0 || evidence.files > 0);
  return (
    <span className="grid grid-cols-1 content-start gap-0.5">
      <Said
        label="Report"
        text={row.reported && `“${row.reported}”`}
        absent={row.reported_at ? "Said nothing" : unreported}
      />
      {evidence?.finding ? (
        <FindingLine
          text={evidence.finding.text}
          className="items-start! font-medium *:first:mt-[3px] *:last:line-clamp-2 *:last:whitespace-normal *:last:wrap-anywhere"
        />
      ) : (
        triggers.length > 0 && <span className="font-medium text-violet">{describeReasons(triggers)}</span>
      )}
      <span className="text-muted text-xs leading-5">
        {observed ? <SummaryLine summary={evidence} /> : "Nothing observed"}
        {call_count > 0 && <span className="whitespace-nowrap"> · {plural(call_count, "call")}</span>}
      </span>
    </span>
  );
}

/** What was asked, how it was understood, and what happened. An open step says the last two in full below. */
export function StepRow({ row, open, onToggle }: { row: StepLine; open: boolean; onToggle(): void }) {
  const look = lookOfStep(row);
  const isQuiet = row.state === "clean" || row.state === "unconfirmed";
  return (
    <button
      type="button"
      aria-expanded={open}
      onClick={onToggle}
      className={clsx(COLUMNS, "relative w-full gap-y-1 rounded-md py-2 text-left text-sm hover:bg-fill")}
    >
      <span className={clsx("grid grid-cols-1 content-start gap-0.5", open && "col-span-full")}>
        <span className="line-clamp-2 font-medium wrap-anywhere">{row.title}</span>
        <span className="flex flex-wrap gap-x-2 text-muted text-xs leading-5">
          <span>
            {stepLabel(row)} · <Clock at={row.started_at} />
          </span>
          <span className={isQuiet ? "sr-only" : TONE_TEXT[look.tone]}>{look.word}</span>
        </span>
      </span>
      {!open && <Said label="Understood as" text={row.understood} absent="Did not say" />}
      {!open && <Happened row={row} />}
      <ChevronRight className={clsx("absolute top-[11px] right-2 size-3.5 text-muted", open && "rotate-90")} />
    </button>
  );
}
