"use client";

import { createContext, type ReactNode, use, useCallback, useLayoutEffect, useState } from "react";
import { errorInWords, fieldErrorsOf, isWithin } from "./error-words";
import { Failure } from "./states";

type Scope = { error: Error | null; shown: string[]; show(path: string): () => void };

const ScopeContext = createContext<Scope>({ error: null, shown: [], show: () => () => {} });

/** Shares a refused action's error among the `FieldProblem`s and the `FormFailure` inside. `Form` has one built in. */
export function FieldErrors({ error, children }: { error: Error | null; children: ReactNode }) {
  const [shown, setShown] = useState<string[]>([]);
  const show = useCallback((path: string) => {
    setShown((paths) => [...paths, path]);
    return () => setShown((paths) => paths.toSpliced(paths.indexOf(path), 1));
  }, []);
  return <ScopeContext value={{ error, shown, show }}>{children}</ScopeContext>;
}

/** What is wrong at `path` of the input or below it, in words. Empty when nothing is. */
export function useFieldProblem(path: string | undefined): string {
  const { error, show } = use(ScopeContext);
  useLayoutEffect(() => (path ? show(path) : undefined), [path, show]);
  if (!path) return "";
  return fieldErrorsOf(error)
    .filter((each) => isWithin(each.path, path))
    .map((each) => errorInWords(each, path))
    .join(" ");
}

export function ProblemText({ id, children }: { id?: string; children: string }) {
  if (!children) return null;
  return (
    <p id={id} role="alert" className="basis-full text-red text-xs wrap-anywhere">
      {children}
    </p>
  );
}

/** Goes beside a control that is not a `Field` or a `TextField`. */
export function FieldProblem({ path }: { path: string }) {
  return <ProblemText>{useFieldProblem(path)}</ProblemText>;
}

/** Why an action failed, in words, less what already stands beside a field. */
export function FormFailure({ error }: { error: Error | null }) {
  const scope = use(ScopeContext);
  const all = fieldErrorsOf(error);
  if (all.length === 0) return <Failure error={error} />;
  const shown = scope.error === error ? scope.shown : [];
  const rest = all.filter((each) => !shown.some((path) => isWithin(each.path, path)));
  return <Failure error={rest.length ? new Error(rest.map((each) => errorInWords(each)).join(" ")) : null} />;
}
