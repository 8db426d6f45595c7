"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { buttonClass } from "./button";

type Props = {
  title: string;
  onClose(): void;
  children: ReactNode;
  /** No heading or padding. */
  bare?: boolean;
};

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children, bare }: Props) {
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Primitive.Content
          aria-describedby={undefined}
          className={clsx(
            "fixed inset-x-4 top-[12dvh] z-50 mx-auto max-h-[80dvh] max-w-xl overflow-y-auto rounded-xl border bg-page shadow-2xl outline-none",
            !bare && "grid gap-4 p-5",
          )}
        >
          <Primitive.Title className={bare ? "sr-only" : "pr-8 font-semibold text-lg wrap-anywhere"}>
            {title}
          </Primitive.Title>
          {children}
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
