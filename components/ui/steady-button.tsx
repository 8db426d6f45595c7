"use client";

import { type ComponentProps, useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import { Button } from "./button";

/** As long as the slowest double click that desktops allow by default. */
const SETTLE_MS = 500;

const unsettlers = new Set<() => void>();

function placeOfRow(button: Element | null): number {
  const row = button?.closest("li, tr");
  return row?.parentElement ? [...row.parentElement.children].indexOf(row) : 0;
}

/**
 * A button that removes or changes its row. It ignores the pointer for a moment after it appears, after its row
 * (`li` or `tr`) changes place, and after a click on any such button, because a click then was aimed at something else.
 */
export function SteadyButton({ onClick, ...props }: Omit<ComponentProps<typeof Button>, "ref">) {
  const button = useRef<HTMLButtonElement>(null);
  const place = useRef<number>(undefined);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const [settled, setSettled] = useState(false);
  const unsettle = useCallback(() => {
    setSettled(false);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setSettled(true), SETTLE_MS);
  }, []);

  useEffect(() => {
    unsettlers.add(unsettle);
    return () => void unsettlers.delete(unsettle);
  }, [unsettle]);
  useLayoutEffect(() => {
    const now = placeOfRow(button.current);
    if (now !== place.current) unsettle();
    place.current = now;
  });

  return (
    <Button
      {...props}
      ref={button}
      aria-disabled={!settled || props["aria-disabled"] || undefined}
      onClick={(event) => {
        // The keyboard needs no guard, since the focus moves with its row.
        const byPointer = event.detail > 0;
        if (props["aria-disabled"] || (byPointer && !settled)) return;
        for (const each of unsettlers) each();
        onClick?.(event);
      }}
    />
  );
}
