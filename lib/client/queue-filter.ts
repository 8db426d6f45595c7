import { paths } from "@/lib/addresses/pages";

/** Set only by a link from Insights or by opening a group, and shown as one line that can be cleared. */
export const FIGURE_FILTERS = [
  "reason",
  "result",
  "about",
  "since",
  "until",
  "from_seconds",
  "to_seconds",
  "ids",
  "key",
  "run",
] as const;
const FILTERS = ["kind", "risk", "agent", "q", ...FIGURE_FILTERS] as const;

export type Filters = Partial<Record<(typeof FILTERS)[number], string>>;

/** Without a status it is every review. */
export type QueueFilter = Filters & { status?: "pending" | "closed"; for?: "me_or_anyone"; grouped?: "true" };

/** The queue's filter from its address, the same on the server and in the browser. */
export function readQueueFilter(param: (name: string) => unknown): QueueFilter {
  const text = (name: string) => String(param(name) ?? "") || undefined;
  const status = text("tab") === "all" ? undefined : text("tab") === "decided" ? "closed" : "pending";
  const grouped = status === "pending" ? "true" : undefined;
  const whom = status === "pending" && text("tab") !== "waiting" ? "me_or_anyone" : undefined;
  return { status, for: whom, ...Object.fromEntries(FILTERS.map((name) => [name, text(name)])), grouped };
}

/** The same waiting reviews, but newest first. */
export const newestWaiting = (filter: QueueFilter): QueueFilter => ({
  ...filter,
  status: undefined,
  result: "waiting",
});

export const isFiltered = (filter: Filters) => FILTERS.some((name) => filter[name]);

export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, null]));

/** The address of the reviews behind a figure. */
export function reviewsBehind(project: string, filters: Filters): string {
  const given = Object.entries(filters).filter(([, value]) => value !== undefined);
  return `${paths.queue(project)}?${new URLSearchParams([["tab", "all"], ...given])}`;
}
