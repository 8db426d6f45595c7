"use client";

import { useEffect, useState } from "react";
import type { Measure } from "@/lib/contract/budgets";
import type { ReviewSummary } from "@/lib/contract/reviews";
import type { TermsDraft } from "./grant-terms";
import { tryStorage } from "./storage";
import { useViewer } from "./viewer";

/** What a person has put into a card so far. `picked` and `typed` hold one entry for each question. */
export type Draft = {
  note: string;
  picked: string[][];
  typed: string[];
  grant: boolean;
  /** The person has narrowed a grant that could last for the whole run. */
  taskOnly?: boolean;
  /** The person has changed the bounds or the uses of the grant. */
  terms?: TermsDraft;
  edits?: string;
  /** What to add to each budget, as typed. */
  extend?: Partial<Record<Measure, string>>;
};

const EMPTY: Draft = { note: "", picked: [], typed: [], grant: false };

export const holdsWork = ({ note, picked, typed, edits }: Draft) =>
  edits !== undefined || [note, ...typed, ...picked.flat()].some(Boolean);

/** A review that is asked again takes over the draft of the one that expired. */
function load(key: string, earlierKey: string | null): Partial<Draft> {
  const inherited = earlierKey && !localStorage.getItem(key) && localStorage.getItem(earlierKey);
  if (inherited) {
    localStorage.setItem(key, inherited);
    localStorage.removeItem(earlierKey);
  }
  return JSON.parse(localStorage.getItem(key) ?? "{}");
}

/** Survives a reload, a new sign-in and the review's expiry. */
export function useDraft({ id, renewed_from }: Pick<ReviewSummary, "id" | "renewed_from">) {
  const prefix = `holdpoint.draft.${useViewer().person.id}.`;
  const key = prefix + id;
  const earlierKey = renewed_from && prefix + renewed_from;
  const [draft, setDraft] = useState(EMPTY);
  useEffect(() => {
    setDraft({ ...EMPTY, ...tryStorage(() => load(key, earlierKey)) });
  }, [key, earlierKey]);
  return {
    draft,
    change(changes: Partial<Draft>) {
      const next = { ...draft, ...changes };
      setDraft(next);
      tryStorage(() => localStorage.setItem(key, JSON.stringify(next)));
    },
    discard() {
      setDraft(EMPTY);
      tryStorage(() => localStorage.removeItem(key));
    },
  };
}
