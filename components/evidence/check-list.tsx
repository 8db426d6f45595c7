import { Fragment } from "react";
import { Marked } from "@/components/text/marked";
import { TONE_TEXT } from "@/components/ui/status";
import type { Check } from "@/lib/contract/evidence";
import { oneLine, plural } from "@/lib/text/plain";
import { CallLink, Fact, Facts } from "./fact";
import { describeResult, lookOfCheck } from "./looks";

const RESULTS_SHOWN = 5;

/** The runs of each command, oldest first. The command that ran last comes first, since it says where things stand. */
function byCommand(checks: Check[]): Check[][] {
  const groups = new Map<string, Check[]>();
  for (const check of checks.toReversed()) {
    const key = `${check.kind} ${check.command}`;
    groups.set(key, [check, ...(groups.get(key) ?? [])]);
  }
  return [...groups.values()];
}

/** A line for each command: "npm test  failed, failed, passed (1 skipped)". */
export function CheckList({ run, checks }: { run: string; checks: Check[] }) {
  return (
    <Facts label="Checks">
      {byCommand(checks).map((runs, index) => (
        <CheckRuns key={index} run={run} runs={runs} />
      ))}
    </Facts>
  );
}

function CheckRuns({ run, runs }: { run: string; runs: Check[] }) {
  const last = runs.at(-1);
  if (!last) return null;
  const look = lookOfCheck(last);
  const about = [last.detail, last.stale && "Files changed after it ran"].filter(Boolean).join(" · ");
  return (
    <Fact {...look}>
      <p>
        <span className="mr-1.5 font-mono text-xs">
          <Marked text={oneLine(last.command, 160)} code />
        </span>{" "}
        <span className="text-muted">
          {runs.length > RESULTS_SHOWN && `${plural(runs.length - RESULTS_SHOWN, "earlier run")}, `}
          {runs.slice(-RESULTS_SHOWN).map((check, index) => (
            <Fragment key={index}>
              {index > 0 && ", "}
              <CallLink run={run} callId={check.call_id} className={check === last ? TONE_TEXT[look.tone] : ""}>
                {describeResult(check)}
              </CallLink>
            </Fragment>
          ))}
        </span>
      </p>
      {about && (
        <p className="text-muted text-xs">
          <Marked text={about} />
        </p>
      )}
    </Fact>
  );
}
