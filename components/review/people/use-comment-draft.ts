"use client";

import { useEffect, useState } from "react";
import { tryStorage } from "@/lib/client/storage";
import { useViewer } from "@/lib/client/viewer";

/** `to` is the person to hand the card to, if any. */
type CommentDraft = { text: string; to: string; requestId?: string };

const EMPTY: CommentDraft = { text: "", to: "" };

/** Survives a failure, a reload and a new sign-in. Unchanged, it keeps its request id, so sending it again adds nothing. */
export function useCommentDraft(reviewId: string) {
  const key = `holdpoint.comment.${useViewer().person.id}.${reviewId}`;
  const [draft, setDraft] = useState(EMPTY);
  useEffect(() => {
    setDraft({ ...EMPTY, ...tryStorage(() => JSON.parse(localStorage.getItem(key) ?? "{}")) });
  }, [key]);
  return {
    draft,
    change(changes: Partial<CommentDraft>) {
      const next = { ...draft, ...changes, requestId: crypto.getRandomValues(new Uint32Array(2)).join("-") };
      setDraft(next);
      tryStorage(() => localStorage.setItem(key, JSON.stringify(next)));
    },
    discard() {
      setDraft(EMPTY);
      tryStorage(() => localStorage.removeItem(key));
    },
  };
}
