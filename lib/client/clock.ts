"use client";

import { useSyncExternalStore } from "react";
import { useViewer } from "./viewer";

const listeners = new Set<() => void>();
let ticker: ReturnType<typeof setInterval> | undefined;
let skew: number | undefined;

function subscribe(listener: () => void) {
  listeners.add(listener);
  ticker ??= setInterval(() => {
    for (const each of listeners) each();
  }, 1_000);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    clearInterval(ticker);
    ticker = undefined;
  };
}

/** A value that follows the server's clock. The component draws again only when the value changes. */
export function useByClock<Value extends string | boolean>(derive: (now: number) => Value): Value {
  const { renderedAt } = useViewer();
  const now = () => {
    // A phone's clock can be minutes off. A few seconds are only the time that the page took to load.
    skew ??= Math.abs(renderedAt - Date.now()) > 15_000 ? renderedAt - Date.now() : 0;
    return Math.ceil((Date.now() + skew) / 1_000) * 1_000;
  };
  return useSyncExternalStore(
    subscribe,
    () => derive(now()),
    () => derive(renderedAt),
  );
}

const never = () => () => {};

export function useHydrated(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
}

/** "45s", "26m", "3h", "2d". */
export function shortDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1_000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3_600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3_600)}h` : `${Math.floor(seconds / 86_400)}d`;
}
