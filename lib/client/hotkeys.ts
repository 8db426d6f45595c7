"use client";

import { useEffect, useEffectEvent } from "react";

export function isTyping(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.matches("textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]")
  );
}

export const isModified = (event: KeyboardEvent) => event.ctrlKey || event.metaKey;

/**
 * A held key does nothing, nor does a bare key while someone types, nor any key under a dialog or menu. Nor does any key
 * in a form marked `data-own-keys`: the Ctrl+Enter that posts a comment must not also send an answer.
 */
function isShortcut(event: KeyboardEvent): boolean {
  if (event.repeat || event.altKey || event.isComposing || event.defaultPrevented) return false;
  if (event.target instanceof Element && event.target.closest("[data-own-keys]")) return false;
  return (isModified(event) || !isTyping(event.target)) && !document.querySelector("[role=dialog], [role=menu]");
}

/** Binds keys such as "j" and "mod+Enter". `applies` is asked at each key. */
export function useHotkeys(bindings: Record<string, (() => void) | undefined>, applies = () => true): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const handler = bindings[isModified(event) ? `mod+${event.key}` : event.key];
    if (!handler || !applies() || !isShortcut(event)) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
}

/** Hears the letters that nothing has bound, since the window hears a key after the document. They are still typed. */
export function useFreeLetters(handler: () => void, applies: () => boolean): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (applies() && !isModified(event) && /^\p{L}$/u.test(event.key) && isShortcut(event)) handler();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
