import type { ReactNode } from "react";

/** A key printed on a control. Not shown where there is no keyboard to press it on. */
export function Kbd({ children }: { children: ReactNode }) {
  return (
    <span
      aria-hidden
      className="hidden h-4.5 min-w-4.5 items-center justify-center rounded border border-current/25 px-1 font-normal text-xs md:inline-flex"
    >
      {children}
    </span>
  );
}
