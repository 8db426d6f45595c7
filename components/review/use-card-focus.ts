"use client";

import { useEffect, useEffectEvent, useRef } from "react";
import { isTyping } from "@/lib/client/hotkeys";

/**
 * A ref for a card's evidence. It takes the focus when the card opens, and when Escape leaves one of the card's fields,
 * so that the arrow keys scroll it and Tab goes on from there. It never takes it from a filter or a dialog.
 */
export function useCardFocus() {
  const evidence = useRef<HTMLDivElement>(null);
  const focus = () => evidence.current?.focus({ preventScroll: true });
  const onKey = useEffectEvent(({ key, target, isComposing }: KeyboardEvent) => {
    if (
      key === "Escape" &&
      !isComposing &&
      isTyping(target) &&
      evidence.current?.parentElement?.contains(target as Node)
    )
      focus();
  });
  const onOpen = useEffectEvent(() => {
    if (document.activeElement?.matches("body, [data-opens-card]")) focus();
  });
  useEffect(() => {
    onOpen();
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return evidence;
}
