"use client";

import clsx from "clsx";
import { KeyRound } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { Marked } from "@/components/text/marked";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/fields";
import { Kbd } from "@/components/ui/kbd";
import type { Draft } from "@/lib/client/draft";
import { readTerms } from "@/lib/client/grant-terms";
import type { CallRequest } from "@/lib/contract/calls";
import { GRANT_HOURS, type GrantTerms } from "@/lib/contract/grants";
import type { Card } from "@/lib/contract/timeline";
import { boundsFor } from "@/lib/grants/bounds";
import { stakesOf } from "@/lib/grants/stakes";
import { sameJson } from "@/lib/text/json";
import { describeTask } from "@/lib/wording/labels";
import { useCardKeys } from "../attention";
import { GrantFields } from "./grant-fields";
import { approvedArguments, describeGrant, termsOf, voteForGrant } from "./grant-terms";
import { type BodyProps, type Choice, requestOf } from "./kind";

const isForRun = (draft: Draft, card: Card) => Boolean(requestOf<CallRequest>(card).can_grant_run && !draft.taskOnly);

const labelOf = (draft: Draft, card: Card) => `Allow for this ${isForRun(draft, card) ? "run" : "task"}`;

const isEdited = (draft: Draft, card: Card) => draft.edits !== undefined || card.edits_json !== null;

/** No grant answers for a rule's approvers, so later calls like the edited one would ask all the same. */
const isGrantInVain = (card: Card) => Boolean(card.approval?.raised_by_edit) && !voteForGrant(card);

/** Only a business tool's grant can follow an edit, since only its bounds are taken from the arguments. */
export const isGrantOnOffer = (draft: Draft, card: Card): boolean =>
  card.review.actions.includes("continue_task") &&
  !isGrantInVain(card) &&
  (!isEdited(draft, card) || requestOf<CallRequest>(card).can_bound_grant === true);

const TOO_LONG = "These amounts and recipients are too many or too long for a grant.";

/** While a field is wrong, the words are those of the default. */
function readGrant(draft: Draft, card: Card) {
  const args = approvedArguments(card, draft.edits);
  const { terms, problem } = readTerms(termsOf(draft, card));
  const words = describeGrant(card, args, terms);
  return { args, terms, words: words ?? TOO_LONG, problem: words === undefined ? TOO_LONG : problem };
}

/** Where someone has already approved a grant: whether these terms are theirs. */
function OtherApprover({ card, terms }: { card: Card; terms: GrantTerms | undefined }) {
  const vote = voteForGrant(card);
  if (!vote || card.you.voted || !terms) return null;
  const areSame = sameJson({ ...vote.grant, whole_run: undefined }, { ...terms, whole_run: undefined });
  const { name } = vote.decided_by;
  return (
    <span className={clsx("block text-xs", areSame ? "text-muted" : "text-amber")}>
      {areSame
        ? `These are the terms that ${name} approved.`
        : `${name} approved other terms, and would have to approve again.`}
    </span>
  );
}

export const grantChoice = (draft: Draft, card: Card): Choice => ({
  action: "continue_task",
  key: "1",
  label: labelOf(draft, card),
  consequence: "Runs the call, and later ones like it without asking.",
  missing: () => readGrant(draft, card).problem,
  extras: () => ({ grant: { ...readGrant(draft, card).terms, whole_run: isForRun(draft, card) || undefined } }),
});

/** The box that makes an approval cover later calls like this one. */
export function GrantOffer({ card, draft, onChange }: BodyProps) {
  const request = requestOf<CallRequest>(card);
  const offered = isGrantOnOffer(draft, card);
  const box = useRef<HTMLDivElement>(null);
  function toTerms() {
    flushSync(() => onChange?.({ grant: true }));
    box.current?.querySelector<HTMLElement>("fieldset :is(input, select)")?.focus();
  }
  useCardKeys({ "+": () => onChange?.({ grant: !draft.grant }), "<": toTerms }, offered);
  if (!offered) return null;
  const { args, terms, words } = readGrant(draft, card);
  const usual = request.can_bound_grant ? boundsFor(request.next_tool, args) : undefined;
  const forRun = isForRun(draft, card);
  return (
    <div ref={box} className="flex flex-wrap items-start gap-x-2">
      <Checkbox
        className="min-w-0 flex-1 basis-72 text-sm"
        aria-keyshortcuts="Plus"
        checked={draft.grant}
        onChange={(event) => onChange?.({ grant: event.target.checked })}
      >
        <KeyRound className="mr-1 inline size-3.5 align-[-2px] text-muted" />
        {labelOf(draft, card)}: <Marked text={words} code /> <Kbd>+</Kbd>
        <span className="block text-muted text-xs">
          For {forRun ? "every task and prompt of this run" : describeTask(request)}. It ends with the run, or after{" "}
          {GRANT_HOURS} hours.{isEdited(draft, card) && " A call that a rule asks about still asks."}
        </span>
        <OtherApprover card={card} terms={terms} />
      </Checkbox>
      {draft.grant && (
        <GrantFields
          stakes={(usual && stakesOf(args)) ?? []}
          usual={usual}
          terms={termsOf(draft, card)}
          onChange={(changed) => onChange?.({ terms: changed })}
        />
      )}
      {request.can_grant_run && draft.grant && (
        <Button variant="quiet" onClick={() => onChange?.({ taskOnly: forRun })}>
          {forRun ? "Only this task" : "The whole run"}
        </Button>
      )}
    </div>
  );
}
