"use client";

import { useEffect, useEffectEvent, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { paths } from "@/lib/addresses/pages";
import { ChannelFilter, passesFilter } from "@/lib/contract/channels";
import { type QueuePage, REVIEW_KINDS } from "@/lib/contract/reviews";
import { factsOf, floodNotice, type Notice, noticeOf } from "@/lib/wording/notice";
import { usePages, useResource } from "./api";
import { createNoticeBudget } from "./notice-budget";
import { useIsPushed } from "./push";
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

/** Gives a function that asks for one notice of how many reviews are waiting, in place of a notice for each. */
function useSummary(budget: ReturnType<typeof createNoticeBudget>, enabled: boolean): (agent: string) => void {
  const { project } = useViewer();
  const { refetch } = useResource(resources.overview(), { enabled: false });
  const [owedFor, setOwedFor] = useState<string>();
  const show = useEffectEvent(async (agent: string) => {
    setOwedFor(undefined);
    const waiting = (await refetch()).data?.waiting;
    if (waiting && enabled)
      showNotice(floodNotice({ waiting, agent, url: paths.queue(project.slug), project: project.name }));
  });
  useEffect(() => {
    if (owedFor === undefined) return;
    const timer = setTimeout(() => void show(owedFor), budget.bookSummary(Date.now()));
    return () => clearTimeout(timer);
  }, [owedFor, budget]);
  return (agent) => setOwedFor((earlier) => earlier ?? agent);
}

export function useBrowserNotices(): void {
  const { project } = useViewer();
  const [[chosen], isPushed] = [useBrowserFilter(), useIsPushed()];
  const filter = isPushed ? undefined : chosen;
  const enabled = filter !== undefined;
  // Grouped, so that a flood does not push other agents' reviews off this one page.
  const page = usePages(resources.queue({ status: "pending", for: "me_or_anyone", limit: 500, grouped: "true" }), {
    enabled,
  }).query.data?.pages[0];
  const [budget] = useState(createNoticeBudget);
  const summarise = useEffectEvent(useSummary(budget, enabled));
  const last = useRef<QueuePage>(undefined);
  useEffect(() => {
    if (!page || !filter) return;
    const before = last.current;
    last.current = page;
    if (!before) return;
    const known = new Set(before.items.map(({ id }) => id));
    for (const review of page.items) {
      if (known.has(review.id) || !passesFilter(filter, review)) continue;
      if (budget.allowsReview(review.agent, Date.now())) showNotice(noticeOf("review.opened", review, project.name));
      else summarise(review.agent);
    }
    for (const { key, agent, run, count, risk } of page.groups) {
      const earlier = before.groups.find((group) => group.key === key && group.agent === agent && group.run === run);
      // A group may hold any kind.
      const wanted = REVIEW_KINDS.some((kind) => passesFilter(filter, { kind, risk }));
      if (wanted && count > (earlier?.count ?? 0)) summarise(agent ?? "Several agents");
    }
  }, [page, filter, project.name, budget]);
}
