import clsx from "clsx";
import Link from "next/link";
import type { ComponentProps } from "react";

const VARIANTS = {
  primary: "border-ink bg-ink text-page hover:opacity-85",
  plain: "border-edge bg-page hover:bg-fill",
  quiet: "border-[transparent] text-soft hover:bg-fill hover:text-ink",
};

const SIZES = {
  normal: "h-9 px-2.5 text-sm md:h-7",
  large: "h-12 px-3.5 text-base md:h-9 md:text-sm",
  /** Beside an input. */
  field: "h-10 px-2.5 text-sm md:h-8",
  icon: "size-9 md:size-7",
};

type Look = { variant?: keyof typeof VARIANTS; size?: keyof typeof SIZES; className?: string };

export function buttonClass({ variant = "plain", size = "normal", className }: Look = {}): string {
  return clsx(
    "inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium disabled:opacity-50",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export function Button({ variant, size, className, ...props }: Look & ComponentProps<"button">) {
  return <button type="button" className={buttonClass({ variant, size, className })} {...props} />;
}

export function ButtonLink({ variant, size, className, ...props }: Look & ComponentProps<typeof Link>) {
  return <Link className={buttonClass({ variant, size, className })} {...props} />;
}
