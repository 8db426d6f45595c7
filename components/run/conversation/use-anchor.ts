"use client";

import { useEffect, useLayoutEffect, useState } from "react";

const NEAR_END_PX = 24;

export type Anchor = "call" | "end" | null;

/**
 * Keeps the linked call, or the end of a live run, in view while rows load and take their real height.
 * The reader frees the view by moving it, and follows a live run again by reaching its end.
 */
export function useAnchor(
  scroller: HTMLElement,
  { start, live, height }: { start: Anchor; live: boolean; height: number },
) {
  const [anchor, setAnchor] = useState(start);

  useLayoutEffect(() => {
    if (height === 0) return;
    if (anchor === "end") scroller.scrollTop = scroller.scrollHeight;
    if (anchor === "call") scroller.querySelector("[aria-current=location]")?.scrollIntoView();
  }, [anchor, height, scroller]);

  useEffect(() => {
    const leave = new AbortController();
    const listen = (target: EventTarget, type: string, listener: (event: Event) => void) =>
      target.addEventListener(type, listener, { passive: true, signal: leave.signal });
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown"])
      listen(document, type, () => setAnchor((now) => (now === "call" ? null : now)));
    // What the reader opens must stay where it is.
    listen(scroller, "click", ({ target }) => {
      if (target instanceof Element && target.closest("ol button")) setAnchor(null);
    });
    let lastTop = scroller.scrollTop;
    listen(scroller, "scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      if (atEnd && live && scrollTop > lastTop) setAnchor((now) => now ?? "end");
      if (!atEnd && scrollTop < lastTop) setAnchor((now) => (now === "end" ? null : now));
      lastTop = scrollTop;
    });
    return () => leave.abort();
  }, [scroller, live]);

  return { following: anchor === "end", follow: () => setAnchor("end") };
}
