"use client";

import { useEffect, useRef } from "react";

/** Whether list and card stand side by side. The same width as the queue's `lg:` classes. */
export const isWide = () => matchMedia("(min-width: 64rem)").matches;

/** A ref for the list. On a narrow screen a card covers it, and going back leads to the row of the card that was open last. */
export function usePlaceInList(opened: string | null) {
  const list = useRef<HTMLUListElement>(null);
  const lastOpened = useRef(opened);
  useEffect(() => {
    const left = opened ? null : lastOpened.current;
    lastOpened.current = opened;
    if (left && !isWide()) list.current?.querySelector<HTMLElement>(`[data-opens-card="${CSS.escape(left)}"]`)?.focus();
  }, [opened]);
  return list;
}
