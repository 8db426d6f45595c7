import clsx from "clsx";
import type { ReactNode, Ref } from "react";
import { type Look, TONE_TEXT } from "@/components/ui/status";

export const ENTRY_ROW =
  "flex min-h-9 w-full items-center gap-x-3 rounded-md px-2 py-1.5 text-left text-sm hover:bg-fill";

/** One stop on the run's line of time. */
export function TimelineEntry({
  tone,
  icon: Icon,
  children,
  ref,
}: Look & { children: ReactNode; ref?: Ref<HTMLLIElement> }) {
  return (
    <li ref={ref} className="group/entry relative scroll-mt-12 max-md:scroll-mt-22 pl-7">
      <span className="absolute top-0 bottom-0 left-3 border-l group-first/entry:top-4 group-last/entry:bottom-auto group-last/entry:h-4 group-only/entry:hidden" />
      <span
        className={clsx(
          "absolute top-1.5 left-0 grid size-6 place-items-center rounded-full border bg-page",
          TONE_TEXT[tone],
        )}
      >
        <Icon className="size-3.5" />
      </span>
      {children}
    </li>
  );
}
