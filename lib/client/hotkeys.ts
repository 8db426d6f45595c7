"use client";

import { useEffect, useEffectEvent } from "react";

/** The queue moves with j and k. */
const FREE_LETTER = /^(?![jk])\p{L}$/u;

export function isTyping(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.matches("textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]")
  );
}

/**
 * Binds keys such as "j" and "mod+Enter". A held key does nothing, nor does a bare key while someone types,
 * nor any key under a dialog or menu. "letter" stands for the other letters, and lets them be typed.
 */
export function useHotkeys(bindings: Record<string, (() => void) | undefined>, enabled = true): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const modified = event.ctrlKey || event.metaKey;
    const bound = bindings[modified ? `mod+${event.key}` : event.key];
    const handler = bound ?? (!modified && FREE_LETTER.test(event.key) ? bindings.letter : undefined);
    if (!handler || !enabled || event.repeat || event.altKey || event.isComposing || event.defaultPrevented) return;
    if ((!modified && isTyping(event.target)) || document.querySelector("[role=dialog], [role=menu]")) return;
    if (bound) event.preventDefault();
    handler();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
