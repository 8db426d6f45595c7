import { shortDuration } from "@/lib/client/clock";
import { decidedByPeople, type Tally } from "@/lib/contract/insights";
import type { Spent } from "@/lib/contract/spend";
import { dollars } from "@/lib/wording/amounts";

export const NO_FIGURE = "–";

export const whole = (count: number) => count.toLocaleString("en");

/** Rounding never gives 100% unless it is all, or 0% unless it is none. */
export function share(part: number, all: number): string {
  if (all === 0) return NO_FIGURE;
  const percent = Math.round((part / all) * 100);
  return `${part === 0 || part === all ? percent : Math.min(Math.max(percent, 1), 99)}%`;
}

export const approvalRate = (tally: Tally) => share(tally.results.approved, decidedByPeople(tally));

/** To the second under ten minutes, where "1m" could be wrong by half. */
export function medianTime({ median_seconds }: Tally): string {
  if (median_seconds === null) return NO_FIGURE;
  const seconds = Math.max(Math.round(median_seconds), 1);
  const rest = seconds > 60 && seconds < 600 ? seconds % 60 : 0;
  return shortDuration(seconds * 1_000) + (rest ? ` ${rest}s` : "");
}

export function timeRange(from: number, to: number | null): string {
  const [start, end] = [shortDuration(from * 1_000), to && shortDuration(to * 1_000)];
  return end ? (from ? `${start} to ${end}` : `Under ${end}`) : `${start} or more`;
}

const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

/** "Dec 25" for a day, and "14:00" for an hour. */
export const stretch = (since: string, until?: string) =>
  until && Date.parse(until) - Date.parse(since) < 86_400_000 ? since.slice(11, 16) : DAY.format(Date.parse(since));

export function costText({ cost_usd, known_cost_usd }: Spent): string {
  if (cost_usd !== null) return dollars(cost_usd);
  return known_cost_usd > 0 ? `${dollars(known_cost_usd)} + unknown` : "Unknown";
}
