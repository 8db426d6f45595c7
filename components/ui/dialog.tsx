"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { Button, buttonClass } from "./button";
import { SteadyButton } from "./steady-button";

type Props = {
  title: string;
  onClose(): void;
  children: ReactNode;
  /** No heading or padding, and what is typed in it is only a search. */
  bare?: boolean;
  /** It shows something that cannot be shown again, such as a secret, so a click outside leaves it open. */
  shownOnce?: boolean;
};

/** Open for as long as it is rendered. Once it holds typed work, Escape or a click outside asks before closing it. */
export function Dialog({ title, onClose, children, bare, shownOnce }: Props) {
  const typedIn = useRef(new Set<HTMLInputElement>());
  const [asking, setAsking] = useState(false);
  const holdsWork = () => !bare && [...typedIn.current].some((field) => field.isConnected && field.value.trim());
  function keepWorking() {
    setAsking(false);
    [...typedIn.current].findLast((field) => field.isConnected)?.focus();
  }
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Primitive.Content
          aria-describedby={undefined}
          onInput={({ target }) => {
            const field = target as HTMLInputElement;
            if (field.matches("textarea, input:not([type=checkbox], [type=radio])")) typedIn.current.add(field);
            setAsking(false);
          }}
          onSubmit={() => setAsking(false)}
          onEscapeKeyDown={(event) => {
            if (!holdsWork()) return;
            event.preventDefault();
            if (asking) keepWorking();
            else setAsking(true);
          }}
          onPointerDownOutside={(event) => {
            if (shownOnce || holdsWork()) event.preventDefault();
            setAsking(holdsWork());
          }}
          className={clsx(
            "fixed inset-x-4 top-[12dvh] z-50 mx-auto max-h-[80dvh] max-w-xl overflow-y-auto rounded-xl border bg-page shadow-2xl outline-none",
            !bare && "grid gap-4 p-5",
          )}
        >
          <Primitive.Title className={bare ? "sr-only" : "pr-8 font-semibold text-lg wrap-anywhere"}>
            {title}
          </Primitive.Title>
          {children}
          {asking && (
            <div
              role="alert"
              className="sticky -bottom-5 -mx-5 -mb-5 flex flex-wrap items-center justify-end gap-2 border-t bg-fill px-5 py-3"
            >
              <p className="mr-auto font-medium text-sm">Discard what you typed?</p>
              <Button onClick={keepWorking}>Keep editing</Button>
              <SteadyButton onClick={onClose}>Discard</SteadyButton>
            </div>
          )}
          {!bare && (
            <Primitive.Close
              aria-label="Close"
              className={buttonClass({ variant: "quiet", size: "icon", className: "absolute top-4 right-4" })}
            >
              <X />
            </Primitive.Close>
          )}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
