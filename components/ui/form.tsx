import { type ComponentProps, type ReactNode, useId } from "react";
import { Button } from "./button";
import { Input, Textarea } from "./fields";
import { Failure } from "./states";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & {
  /** Gets each named field, trimmed; an empty one is left out. */
  onValues(values: Record<string, string | undefined>): void;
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
      onKeyDown={({ key, ctrlKey, metaKey, repeat, target, currentTarget }) => {
        // In a field of one line, Enter submits already.
        if (key === "Enter" && (ctrlKey || metaKey) && !repeat && target instanceof HTMLTextAreaElement)
          currentTarget.querySelector<HTMLElement>("[type=submit]")?.click();
      }}
      {...props}
    />
  );
}

function Captioned({ label, hint, children }: { label: string; hint?: ReactNode; children(id: string): ReactNode }) {
  const id = useId();
  return (
    <div className="grid grid-cols-1 gap-1">
      <label htmlFor={id} className="caption">
        {label}
      </label>
      {children(id)}
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </div>
  );
}

export function Field({ label, hint, ...props }: ComponentProps<"input"> & { label: string; hint?: ReactNode }) {
  return (
    <Captioned label={label} hint={hint}>
      {(id) => <Input id={id} autoCapitalize="off" autoComplete="off" {...props} />}
    </Captioned>
  );
}

export function TextField({ label, ...props }: ComponentProps<"textarea"> & { label: string }) {
  return <Captioned label={label}>{(id) => <Textarea id={id} className="max-h-60 min-h-14" {...props} />}</Captioned>;
}

/** The end of a dialog's form: why its action failed, if it did, and its button. */
export function Submit({
  action,
  children,
}: {
  action: { error: Error | null; isPending: boolean };
  children: ReactNode;
}) {
  return (
    <>
      <Failure error={action.error} />
      <Button type="submit" size="large" variant="primary" className="justify-self-end" disabled={action.isPending}>
        {children}
      </Button>
    </>
  );
}

/** For a field that takes one item a line. */
export const linesOf = (text = "") => text.split("\n").flatMap((line) => line.trim() || []);
