import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export const TONE_TEXT = {
  grey: "text-muted",
  amber: "text-amber",
  violet: "text-violet",
  red: "text-red",
  blue: "text-blue",
  green: "text-green",
};
export type Tone = keyof typeof TONE_TEXT;

export type Look = { tone: Tone; icon: LucideIcon };

/** Colour never stands alone: it comes with an icon and a word. */
export function Status({ tone, icon: Icon, children, className }: Look & { children: ReactNode; className?: string }) {
  return (
    <span className={clsx("inline-flex min-w-0 items-center gap-1", TONE_TEXT[tone], className)}>
      <Icon className="size-3.5" />
      <span className="truncate">{children}</span>
    </span>
  );
}

const TONE_FILL: Record<Tone, string> = {
  grey: "bg-fill",
  amber: "bg-amber-tint",
  violet: "bg-violet-tint",
  red: "bg-red-tint",
  blue: "bg-fill",
  green: "bg-green-tint",
};

export function Notice({
  tone,
  icon: Icon,
  children,
  action,
  role,
}: Look & { children: ReactNode; action?: ReactNode; role?: "alert" | "status" }) {
  return (
    <div role={role} className={clsx("flex items-start gap-2 rounded-md px-3 py-2 text-sm", TONE_FILL[tone])}>
      <Icon className={clsx("mt-0.5", TONE_TEXT[tone])} />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
      {action && <div className="-my-1 self-center">{action}</div>}
    </div>
  );
}
