"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { CallItem } from "@/components/call/call-item";
import { FileDiffs } from "@/components/diff/file-diffs";
import { CheckList } from "@/components/evidence/check-list";
import { ClaimList } from "@/components/evidence/claim-list";
import { EffectList } from "@/components/evidence/effect-list";
import { Missing } from "@/components/evidence/missing";
import { PlanList } from "@/components/evidence/plan-list";
import { AgentText } from "@/components/text/agent-text";
import { Labelled } from "@/components/ui/page";
import { apiUrl } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { ReviewEvidence } from "@/lib/contract/evidence";
import { wholeOf } from "@/lib/contract/excerpt";
import type { Card } from "@/lib/contract/timeline";
import { worryingFile } from "./worries";

/** Rows that have one source, under a heading that names it. It is not drawn while it has no row. */
function Source({ title, ruled = true, children }: { title: string; ruled?: boolean; children: ReactNode }) {
  return (
    <div className={clsx("not-has-[>div]:hidden", ruled ? "mt-2 border-t pt-2.5" : "pt-1.5")}>
      <h3 className="font-medium text-sm">{title}</h3>
      {children}
    </div>
  );
}

type Props = { card: Card; evidence: ReviewEvidence };

/** A row for each kind of thing that was observed. */
function ObservedRows({ card, evidence }: Props) {
  const { claims, checks, files, preview } = evidence;
  const run = card.run.id;
  const effects = evidence.effects.filter(({ call_id }) => call_id !== card.call?.call_id);
  const worrying = worryingFile(card);
  return (
    <>
      {claims.length > 0 && (
        <Labelled label="Claims">
          <ClaimList run={run} claims={claims} />
        </Labelled>
      )}
      {(checks.length > 0 || files.length > 0) && (
        <Labelled label="Checks">
          <CheckList run={run} checks={checks} />
          {checks.length === 0 && <p className="text-sm text-soft leading-5.5">None was seen to run.</p>}
        </Labelled>
      )}
      {files.length > 0 && (
        <Labelled label="Changed">
          <div data-files="step">
            <FileDiffs
              files={files}
              openPath={worrying?.list === "step" ? worrying.path : undefined}
              folded={worrying !== undefined || preview !== null}
            />
          </div>
        </Labelled>
      )}
      {effects.length > 0 && (
        <Labelled label="Effects">
          <EffectList run={run} effects={effects} />
        </Labelled>
      )}
    </>
  );
}

function NotSeen({ card, evidence: { missing } }: Props) {
  const href = apiUrl(useProject(), `/reviews/${card.review.id}/evidence`, { download: "true" });
  return (
    missing.length > 0 && (
      <Labelled label="Missing">
        <Missing missing={missing} href={href} />
      </Labelled>
    )
  );
}

/** What was observed of a reported step. */
export function StepRecord(props: Props) {
  const { files, missing } = props.evidence;
  // The list of calls below already says that there were none.
  if (
    props.card.attempt?.attempt === 1 &&
    props.card.attempt.call_count === 0 &&
    files.length === 0 &&
    missing.length <= 1
  )
    return null;
  return (
    <Source title="Observed in this step" ruled={false}>
      <ObservedRows {...props} />
      <NotSeen {...props} />
    </Source>
  );
}

/** What led up to a held call. `children` are further rows of the agent's own account. */
export function StepSoFar({ card, children }: { card: Card; children: ReactNode }) {
  const { evidence, recent_calls: calls } = card;
  return (
    <>
      {evidence && (
        <Source title="Observed before this call">
          <ObservedRows card={card} evidence={evidence} />
          {calls.length > 0 && (
            <Labelled label="Last calls">
              <ol className="-mx-1.5 -mt-0.5">
                {calls.map((call) => (
                  <CallItem key={call.call_id} run={card.run.id} call={call} startOpen={false} />
                ))}
              </ol>
            </Labelled>
          )}
          <NotSeen card={card} evidence={evidence} />
        </Source>
      )}
      <Source title="Agent reported">
        {evidence?.last_words && (
          <Labelled label="Last words">
            <AgentText value={wholeOf(evidence.last_words)} />
          </Labelled>
        )}
        {children}
        {evidence && evidence.plan.length > 0 && (
          <Labelled label="Its plan">
            <PlanList plan={evidence.plan} />
          </Labelled>
        )}
      </Source>
    </>
  );
}
