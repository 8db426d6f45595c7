import { type ComponentProps, type ReactNode, useId } from "react";
import { Input, Textarea } from "./fields";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & {
  /** Gets each named field, trimmed; an empty one is left out. */ onValues(
    values: Record<string, string | undefined>,
  ): void;
};

export function Form({ onValues, ...props }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onValues(
          Object.fromEntries(
            [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value).trim() || undefined]),
          ),
        );
      }}
      {...props}
    />
  );
}

export function Field({ label, hint, ...props }: ComponentProps<"input"> & { label: string; hint?: ReactNode }) {
  const id = useId();
  return (
    <div className="grid grid-cols-1 gap-1">
      <label htmlFor={id} className="caption">
        {label}
      </label>
      <Input id={id} autoCapitalize="off" autoComplete="off" {...props} />
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </div>
  );
}

export function TextField({ label, ...props }: ComponentProps<"textarea"> & { label: string }) {
  const id = useId();
  return (
    <div className="grid grid-cols-1 gap-1">
      <label htmlFor={id} className="caption">
        {label}
      </label>
      <Textarea id={id} className="max-h-60 min-h-14" {...props} />
    </div>
  );
}

/** For a field that takes one item a line. */
export const linesOf = (text = "") => text.split("\n").flatMap((line) => line.trim() || []);
