"use client";

import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { SteadyButton } from "./steady-button";

type Question = { question: string; consequence: string; confirm: string; onConfirm(): void };

export function ConfirmDialog({ question, consequence, confirm, onConfirm, onClose }: Question & { onClose(): void }) {
  return (
    <Dialog title={question} onClose={onClose}>
      <p className="text-soft">{consequence}</p>
      <div className="flex justify-end gap-2">
        <Button size="large" onClick={onClose}>
          Cancel
        </Button>
        <SteadyButton
          size="large"
          variant="primary"
          onClick={() => {
            onClose();
            onConfirm();
          }}
        >
          {confirm}
        </SteadyButton>
      </div>
    </Dialog>
  );
}

type Props = Question & { disabled?: boolean; quiet?: boolean; label?: string; children: ReactNode };

/** A button that asks first, for what cannot be taken back. */
export function ConfirmButton({ disabled, quiet, label, children, ...question }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <SteadyButton
        variant={quiet ? "quiet" : "plain"}
        disabled={disabled}
        aria-label={label}
        onClick={() => setAsking(true)}
      >
        {children}
      </SteadyButton>
      {asking && <ConfirmDialog {...question} onClose={() => setAsking(false)} />}
    </>
  );
}
