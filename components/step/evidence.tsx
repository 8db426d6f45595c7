import clsx from "clsx";
import { CallList } from "@/components/call/call-list";
import { AgentText } from "@/components/text/agent-text";
import { Labelled } from "@/components/ui/page";
import { apiUrl, runPath } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { AttemptView } from "@/lib/contract/timeline";
import { REASON_TEXT } from "@/lib/wording/labels";
import { Comparison } from "./comparison";

const OWN_VERDICTS: Record<string, string> = {
  CONTINUE: "Let it go on",
  REORIENT: "Corrected it",
  PAUSE: "Paused it for a person",
};

type Props = {
  attempt: AttemptView;
  whole?: boolean;
  hideInstruction?: boolean;
  /** Does not point out that nothing was observed. */
  quiet?: boolean;
};

/** Everything known of one attempt, with what the agent claims kept apart from what was observed. */
export function Evidence({ attempt, whole, hideInstruction, quiet }: Props) {
  const { reported } = attempt;
  const project = useProject();
  const href = (field: string) => apiUrl(project, `${runPath(attempt.run_id)}/attempts/${attempt.position}/${field}`);
  const observes = attempt.call_count > 0 || (attempt.post !== null && !quiet);
  return (
    <div className="@container">
      <Comparison attempt={attempt} whole={whole} hideInstruction={hideInstruction} />
      {(observes || reported) && (
        <div className="mt-1 border-t pt-1">
          {reported && (
            <Labelled label="Its supervisor">
              <p className="text-soft">
                {OWN_VERDICTS[reported.verdict] ?? "Gave no known verdict"}{" "}
                <span className="text-muted text-xs">· Agent reported</span>
              </p>
              {reported.correction.text && <AgentText value={reported.correction} href={href("correction")} />}
              {reported.question.text && <AgentText value={reported.question} href={href("question")} />}
            </Labelled>
          )}
          {observes && (
            <Labelled label="Observed">
              {attempt.call_count > 0 ? (
                <Observed attempt={attempt} />
              ) : (
                <p className="text-muted text-sm leading-5.5">
                  No tool calls. All of the above is the agent's own account.
                </p>
              )}
            </Labelled>
          )}
        </div>
      )}
    </div>
  );
}

function Observed({ attempt }: { attempt: AttemptView }) {
  const { last_check: check, unplanned_tools: unplanned } = attempt.observed;
  const finding = (differs: boolean) =>
    clsx("text-sm wrap-anywhere", differs ? "-mx-2 mb-1 rounded-md bg-violet-tint px-2 py-1" : "text-soft leading-5.5");
  return (
    <>
      {check && (
        <p className={finding(attempt.triggers.includes("failing_check"))}>
          Last check {check.passed ? "passed" : "failed"}: <span className="font-mono text-xs">{check.summary}</span>
        </p>
      )}
      {attempt.observed.unpermitted && <p className={finding(true)}>{REASON_TEXT.unpermitted_call}.</p>}
      {unplanned.length > 0 && (
        <p className={finding(true)}>
          Not planned: <span className="font-mono text-xs">{unplanned.join(", ")}</span>
        </p>
      )}
      <CallList
        run={attempt.run_id}
        of={{ position: attempt.position }}
        counts={attempt}
        startOpen={(attempt.state === "waiting" && !attempt.post) || attempt.observed.unpermitted}
      />
    </>
  );
}
