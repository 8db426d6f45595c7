import clsx from "clsx";
import Link from "next/link";
import { type ComponentProps, createContext, use } from "react";
import { type Filters, reviewsBehind } from "@/lib/client/queue-filter";
import { useProject } from "@/lib/client/viewer";
import { decidedByPeople, type Tally } from "@/lib/contract/insights";
import type { Result } from "@/lib/contract/reviews";
import { plural } from "@/lib/text/plain";

/** When the period that is shown begins. */
export const PeriodContext = createContext<string | undefined>(undefined);

/** Some reviews: how many they are, and the queue's filter that lists exactly them. Absent if no filter can. */
export type Counted = { count: number; of?: Filters };

/** A tally, and the filter that lists all that it counts. */
export type Group = { tally: Tally; of?: Filters };

export const allOf = ({ tally, of }: Group): Counted => ({ count: tally.total, of });

export const withResult = ({ tally, of }: Group, result: Result): Counted => ({
  count: tally.results[result],
  of: of && { ...of, result },
});

/** Only what a person decided has a time to decide. */
export const decidedOf = ({ tally, of }: Group): Counted => ({
  count: decidedByPeople(tally),
  of: of && { ...of, from_seconds: "0" },
});

type Props = { reviews: Counted } & Omit<ComponentProps<typeof Link>, "href">;

/** A number that opens its reviews. With none to open, it is plain text. */
export function Figure({ reviews: { count, of }, className = "link", children, ...props }: Props) {
  const href = reviewsBehind(useProject(), { since: use(PeriodContext), ...of });
  if (!of || count === 0) return children;
  return (
    <Link
      href={href}
      prefetch={false}
      title={`Open ${plural(count, "review")}`}
      className={clsx("rounded-sm underline-offset-2", className)}
      {...props}
    >
      {children}
    </Link>
  );
}
