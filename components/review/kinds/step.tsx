import { CallItem } from "@/components/call/call-item";
import { Evidence } from "@/components/step/evidence";
import { Labelled } from "@/components/ui/page";
import { Pending } from "@/components/ui/states";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import type { Card } from "@/lib/contract/timeline";
import { oneLine } from "@/lib/text/plain";
import { StepRecord } from "../evidence/step-record";
import { OtherWorries } from "../evidence/worry-notice";
import { type BodyProps, type KindView, requestOf, STOP } from "./kind";

/** A longer heading would fill a phone's first screen. */
const MAX_QUOTED = 80;

/** The heading quotes the instruction, so the body repeats it only when the heading could not hold all of it. */
export function AttemptBody({ card }: BodyProps) {
  const { attempt, review, evidence } = card;
  if (!attempt) throw new Error("A review of a step has no attempt.");
  const quoted = attempt.pre?.instruction.text.trim() === oneLine(review.title, MAX_QUOTED);
  return (
    <>
      <OtherWorries card={card} />
      <Evidence attempt={attempt} whole={review.kind === "plan"} hideInstruction={quoted} claims={evidence?.claims}>
        {evidence && <StepRecord card={card} evidence={evidence} />}
      </Evidence>
    </>
  );
}

export const quote = (title: string) => `“${oneLine(title, MAX_QUOTED).replace(/[.。]$/, "")}”`;

/** A call outside any step that ran without permission has no attempt to show. */
const isLoneCall = ({ attempt, review }: Card) => !attempt && review.reasons.includes("unpermitted_call");

function LoneCall({ card }: BodyProps) {
  const query = useResource(resources.call(card.run.id, requestOf<{ call_id: string }>(card).call_id));
  return (
    <Labelled label="What ran">
      {query.data ? (
        <ul className="-mx-1.5">
          <CallItem run={card.run.id} call={query.data} startOpen />
        </ul>
      ) : (
        <Pending query={query} />
      )}
    </Labelled>
  );
}

export const step: KindView = {
  question: (card) =>
    isLoneCall(card)
      ? "Let the run go on after a call that was not allowed?"
      : `Go on after ${quote(card.review.title)}?`,
  Body: (props) => (isLoneCall(props.card) ? <LoneCall {...props} /> : <AttemptBody {...props} />),
  choices: (_draft, card) => [
    {
      action: "continue",
      key: "1",
      label: "Continue",
      consequence: isLoneCall(card)
        ? "Records that you have seen this call, and leaves the run going."
        : "Accepts this result. The agent goes on to its next step.",
    },
    {
      action: "reorient",
      key: "2",
      label: "Send back",
      consequence: "The agent tries this step again, with your note as its correction.",
      missing: ({ note }) => (note.trim() ? undefined : "Write what the agent should do differently."),
    },
    STOP,
  ],
};
