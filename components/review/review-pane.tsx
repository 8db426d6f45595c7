"use client";

import { Eye, SearchX, TriangleAlert } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { stepLabel } from "@/components/step/looks";
import { AgentText, PlainText } from "@/components/text/agent-text";
import { ErrorBoundary } from "@/components/ui/error-boundary";
import { Labelled } from "@/components/ui/page";
import { Empty, Pending } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { hasCode, useResource } from "@/lib/client/api";
import { useDraft } from "@/lib/client/draft";
import { resources } from "@/lib/client/resources";
import { useHasRole } from "@/lib/client/viewer";
import type { Card } from "@/lib/contract/timeline";
import { anyOf } from "@/lib/wording/approvers";
import { Approvers } from "./approvers";
import { useAttention } from "./attention";
import { CardFooter } from "./card-footer";
import { CardHeader } from "./card-header";
import { FirstWorry } from "./evidence/worry-notice";
import { Follows } from "./follows";
import { History } from "./history";
import { KIND_VIEWS } from "./kinds";
import { ABORT, isOpen, type KindView, STOP } from "./kinds/kind";
import { Thread } from "./people/thread";
import { WhoseCard } from "./people/whose-card";
import { Reasons } from "./reasons";
import { Receipt, ReceiptButtons, type ReceiptLinks } from "./receipt";
import { useCardFocus } from "./use-card-focus";
import { useDecide } from "./use-decide";

type Handlers = ReceiptLinks & { onDecided(id: string): void };

/** Give it `key={id}`: a draft and a choice belong to one review. */
export function ReviewPane({ id, onBack, ...handlers }: Handlers & { id: string; onBack(): void }) {
  const query = useResource(resources.card(id));
  const card = query.data;
  return (
    <article aria-label="Review" className="flex min-h-0 min-w-0 flex-1 flex-col">
      <CardHeader card={card} onBack={onBack} />
      {card ? (
        <ErrorBoundary fallback={<CardBody card={card} view={UNDRAWABLE} {...handlers} />}>
          <CardBody card={card} view={card.erased ? ERASED_VIEW : KIND_VIEWS[card.review.kind]} {...handlers} />
        </ErrorBoundary>
      ) : hasCode(query.error, "not_found") ? (
        <Empty icon={SearchX} title="Nothing here">
          This review does not exist, or belongs to a project that you are not in.
        </Empty>
      ) : (
        <Pending query={query} />
      )}
    </article>
  );
}

/** Nobody may approve what could not be shown to them. */
const UNDRAWABLE: KindView = {
  question: ({ review }) => review.title,
  Body: ({ card }) => (
    <div className="grid grid-cols-1 gap-3 py-2">
      <Notice role="alert" tone="amber" icon={TriangleAlert}>
        This card could not be drawn, so it cannot be approved here. This is the raw request.
      </Notice>
      <AgentText value={{ text: card.request_json, hidden: 0, json: true }} whole />
    </div>
  ),
  choices: () => [STOP, ABORT],
};

const ERASED_VIEW: KindView = {
  question: () => "An admin erased this request",
  Body: ({ card }) => (
    <Labelled label="Its digest">
      <p className="font-mono text-xs leading-5.5 wrap-anywhere">{JSON.parse(card.request_json).digest}</p>
    </Labelled>
  ),
  choices: () => [],
};

function CardBody({ card, view, onDecided, ...links }: Handlers & { card: Card; view: KindView }) {
  const { review, attempt } = card;
  const { draft, change, discard } = useDraft(review);
  const mayDecide = useHasRole("supervisor");
  const decide = useDecide(card, { onApplied: discard, onClosed: () => onDecided(review.id) });
  // Someone who works alone has nobody to write to.
  const people = card.people && card.people.colleagues.length > 1 ? card.people : undefined;
  const evidence = useCardFocus();
  const attention = useAttention(card, evidence);

  // An edit is a copy of the request, and must not outlast its erasure.
  const dropEdit = useEffectEvent(() => change({ edits: undefined }));
  const holdsErasedText = card.erased && draft.edits !== undefined;
  useEffect(() => {
    if (holdsErasedText) dropEdit();
  }, [holdsErasedText]);

  return (
    <div className="flex min-h-0 flex-1 flex-col short:flex-row">
      <div
        ref={evidence}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        tabIndex={0}
        className="relative min-h-0 min-w-0 flex-1 overflow-y-auto -outline-offset-1! focus-visible:outline-1 focus-visible:outline-edge"
      >
        <div className="@container max-w-5xl px-4 py-3 md:px-6 md:py-5">
          {attempt && <p className="caption mb-0.5">{stepLabel(attempt)}</p>}
          <h2 className="mb-1 overflow-hidden font-semibold text-lg wrap-anywhere md:mb-2 md:text-xl">
            {view.question(card)}
          </h2>
          <FirstWorry card={card} />
          <Follows card={card} />
          <Labelled label="Why you">
            <Reasons reasons={review.reasons} attempt={attempt} why={review.why} hazard={view.hazard?.(card)} />
          </Labelled>
          {review.model_note && (
            <Labelled label="Model's view">
              <PlainText text={review.model_note} className="text-soft" />
            </Labelled>
          )}
          <view.Body card={card} draft={draft} onChange={mayDecide ? change : undefined} />
          <History card={card} />
          {people && <Thread card={card} people={people} />}
        </div>
      </div>
      <footer className="shrink-0 border-t bg-panel short:flex short:w-76 short:flex-col-reverse short:overflow-y-auto short:border-t-0 short:border-l">
        <div className="max-w-5xl px-4 py-3 md:px-6 short:px-3!">
          {people && <WhoseCard card={card} people={people} />}
          {mayDecide ? (
            <CardFooter
              card={card}
              view={view}
              draft={draft}
              onChange={change}
              decide={decide}
              {...attention}
              {...links}
            />
          ) : card.approval ? (
            <Approvers card={card} approval={card.approval} />
          ) : isOpen(card) ? (
            <WhoCanDecide />
          ) : (
            <div className="grid grid-cols-1 gap-2">
              <Receipt card={card} />
              <ReceiptButtons card={card} settled={attention.settled} {...links} />
            </div>
          )}
        </div>
      </footer>
    </div>
  );
}

function WhoCanDecide() {
  const deciders = useResource(resources.overview()).data?.deciders ?? [];
  return (
    <p className="flex items-center gap-2 text-sm text-soft">
      <Eye />
      You can view this review. It can be decided by {anyOf(deciders)}.
    </p>
  );
}
