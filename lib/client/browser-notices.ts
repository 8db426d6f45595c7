"use client";

import { useEffect, useMemo, useRef, useSyncExternalStore } from "react";
import { ChannelFilter, passesFilter } from "@/lib/contract/channels";
import { factsOf, type Notice, noticeOf } from "@/lib/wording/notice";
import { usePages } from "./api";
import { resources } from "./resources";
import { tryStorage } from "./storage";
import { useViewer } from "./viewer";

const CHANGED = "holdpoint-notices";

function subscribe(listener: () => void) {
  const leave = new AbortController();
  for (const event of ["storage", CHANGED]) addEventListener(event, listener, { signal: leave.signal });
  return () => leave.abort();
}

/** This browser's filter for one project. Without one, notifications are off. */
export function useBrowserFilter(): [ChannelFilter | undefined, (filter: ChannelFilter | undefined) => void] {
  const key = `holdpoint.notices.${useViewer().project.slug}`;
  const stored = useSyncExternalStore(
    subscribe,
    () => tryStorage(() => localStorage.getItem(key)),
    () => null,
  );
  const filter = useMemo(() => (stored ? ChannelFilter.safeParse(JSON.parse(stored)).data : undefined), [stored]);
  return [
    filter,
    (next) => {
      tryStorage(() => (next ? localStorage.setItem(key, JSON.stringify(next)) : localStorage.removeItem(key)));
      dispatchEvent(new Event(CHANGED));
    },
  ];
}

/** Returns whether it could be shown. One run's notices replace each other, also across tabs. */
export function showNotice(notice: Notice): boolean {
  try {
    const shown = new Notification(notice.title, {
      body: factsOf(notice).join("\n"),
      tag: `${notice.project}:${notice.review?.run_id}`,
    });
    shown.onclick = () => window.open(notice.url);
    return Notification.permission === "granted";
  } catch {
    // Phones allow notifications only from a service worker.
    return false;
  }
}

export function useBrowserNotices(): void {
  const { project } = useViewer();
  const [filter] = useBrowserFilter();
  const { items } = usePages(resources.queue({ status: "pending", limit: 500 }), { enabled: filter !== undefined });
  const seen = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!items || !filter) return;
    const known = seen.current;
    seen.current = new Set(items.map(({ id }) => id));
    for (const review of items) {
      if (known && !known.has(review.id) && passesFilter(filter, review))
        showNotice(noticeOf("review.opened", review, project.name));
    }
  }, [items, filter, project.name]);
}
