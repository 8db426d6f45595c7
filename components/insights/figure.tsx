import clsx from "clsx";
import Link from "next/link";
import { type ComponentProps, createContext, use } from "react";
import { type Filters, reviewsBehind } from "@/lib/client/queue-filter";
import { useProject } from "@/lib/client/viewer";

/** When the period that is shown begins. */
export const PeriodContext = createContext<string | undefined>(undefined);

/** A grant that is used in the period may have been made before it. */
export const ALL_GRANTS: Filters = { about: "grants", since: undefined };

/** A number that leads to the reviews behind it. */
export function Figure({ of, className, ...props }: { of: Filters } & Omit<ComponentProps<typeof Link>, "href">) {
  const href = reviewsBehind(useProject(), { since: use(PeriodContext), ...of });
  return (
    <Link
      href={href}
      prefetch={false}
      className={clsx("rounded-sm underline-offset-2", className ?? "hover:underline")}
      {...props}
    />
  );
}
