"use client";

import { CallArguments } from "@/components/call/call-arguments";
import { Concerns } from "@/components/call/concerns";
import { LimitTotals } from "@/components/call/limit-totals";
import { MakeRule } from "@/components/policy/make-rule";
import { AgentText, PlainText } from "@/components/text/agent-text";
import { TextDiff } from "@/components/text/diff";
import { Marked } from "@/components/text/marked";
import { Labelled } from "@/components/ui/page";
import type { Draft } from "@/lib/client/draft";
import type { CallRequest } from "@/lib/contract/calls";
import { wholeOf } from "@/lib/contract/excerpt";
import type { Card } from "@/lib/contract/timeline";
import { isJsonObject, parseExact, sameJson, stringifyExact } from "@/lib/text/json";
import { asText } from "@/lib/text/plain";
import { EditButton } from "../edit-button";
import { Consequence } from "../evidence/consequence";
import { askAboutPreview } from "../evidence/preview-question";
import { StepSoFar } from "../evidence/step-record";
import { OtherWorries } from "../evidence/worry-notice";
import { Exchange } from "../exchange";
import { CallEditor, editProblem } from "./call-editor";
import { FailureLimits, WhatFailed } from "./failure";
import { GrantNotes } from "./grant-notes";
import { GrantOffer, grantChoice, isGrantOnOffer } from "./grant-offer";
import { type BodyProps, type Choice, editLabel, isOpen, type KindView, mayApprove, requestOf, STOP } from "./kind";
import { ServerClaims } from "./server-claims";

function AgentsWords({ request, answer }: { request: CallRequest; answer: string | undefined }) {
  const said = [request.subject, request.rationale, request.preview].filter(
    (words) => typeof words === "string" && words !== "" && words !== answer,
  );
  if (said.length === 0) return null;
  return (
    <Labelled label="Agent's words">
      <div className="grid grid-cols-1 gap-1 text-soft">
        {said.map((words, index) => (
          <AgentText key={index} value={wholeOf(words)} />
        ))}
      </div>
    </Labelled>
  );
}

/** Claude Code's call holds the plan itself, and where it saved it. */
const isOnlyThePlan = ({ next_tool, args, plan_after }: CallRequest) =>
  next_tool === "ExitPlanMode" &&
  isJsonObject(args) &&
  args.plan === plan_after &&
  Object.keys(args).every((name) => name === "plan" || name === "planFilePath");

/** The review's `why` tells of its first reason only, so behind a rule a risk would go unnamed at the top of the card. */
function hazardOf(card: Card): string | undefined {
  const { kind, reasons } = card.review;
  if (kind !== "tool" || !reasons.slice(1).includes("high_risk")) return undefined;
  return requestOf<CallRequest>(card).risks.find(({ hazard, covered_by }) => hazard && !covered_by)?.sentence;
}

export function CallBody({ card, draft, onChange }: BodyProps) {
  const request = requestOf<CallRequest>(card);
  const { args, plan_before: before, plan_after: after } = request;
  const editing = onChange && draft.edits !== undefined;
  const marks = request.risks.flatMap(({ span, covered_by }) => (span && !covered_by ? [span] : []));
  const original = stringifyExact(args, { pretty: true });
  const hazard = hazardOf(card);
  return (
    <>
      {/* A yes is to the edit, so it must be in sight on a phone. */}
      {card.edits_json && (
        <Labelled label="Edited to">
          <TextDiff before={original} after={asText(parseExact(card.edits_json))} code />
        </Labelled>
      )}
      {request.rule_note && (
        <Labelled label="The rule says">
          <PlainText text={request.rule_note} />
        </Labelled>
      )}
      {after !== null && (
        <Labelled label={before === null ? "Plan" : "Plan change"}>
          {before === null ? (
            <AgentText value={wholeOf(after)} whole />
          ) : (
            <TextDiff before={asText(before)} after={asText(after)} />
          )}
        </Labelled>
      )}
      {!isOnlyThePlan(request) && (
        <Labelled label="Proposed">
          <div className="grid grid-cols-1 gap-1.5">
            <CallArguments args={args} marks={marks} findings={request.findings} whole />
            <div className="flex items-start justify-between gap-2 text-muted text-xs">
              <p className="min-w-0 py-1 wrap-anywhere">
                <Marked
                  code
                  text={[
                    request.next_tool,
                    request.cwd && `in ${request.cwd}`,
                    request.source_agent && `by ${request.source_agent}`,
                  ]
                    .filter(Boolean)
                    .join(" ")}
                />
              </p>
              {onChange && isOpen(card) && mayApprove(card) && !editing && card.review.actions.includes("edit") && (
                <EditButton
                  variant="quiet"
                  className="-mr-2"
                  onEdit={() =>
                    onChange({ edits: card.edits_json ? asText(parseExact(card.edits_json)) : original, grant: false })
                  }
                />
              )}
            </div>
            <MakeRule card={card} />
          </div>
        </Labelled>
      )}
      {editing && (
        <Labelled label={editLabel(card)}>
          <CallEditor original={original} text={draft.edits ?? ""} onChange={(edits) => onChange({ edits })} />
        </Labelled>
      )}
      <LimitTotals totals={request.limits} />
      <OtherWorries card={card} />
      <WhatFailed run={card.run.id} request={request} />
      {request.risks.some(({ sentence }) => sentence !== card.review.why && sentence !== hazard) && (
        <Labelled label="Risks">
          <Concerns concerns={request.risks} />
        </Labelled>
      )}
      <ServerClaims annotations={request.annotations} />
      <Exchange card={card} />
      <GrantNotes card={card} />
      {card.evidence?.instruction && (
        <Labelled label="Asked">
          <AgentText value={wholeOf(card.evidence.instruction)} brief />
        </Labelled>
      )}
      <Consequence card={card} edited={draft.edits !== undefined || card.edits_json !== null} />
      <FailureLimits request={request} />
      <StepSoFar card={card}>
        <AgentsWords request={request} answer={card.exchange.at(-1)?.answer?.text} />
      </StepSoFar>
    </>
  );
}

const changesNothing = (edits: string, card: Card) =>
  !editProblem(edits) && sameJson(parseExact(edits), requestOf<CallRequest>(card).args);

/** If someone has already voted for an edit, approving here approves their edit. */
function allowChoice(draft: Draft, card: Card): Choice {
  const edits = draft.edits ?? card.edits_json ?? undefined;
  if (edits !== undefined && !changesNothing(edits, card)) {
    const granting = draft.grant && isGrantOnOffer(draft, card) ? grantChoice(draft, card) : undefined;
    return {
      action: "edit",
      key: "1",
      label: granting ? "Allow edited, and grant" : "Allow edited",
      consequence: granting
        ? "Runs the edited call, and later ones within the grant without asking."
        : "Runs the call once, with the edited arguments.",
      missing: () => editProblem(edits) ?? granting?.missing?.(draft, card),
      extras: () => ({ edits_json: edits, ...granting?.extras?.(draft, card) }),
    };
  }
  return draft.grant && isGrantOnOffer(draft, card)
    ? grantChoice(draft, card)
    : { action: "continue", key: "1", label: "Allow once", consequence: "Runs exactly this call, once." };
}

function askAbout(card: Card): string {
  const { next_tool, args, risks } = requestOf<CallRequest>(card);
  // A preview describes one part of the call as it was proposed, so it cannot name a call that does more, or was edited.
  const heldParts = new Set(risks.filter(({ covered_by }) => !covered_by).map(({ span }) => String(span)));
  const preview = heldParts.size <= 1 && !card.edits_json && card.evidence?.preview;
  const question = preview && askAboutPreview(preview);
  if (question) return question;
  const given = isJsonObject(args) ? args : {};
  const which = card.edits_json ? "this edited" : "this";
  if (next_tool === "apply_patch") return `Apply ${which} patch?`;
  return typeof (given.command ?? given.cmd) === "string"
    ? `Run ${which} command?`
    : `Allow ${which} ${next_tool} call?`;
}

export const call: KindView = {
  question: askAbout,
  hazard: hazardOf,
  Body: CallBody,
  Options: GrantOffer,
  choices: (draft, card) => [
    allowChoice(draft, card),
    {
      action: "revise",
      key: "2",
      label: "Try another way",
      consequence: "The call does not run. The agent gets your note.",
    },
    STOP,
    {
      action: "clarify",
      key: "4",
      label: "Ask the agent",
      consequence: "The agent gets your question, and answers on a new card.",
      missing: ({ note }) => (note.trim() ? undefined : "Write your question in the note."),
    },
  ],
};
