"use client";

import { KeyRound } from "lucide-react";
import { Marked } from "@/components/text/marked";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/fields";
import { Kbd } from "@/components/ui/kbd";
import type { Draft } from "@/lib/client/draft";
import type { CallRequest } from "@/lib/contract/calls";
import { GRANT_HOURS } from "@/lib/contract/grants";
import type { Card } from "@/lib/contract/timeline";
import { describeTask } from "@/lib/wording/labels";
import { useCardKeys } from "../attention";
import { type BodyProps, type Choice, requestOf } from "./kind";

const isForRun = (draft: Draft, card: Card) => Boolean(requestOf<CallRequest>(card).can_grant_run && !draft.taskOnly);

const labelOf = (draft: Draft, card: Card) => `Allow for this ${isForRun(draft, card) ? "run" : "task"}`;

export const grantChoice = (draft: Draft, card: Card): Choice => ({
  action: "continue_task",
  key: "1",
  label: labelOf(draft, card),
  consequence: "Runs the call, and later ones like it without asking.",
  extras: () => (isForRun(draft, card) ? { grant: { whole_run: true } } : {}),
});

/** The box that makes a yes cover later calls of the same meaning. */
export function GrantOffer({ card, draft, onChange }: BodyProps) {
  const request = requestOf<CallRequest>(card);
  const offered = card.review.actions.includes("continue_task") && draft.edits === undefined && !card.edits_json;
  useCardKeys({ "+": () => onChange?.({ grant: !draft.grant }) }, offered);
  if (!offered) return null;
  const scope = request.task_grant_scope ?? "";
  const forRun = isForRun(draft, card);
  return (
    <div className="flex flex-wrap items-start gap-x-2">
      <Checkbox
        className="min-w-0 flex-1 basis-72 text-sm"
        aria-keyshortcuts="Plus"
        checked={draft.grant}
        onChange={(event) => onChange?.({ grant: event.target.checked })}
      >
        <KeyRound className="mr-1 inline size-3.5 align-[-2px] text-muted" />
        {labelOf(draft, card)}: <Marked text={scope} code /> <Kbd>+</Kbd>
        <span className="block text-muted text-xs">
          For {forRun ? "every task and prompt" : describeTask(request)} of this run, until the run ends or for{" "}
          {GRANT_HOURS} hours.
        </span>
      </Checkbox>
      {request.can_grant_run && draft.grant && (
        <Button variant="quiet" onClick={() => onChange?.({ taskOnly: forRun })}>
          {forRun ? "Only this task" : "The whole run"}
        </Button>
      )}
    </div>
  );
}
