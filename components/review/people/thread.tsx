"use client";

import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/text/time";
import { ConfirmButton } from "@/components/ui/confirm";
import { Labelled } from "@/components/ui/page";
import { Failure } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole, useViewer } from "@/lib/client/viewer";
import type { Comment } from "@/lib/contract/collaboration";
import { findMentions } from "@/lib/text/mentions";
import { CommentForm } from "./comment-form";
import { PART_IDS, type TeamCardProps } from "./team-card";

function withMentionsMarked({ text, mentions }: Comment): ReactNode[] {
  const found = findMentions(text, mentions);
  const marked = found.flatMap(({ start, end }, index) => [
    text.slice(found[index - 1]?.end ?? 0, start),
    <strong key={start} className="rounded-sm bg-fill px-0.5 font-medium">
      {text.slice(start, end)}
    </strong>,
  ]);
  return [...marked, text.slice(found.at(-1)?.end ?? 0)];
}

/** What people say to each other about a card. */
export function Thread({ card, people }: TeamCardProps) {
  const { id } = card.review;
  const { person } = useViewer();
  const [mayWrite, isAdmin] = [useHasRole("supervisor") && !card.erased, useHasRole("admin")];
  const query = useResource(resources.comments(id));
  const remove = useAction("uncomment");
  const comments = query.data?.items ?? [];
  if (!mayWrite && comments.length === 0 && !query.error) return null;
  return (
    <Labelled label="Thread">
      <section id={PART_IDS.thread} aria-label="Thread" tabIndex={-1} className="grid grid-cols-1 gap-2 outline-none">
        {!query.data && <Failure error={query.error} onRetry={query.refetch} />}
        <ol className="grid grid-cols-1 gap-2 empty:hidden">
          {comments.map((comment) => (
            <li key={comment.id} className="flex items-start gap-2">
              <div className="min-w-0 flex-1">
                <p className="text-muted text-xs leading-5.5 wrap-anywhere">
                  <span className="font-medium text-ink">{comment.author.name}</span> <Ago at={comment.created_at} />
                  {comment.review_id !== id && ", on an earlier card"}
                </p>
                <p className="whitespace-pre-wrap wrap-anywhere">{withMentionsMarked(comment)}</p>
              </div>
              {(isAdmin || comment.author.id === person.id) && (
                <ConfirmButton
                  quiet
                  label={`Remove the comment of ${comment.author.name}`}
                  question="Remove this comment?"
                  consequence="It is removed for everyone, and cannot be brought back."
                  confirm="Remove"
                  onConfirm={() => remove.run(id, comment.id)}
                >
                  <Trash2 className="size-3.5" />
                </ConfirmButton>
              )}
            </li>
          ))}
        </ol>
        <Failure error={remove.error} />
        {mayWrite && <CommentForm card={card} people={people} />}
      </section>
    </Labelled>
  );
}
