import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import { Fragment } from "react";
import { DiffStat } from "@/components/diff/diff-stat";
import { Status } from "@/components/ui/status";
import type { CheckKind, Effect, EvidenceSummary } from "@/lib/contract/evidence";
import { plural } from "@/lib/text/plain";
import { Sentence } from "./fact";

const CHECK_TEXT: Record<CheckKind, string> = { test: "tests", build: "build", lint: "lint", types: "types" };

const EFFECT_TEXT: Record<Effect["kind"], string> = {
  push: "pushed",
  pull_request: "pull request",
  deployment: "deployed",
  database: "changed a database",
  business: "business calls",
  other: "acted outside",
};

function describeCheck({ kind, result, stale, skipped }: EvidenceSummary["checks"][number]): string {
  const when = stale && result === "passed" ? " before the last change" : "";
  return `${CHECK_TEXT[kind]} ${result}${when}${skipped ? `, ${skipped.toLocaleString("en")} skipped` : ""}`;
}

/** "3 files +14 −6 · tests passed, 1 skipped · pushed". */
export function SummaryLine({ summary, className }: { summary: EvidenceSummary; className?: string }) {
  const { files, checks, effects, incomplete } = summary;
  const parts = [
    files > 0 ? (
      <>
        {plural(files, "file")} <DiffStat {...summary} />
      </>
    ) : (
      "no changes seen"
    ),
    ...checks.map((check) => (
      <span key={check.kind} className={clsx(check.result === "failed" && "text-red")}>
        {describeCheck(check)}
      </span>
    )),
    files > 0 && checks.length === 0 && "no checks",
    ...effects.map((kind) => EFFECT_TEXT[kind]),
    incomplete && "evidence incomplete",
  ].filter(Boolean);
  return (
    <span className={clsx("text-muted text-xs", className)}>
      {parts.map((part, index) => (
        <Fragment key={index}>
          {index > 0 && " · "}
          {part}
        </Fragment>
      ))}
    </span>
  );
}

/** A finding in one line, for a row. */
export function FindingLine({ text, className }: { text: string; className?: string }) {
  return (
    <Status tone="amber" icon={TriangleAlert} className={className}>
      <Sentence text={text} />
    </Status>
  );
}
