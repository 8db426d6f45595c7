"use client";

import { useEffect, useEffectEvent } from "react";
import { paths } from "@/lib/addresses/pages";
import { dismissUnconfirmed } from "@/lib/client/action-notices";
import type { Answer } from "@/lib/client/action-types";
import { isUnconfirmed, useAction } from "@/lib/client/actions";
import { useViewer } from "@/lib/client/viewer";
import type { Card } from "@/lib/contract/timeline";
import { head } from "@/lib/text/plain";

/** A decision takes milliseconds, an agent is waiting for it, and sending it twice is harmless. */
const TIMEOUT_MS = 10_000;

type Handlers = {
  onApplied(): void;
  /** Not after a first vote of two: that card stays, to say that it waits for someone else. */
  onClosed(): void;
};

/** Sends a person's answer to one card. */
export function useDecide({ review, you }: Card, { onApplied, onClosed }: Handlers) {
  const { person, project } = useViewer();
  const key = `decide:${review.id}`;
  const title = head(review.title, 80);
  const decide = useAction("decide", {
    onSuccess(status) {
      onApplied();
      if (status !== "pending") onClosed();
    },
    timeoutMs: TIMEOUT_MS,
    subject: {
      key,
      doing: `Sending your answer to “${title}${title === review.title ? "" : "…"}”`,
      link: { href: paths.reviewInQueue(project.slug, review.id), label: "Open the review" },
    },
  });

  // An answer can arrive although its reply was lost. The card then shows it.
  const [, sent] = decide.variables ?? [];
  const ownAnswers = [review.decision, ...review.votes].filter((answer) => answer?.decided_by.name === person.name);
  const arrived = sent
    ? isUnconfirmed(decide.error) &&
      ownAnswers.some(
        (answer) => answer?.action === sent.action && (answer.note ?? "").trim() === (sent.note ?? "").trim(),
      )
    : you.voted || ownAnswers.length > 0;
  const onArrived = useEffectEvent(() => {
    dismissUnconfirmed(key);
    if (sent) onApplied();
  });
  useEffect(() => {
    if (arrived) onArrived();
  }, [arrived]);

  return {
    send: (answer: Answer) => decide.run(review.id, answer),
    sending: decide.isPending,
    error: arrived ? null : decide.error,
    /** This card's own send is what closed it. */
    answered: decide.isSuccess ? decide.data !== "pending" : sent !== undefined && arrived,
  };
}

export type Decide = ReturnType<typeof useDecide>;
