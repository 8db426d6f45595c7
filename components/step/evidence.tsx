import type { ReactNode } from "react";
import { CallList } from "@/components/call/call-list";
import { AgentText } from "@/components/text/agent-text";
import { Labelled } from "@/components/ui/page";
import { apiUrl, runPath } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { Claim } from "@/lib/contract/evidence";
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
  /** Marked in the report. */
  claims?: Claim[];
  /** What else was observed. */
  children?: ReactNode;
};

/** Everything known of one attempt, with what the agent claims kept apart from what was observed. */
export function Evidence({ attempt, whole, hideInstruction, quiet, claims, children }: Props) {
  const { reported } = attempt;
  const project = useProject();
  const href = (field: string) => apiUrl(project, `${runPath(attempt.run_id)}/attempts/${attempt.position}/${field}`);
  const observes = attempt.call_count > 0 || (attempt.post !== null && !quiet);
  return (
    <div className="@container">
      <Comparison attempt={attempt} whole={whole} hideInstruction={hideInstruction} claims={claims} />
      {(observes || reported || children) && (
        <div className="mt-1 border-t pt-1 empty:hidden">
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
          {children}
          {observes && (
            <Labelled label={quiet ? "Calls" : "Observed"}>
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
  const unplanned = attempt.observed.unplanned_tools;
  const finding = "-mx-2 mb-1 rounded-md bg-violet-tint px-2 py-1 text-sm wrap-anywhere";
  return (
    <>
      {attempt.observed.unpermitted && <p className={finding}>{REASON_TEXT.unpermitted_call}.</p>}
      {unplanned.length > 0 && (
        <p className={finding}>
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
