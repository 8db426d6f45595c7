"use client";

import { useEffect, useEffectEvent, useState } from "react";

/** Changes the address without asking the server. Next passes the change on to `useSearchParams`. */
export function setParams(
  changes: Record<string, string | number | null | undefined>,
  how: "replace" | "push" = "replace",
): void {
  // Next wraps these methods in an effect, so a page takes clicks for a moment before Next would hear of the change.
  if (!Object.hasOwn(history, "pushState")) {
    setTimeout(setParams, 0, changes, how);
    return;
  }
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, String(value));
    else url.searchParams.delete(name);
  }
  history[`${how}State`](null, "", url);
}

/** Text that is typed at once, and reported when the typing pauses. */
export function useSettledText(settled: string, onSettle: (text: string) => void): [string, (text: string) => void] {
  const [typed, setTyped] = useState<string>();
  const settle = useEffectEvent(onSettle);
  if (typed === settled) setTyped(undefined);
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => settle(typed), 200);
    return () => clearTimeout(timer);
  }, [typed]);
  return [typed ?? settled, setTyped];
}
