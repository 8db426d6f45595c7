"use client";

import { useEffect, useState } from "react";
import { useViewer } from "./viewer";

/** What a person has put into a card so far. `picked` and `typed` hold one entry for each question. */
export type Draft = { note: string; picked: string[][]; typed: string[]; grant: boolean; edits?: string };

const EMPTY: Draft = { note: "", picked: [], typed: [], grant: false };

/** Storage can be off or full. A draft then lasts as long as the page. */
export function tryStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** Survives a reload and a new sign-in. */
export function useDraft(reviewId: string) {
  const key = `holdpoint.draft.${useViewer().person.id}.${reviewId}`;
  const [draft, setDraft] = useState(EMPTY);
  useEffect(() => {
    setDraft({ ...EMPTY, ...tryStorage((storage) => JSON.parse(storage.getItem(key) ?? "{}")) });
  }, [key]);
  return {
    draft,
    change(changes: Partial<Draft>) {
      const next = { ...draft, ...changes };
      setDraft(next);
      tryStorage((storage) => storage.setItem(key, JSON.stringify(next)));
    },
    discard() {
      setDraft(EMPTY);
      tryStorage((storage) => storage.removeItem(key));
    },
  };
}
