import type { Recovery } from "./state";

/** What a call's review must remember, in order to apply its answer. */
export type CardFacts = {
  taskId: string;
  fingerprint: string;
  generation: number;
  /** The refusal that stood when the card opened. */
  refusal?: string;
  /** The question that stood when the card opened. */
  question?: string;
  /** Whether the card said that the episode had stopped. */
  episodeStopped: boolean;
};

/** Applies an answer to the run's episodes. It speaks only for its own card, and for what that card showed. */
export function applyAnswer(
  recovery: Recovery,
  card: CardFacts,
  answer: { reviewId: string; allowed: boolean; byPerson: boolean; asks?: boolean },
): void {
  const { refusals, questions } = recovery;
  if (answer.asks) {
    questions[card.fingerprint] = answer.reviewId;
    return;
  }
  if (answer.byPerson && questions[card.fingerprint] === card.question) delete questions[card.fingerprint];
  const current = recovery.task(card.taskId).generation === card.generation;
  if (!answer.byPerson) {
    if (answer.allowed) recovery.count("reviewer_continues");
    else if (current) recovery.reject(card.taskId);
  } else if (answer.allowed) {
    recovery.count("human_continues");
    if (refusals[card.fingerprint] === card.refusal) delete refusals[card.fingerprint];
    if (card.episodeStopped && current) recovery.startEpisode("continued", card.taskId);
  } else {
    recovery.count("human_revises");
    refusals[card.fingerprint] = answer.reviewId;
    recovery.startEpisode("revise", card.taskId);
  }
}
