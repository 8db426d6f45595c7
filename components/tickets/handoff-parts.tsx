import { AgentText, PlainText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { Labelled } from "@/components/ui/page";
import { Status } from "@/components/ui/status";
import { wholeOf } from "@/lib/contract/excerpt";
import type { Handoff } from "@/lib/contract/handoffs";
import type { ChainLink } from "@/lib/contract/tickets";
import { WORK_STATUS_TEXT } from "@/lib/wording/labels";
import { STATUS_LOOKS } from "./looks";

function Texts({ label, texts }: { label: string; texts: string[] }) {
  if (texts.length === 0) return null;
  return (
    <Labelled label={label}>
      <div className="grid grid-cols-1 gap-1">
        {texts.map((text, index) => (
          <AgentText key={index} value={wholeOf(text)} />
        ))}
      </div>
    </Labelled>
  );
}

export function HandoffFields({
  handoff: { next_action, blockers, decisions, evidence, owner, revision },
}: {
  handoff: Handoff;
}) {
  return (
    <>
      <Texts label="Next action" texts={[next_action]} />
      <Texts label="Blockers" texts={blockers} />
      <Texts label="Decisions" texts={decisions} />
      {evidence.length > 0 && (
        <Labelled label="Evidence">
          {evidence.map(({ description, url, result }, index) => (
            <div key={index} className="pb-1">
              <PlainText text={`${description}: ${result}`} />
              <a href={url} target="_blank" rel="noreferrer nofollow" className="link text-xs leading-6 wrap-anywhere">
                {url}
              </a>
            </div>
          ))}
        </Labelled>
      )}
      <Labelled label="Owner">
        <PlainText text={revision ? `${owner}, at commit ${revision.slice(0, 10)}` : owner} />
      </Labelled>
    </>
  );
}

/** Newest first. */
export function Chain({ chain }: { chain: ChainLink[] }) {
  return (
    <ol aria-label="Chain" className="divide-y">
      {chain.toReversed().map(({ handoff, author }) => (
        <li key={handoff.id}>
          <details className="@container">
            <summary className="flex min-h-9 cursor-pointer items-center gap-3 text-sm hover:text-soft">
              <Status {...STATUS_LOOKS[handoff.status]} className="w-32 shrink-0">
                {WORK_STATUS_TEXT[handoff.status]}
              </Status>
              <span className="flex-1 truncate">{handoff.next_action}</span>
              <span className="shrink-0 text-muted text-xs">
                <Clock at={handoff.recorded_at ?? ""} />
              </span>
            </summary>
            <HandoffFields handoff={handoff} />
            <Texts label="Written by" texts={[author]} />
          </details>
        </li>
      ))}
    </ol>
  );
}
