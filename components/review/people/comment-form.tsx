"use client";

import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button";
import { Select, Textarea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Kbd } from "@/components/ui/kbd";
import { Failure } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useViewer } from "@/lib/client/viewer";
import { type Colleague, MAX_COMMENT_LENGTH } from "@/lib/contract/collaboration";
import { mentionBeingTyped } from "@/lib/text/mentions";
import { useCardKeys } from "../attention";
import { focusPart, mayBeHandedOver, PART_IDS, type TeamCardProps } from "./team-card";
import { useCommentDraft } from "./use-comment-draft";

const NOBODY = "nobody";
const MAX_SUGGESTIONS = 5;

function optionFor({ id, name, away, may_approve }: Colleague, myId: string): [string, string] {
  const remarks = [id === myId && "you", away && "away", !may_approve && "cannot approve"].filter(Boolean);
  return [id, remarks.length > 0 ? `${name} (${remarks.join(", ")})` : name];
}

function hintFor(to: Colleague | undefined): string {
  if (to?.away) return `${to.name} is away, so it also goes to the others who may approve it.`;
  if (to && !to.may_approve)
    return `${to.name} can refuse this, but not approve it. Handing over does not change that.`;
  return "The agent never sees comments.";
}

/** Comments on a card, hands it over, or does both in one request. */
export function CommentForm({ card, people }: TeamCardProps) {
  const { review } = card;
  const myId = useViewer().person.id;
  const { draft, change, discard } = useCommentDraft(review.id);
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const comment = useAction("comment", { onSuccess: discard });
  const assign = useAction("assign", { onSuccess: discard });
  const sending = comment.isPending || assign.isPending;

  const offersHandOver = mayBeHandedOver({ card, people });
  const options = people.colleagues.filter(({ may_decide }) => may_decide).map((each) => optionFor(each, myId));
  if (review.assignee) options.push([NOBODY, "Nobody"]);
  const to = offersHandOver && options.some(([id]) => id === draft.to) ? draft.to : "";
  useCardKeys({ "@": () => focusPart("comment"), ">": () => focusPart(offersHandOver ? "handOver" : "comment") });

  function send() {
    if (sending) return;
    const [text, request_id] = [draft.text.trim() || undefined, draft.requestId];
    comment.reset();
    assign.reset();
    if (to) assign.run(review.id, { person_id: to === NOBODY ? null : to, comment: text, request_id });
    else if (text) comment.run(review.id, { text, request_id });
    else focusPart("comment");
  }

  const typed = mentionBeingTyped(draft.text.slice(0, caret));
  const suggestions = people.colleagues
    .filter(({ id, name }) => id !== myId && typed !== undefined && name.toLowerCase().startsWith(typed.toLowerCase()))
    .slice(0, MAX_SUGGESTIONS);

  function mention({ name }: Colleague) {
    const before = `${draft.text.slice(0, caret - (typed?.length ?? 0))}${name} `;
    flushSync(() => {
      change({ text: before + draft.text.slice(caret) });
      setCaret(before.length);
    });
    field.current?.focus();
    field.current?.setSelectionRange(before.length, before.length);
  }

  function completeOnTab(event: KeyboardEvent) {
    if (event.key !== "Tab" || event.shiftKey || !suggestions[0] || sending) return;
    event.preventDefault();
    mention(suggestions[0]);
  }

  return (
    <Form data-own-keys onValues={send} className="grid grid-cols-1 gap-1.5">
      <div className="flex flex-wrap items-start gap-2">
        {offersHandOver && (
          <Select
            id={PART_IDS.handOver}
            aria-label="Hand over to"
            none="Hand over to…"
            className="w-full scroll-mb-32 @lg:w-44"
            value={to}
            options={options}
            onChange={(id) => change({ to: id })}
            onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && send()}
          />
        )}
        <Textarea
          ref={field}
          id={PART_IDS.comment}
          aria-label="Comment"
          placeholder="Comment, or @mention"
          maxLength={MAX_COMMENT_LENGTH}
          readOnly={sending}
          className="max-h-40 min-w-0 flex-1 scroll-mb-12 py-1.75! md:py-1.25!"
          value={draft.text}
          onChange={({ target }) => {
            change({ text: target.value });
            setCaret(target.selectionStart);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onKeyDown={completeOnTab}
        />
        {/* Never disabled: it would lose the focus, and the next key would be the card's. */}
        <Button type="submit" size="field">
          {to ? "Hand over" : "Post"}
          <Kbd>Ctrl ↵</Kbd>
        </Button>
      </div>
      <div aria-live="polite" className="flex min-h-7 flex-wrap items-start gap-1 text-muted text-xs">
        {suggestions.length === 0 && hintFor(people.colleagues.find(({ id }) => id === to))}
        {suggestions.map((person, index) => (
          <Button key={person.id} disabled={sending} onClick={() => mention(person)}>
            @{person.name}
            {person.away && " (away)"}
            {index === 0 && <Kbd>Tab</Kbd>}
          </Button>
        ))}
      </div>
      <Failure error={comment.error ?? assign.error} onRetry={send} />
    </Form>
  );
}
