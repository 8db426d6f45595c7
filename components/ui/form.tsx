"use client";

import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from "react";
import { Button } from "./button";
import { FieldErrors, FormFailure, ProblemText, useFieldProblem } from "./field-errors";
import { Input, Textarea } from "./fields";

type Props = Omit<ComponentProps<"form">, "onSubmit" | "ref"> & {
  /** Why the last send failed. What concerns a field is shown beside it, and the rest by `Submit` or `FormFailure`. */
  error?: Error | null;
  /** Gets each named field, trimmed; an empty one is left out. */
  onValues(values: Record<string, string | undefined>): void;
};

export function Form({ onValues, error = null, children, ...props }: Props) {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (error) form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [error]);
  return (
    <form
      ref={form}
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
    >
      <FieldErrors error={error}>{children}</FieldErrors>
    </form>
  );
}

type Caption = {
  label: string;
  hint?: ReactNode;
  /** Where the field's value lies in the action's input, such as "destination.url". By default, its name. */
  path?: string;
};

type Control = { id: string; "aria-invalid"?: true; "aria-describedby"?: string };

function Captioned({ label, hint, path, children }: Caption & { children(control: Control): ReactNode }) {
  const [id, problemId] = [useId(), useId()];
  const problem = useFieldProblem(path);
  return (
    <div className="grid grid-cols-1 gap-1">
      <label htmlFor={id} className="caption">
        {label}
      </label>
      {children(problem ? { id, "aria-invalid": true, "aria-describedby": problemId } : { id })}
      <ProblemText id={problemId}>{problem}</ProblemText>
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </div>
  );
}

export function Field({ label, hint, path, ...props }: ComponentProps<"input"> & Caption) {
  return (
    <Captioned label={label} hint={hint} path={path ?? props.name}>
      {(control) => <Input {...control} autoCapitalize="off" autoComplete="off" {...props} />}
    </Captioned>
  );
}

export function TextField({ label, hint, path, ...props }: ComponentProps<"textarea"> & Caption) {
  return (
    <Captioned label={label} hint={hint} path={path ?? props.name}>
      {(control) => <Textarea {...control} className="max-h-60 min-h-14" {...props} />}
    </Captioned>
  );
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
      <FormFailure error={action.error} />
      <Button type="submit" size="large" variant="primary" className="justify-self-end" disabled={action.isPending}>
        {children}
      </Button>
    </>
  );
}

/** For a field that takes one item a line. */
export const linesOf = (text = "") => text.split("\n").flatMap((line) => line.trim() || []);
