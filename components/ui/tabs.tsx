import clsx from "clsx";
import type { ReactNode } from "react";
import { Button } from "./button";

type Props<Value> = { options: [value: Value, label: ReactNode][]; value: Value; onChange(value: Value): void };

/** A row of buttons of which one is pressed. */
export function Tabs<Value extends string>({ options, value, onChange }: Props<Value>) {
  return (
    <div className="flex flex-wrap gap-1">
      {options.map(([option, label]) => (
        <Button
          key={option}
          variant="quiet"
          aria-pressed={option === value}
          className={clsx(option === value && "bg-fill text-ink!")}
          onClick={() => onChange(option)}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}
