import { PlainText } from "@/components/text/agent-text";
import { Labelled } from "@/components/ui/page";
import type { CallRequest } from "@/lib/contract/calls";
import type { Card } from "@/lib/contract/timeline";
import { approvedArguments, describeGrant } from "./grant-terms";
import { requestOf } from "./kind";

/** Why an earlier grant does not cover this call, and what this card's answer granted. */
export function GrantNotes({ card }: { card: Card }) {
  const { missed_grant: missed } = requestOf<CallRequest>(card);
  const { decision } = card.review;
  const reasons = missed && [
    ...missed.findings.map(({ sentence }) => sentence),
    ...(missed.used_up ? ["its uses have run out"] : []),
  ];
  return (
    <>
      {reasons && (
        <Labelled label="Earlier grant">
          <PlainText text={`It does not cover this call: ${reasons.join("; ")}.`} />
        </Labelled>
      )}
      {(decision?.action === "continue_task" || decision?.grant) && (
        <Labelled label="Granted">
          <PlainText text={describeGrant(card, approvedArguments(card), decision.grant) ?? ""} />
        </Labelled>
      )}
    </>
  );
}
