"use client";

import { createContext, use } from "react";
import { shortDuration, useByClock, useHydrated } from "@/lib/client/clock";

function Stamp({ at, children }: { at: string; children: string }) {
  return (
    <time dateTime={at} title={useHydrated() ? new Date(at).toLocaleString() : undefined} className="whitespace-nowrap">
      {children}
    </time>
  );
}

/** "4m". */
export function Since({ at }: { at: string }) {
  return <Stamp at={at}>{useByClock((now) => shortDuration(now - Date.parse(at)))}</Stamp>;
}

/** "4m ago", or after a week the date. */
export function Ago({ at }: { at: string }) {
  return useByClock((now) => now - Date.parse(at) > 7 * 86_400_000) ? (
    <Stamp at={at}>{at.slice(0, 10)}</Stamp>
  ) : (
    <Recently at={at} />
  );
}

function Recently({ at }: { at: string }) {
  return (
    <Stamp at={at}>
      {useByClock((now) => (now - Date.parse(at) < 60_000 ? "just now" : `${shortDuration(now - Date.parse(at))} ago`))}
    </Stamp>
  );
}

/** "26m left". */
export function Left({ until }: { until: string }) {
  return <Stamp at={until}>{useByClock((now) => `${shortDuration(Date.parse(until) - now)} left`)}</Stamp>;
}

/** When what the page shows began and ended. If that is all one day, which the page names, its times need no date. */
export const TimeSpan = createContext<[from: string, to: string] | undefined>(undefined);

const dayOf = (time: string | number) => new Date(time).toDateString();

/** "14:02", with the date if it is not today's. The server does not know the reader's zone, so it says UTC. */
export function Clock({ at, seconds }: { at: string; seconds?: boolean }) {
  const span = use(TimeSpan) ?? [Date.now()];
  const date = new Date(at);
  if (!useHydrated()) return <Stamp at={at}>{`${date.toISOString().slice(11, 16)} UTC`}</Stamp>;
  const today = new Date();
  const dated = span.some((edge) => dayOf(edge) !== dayOf(at));
  const text = date.toLocaleString(undefined, {
    hour: "2-digit",
    minute: "2-digit",
    second: seconds ? "2-digit" : undefined,
    hourCycle: "h23",
    ...(dated && {
      day: "numeric",
      month: "short",
      year: date.getFullYear() === today.getFullYear() ? undefined : "numeric",
    }),
  });
  return <Stamp at={at}>{text}</Stamp>;
}
