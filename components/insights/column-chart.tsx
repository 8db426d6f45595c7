import clsx from "clsx";
import type { ReactNode } from "react";

type Props = {
  name: string;
  /** The value at the top of the chart. */
  top: string;
  /** One for each column. */
  labels: string[];
  /** The columns, as list items. */
  children: ReactNode;
};

export function ColumnChart({ name, top, labels, children }: Props) {
  const labelEvery = labels.length <= 7 ? 1 : Math.ceil(labels.length / 6);
  return (
    <div className="flex gap-2 text-muted text-xs">
      <div aria-hidden className="-mt-2 flex h-44 flex-col justify-between text-right">
        <span>{top}</span>
        <span>0</span>
      </div>
      <div className="min-w-0 flex-1">
        <ol
          aria-label={name}
          className={clsx("flex h-40 border-y", labels.length <= 31 ? "gap-0.5 md:gap-1" : "md:gap-px")}
        >
          {children}
        </ol>
        <div aria-hidden className="mt-1 flex">
          {labels.map((label, index) => (
            <span
              key={index}
              className={clsx("flex min-w-0 flex-1 whitespace-nowrap", labelEvery === 1 && "justify-center")}
            >
              {index % labelEvery === 0 && label}
            </span>
          ))}
        </div>
      </div>
    </div>
  );
}
