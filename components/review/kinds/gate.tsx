"use client";

import clsx from "clsx";
import { ChevronRight, Circle, FileOutput, TriangleAlert } from "lucide-react";
import { AgentText, PlainText } from "@/components/text/agent-text";
import { TextDiff } from "@/components/text/diff";
import { Marked } from "@/components/text/marked";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/fields";
import { Labelled } from "@/components/ui/page";
import { Notice, Status } from "@/components/ui/status";
import type { Draft } from "@/lib/client/draft";
import { withLineEndsOf, withPlainLineEnds } from "@/lib/client/line-ends";
import { wholeOf } from "@/lib/contract/excerpt";
import { type GateContext, type GateRequest, stageLabel } from "@/lib/contract/gates";
import type { Card } from "@/lib/contract/timeline";
import { asText } from "@/lib/text/plain";
import { describeStatus } from "@/lib/wording/labels";
import { EditButton } from "../edit-button";
import { Feedback } from "../history";
import { lookOf } from "../looks";
import { ABORT, type BodyProps, type Choice, editLabel, isOpen, type KindView, requestOf } from "./kind";

const editIn = ({ edits_json }: Card): string | undefined =>
  edits_json ? JSON.parse(edits_json).stage_output : undefined;

function Strip({ strip }: Pick<GateContext, "strip">) {
  return (
    <ol aria-label="Stages" className="-ml-1.5 flex flex-wrap items-center text-sm">
      {strip.map(({ label, current, review }, index) => (
        <li key={index} aria-current={current ? "step" : undefined} className="flex min-w-0 items-center">
          {index > 0 && <ChevronRight className="size-3 text-muted" />}
          <Status
            {...(review ? lookOf(review) : { tone: "grey", icon: Circle })}
            className={clsx("rounded-md px-1.5 py-0.5", current && "bg-fill font-medium")}
          >
            {label}
          </Status>
          <span className="sr-only">{review ? describeStatus(review) : "To come"}</span>
        </li>
      ))}
    </ol>
  );
}

function EarlierAttempt({ gate: { earlier, previous_output }, output }: { gate: GateContext; output: string }) {
  return (
    <>
      {earlier.length > 0 && (
        <Labelled label="Earlier feedback">
          <div className="grid grid-cols-1 gap-2">
            {earlier.map((review) => (
              <Feedback key={review.id} review={review} />
            ))}
          </div>
        </Labelled>
      )}
      {previous_output !== null && (
        <Labelled label="What changed">
          {previous_output === output ? (
            <p>Nothing. It is the same as the attempt before.</p>
          ) : (
            <TextDiff before={previous_output} after={output} fold />
          )}
        </Labelled>
      )}
    </>
  );
}

function Artifact({ card, draft, onChange }: BodyProps) {
  const { stage_output: output } = requestOf<GateRequest>(card);
  const edited = editIn(card);
  const typed = onChange && draft.edits;
  // The editor stands in for the artifact only while the edit can still be sent.
  const showsArtifact = typed === undefined || !isOpen(card);
  return (
    <>
      {typed !== undefined && (
        <Labelled label={editLabel(card)}>
          <div className="grid grid-cols-1 gap-2">
            <Textarea
              data-editor
              aria-label="The artifact"
              className="max-h-96 font-mono"
              value={withPlainLineEnds(typed)}
              onChange={(event) => onChange?.({ edits: withLineEndsOf(edited ?? output, event.target.value) })}
            />
            {typed !== output && <TextDiff before={output} after={typed} fold />}
            <Button className="justify-self-start" onClick={() => onChange?.({ edits: undefined })}>
              Discard the edit
            </Button>
          </div>
        </Labelled>
      )}
      {showsArtifact && edited !== undefined && (
        <Labelled label="Edited to">
          <TextDiff before={output} after={edited} fold />
        </Labelled>
      )}
      {showsArtifact && (
        <Labelled label="Artifact">
          {output ? (
            <AgentText value={wholeOf(output)} whole />
          ) : (
            <p className="text-soft">The stage gave no output.</p>
          )}
          {onChange && isOpen(card) && card.review.actions.includes("edit") && (
            <EditButton className="mt-1" onEdit={() => onChange({ edits: edited ?? output })} />
          )}
        </Labelled>
      )}
    </>
  );
}

function GateBody(props: BodyProps) {
  const { gate } = props.card;
  const { warnings, facts = {}, stage_output, bridged } = requestOf<GateRequest>(props.card);
  return (
    <>
      {gate && gate.strip.length > 1 && (
        <Labelled label="Stages">
          <Strip strip={gate.strip} />
        </Labelled>
      )}
      {gate && <EarlierAttempt gate={gate} output={stage_output} />}
      {warnings.length > 0 && (
        <Labelled label="Warnings">
          <Notice tone="amber" icon={TriangleAlert}>
            {warnings.map((warning, index) => (
              <PlainText key={index} text={warning} />
            ))}
          </Notice>
        </Labelled>
      )}
      {Object.keys(facts).length > 0 && (
        <Labelled label="Agent reports">
          <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-4 wrap-anywhere">
            {Object.entries(facts).map(([name, value]) => (
              <div key={name} className="contents">
                <dt className="text-soft">
                  <Marked text={name} />
                </dt>
                <dd>
                  <PlainText text={asText(value)} />
                </dd>
              </div>
            ))}
          </dl>
        </Labelled>
      )}
      <Artifact {...props} />
      {bridged && (
        <div className="py-1.5">
          <Notice tone="grey" icon={FileOutput}>
            Your answer is written to a file. AKMS reads only the action: it drops your note and your edit, and on an
            edit runs the stage again.
          </Notice>
        </div>
      )}
    </>
  );
}

/** If someone has already voted for an edit, approving here approves their edit. */
function approveChoice(draft: Draft, card: Card): Choice {
  const { bridged, stage_output: output } = requestOf<GateRequest>(card);
  const stage_output = draft.edits ?? editIn(card);
  if ((stage_output ?? output) === output && card.review.actions.includes("approve"))
    return { action: "approve", key: "1", label: "Approve", consequence: "The pipeline goes on to its next stage." };
  return {
    action: "edit",
    key: "1",
    label: bridged ? "Send edit" : "Approve edited",
    consequence: bridged
      ? "The pipeline may run this stage again, without your edit."
      : "The pipeline goes on with the edited artifact.",
    missing: () => (stage_output === undefined ? "Edit the artifact first." : undefined),
    extras: () => ({ edits_json: JSON.stringify({ stage_output }) }),
  };
}

export const gate: KindView = {
  question: (card) => `Go on after “${stageLabel(requestOf<GateRequest>(card))}”?`,
  Body: GateBody,
  choices: (draft, card) => [
    approveChoice(draft, card),
    {
      action: "reject",
      key: "2",
      label: "Reject",
      consequence: requestOf<GateRequest>(card).bridged
        ? "The stage is rejected. The pipeline may not read your reason."
        : "The stage runs again, with your reason.",
      missing: ({ note }) => (note.trim() ? undefined : "Say why, in the note."),
    },
    ABORT,
  ],
};
