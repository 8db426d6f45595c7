"use client";

import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { SteadyButton } from "./steady-button";

type Props = {
  question: string;
  consequence: string;
  confirm: string;
  onConfirm(): void;
  disabled?: boolean;
  quiet?: boolean;
  label?: string;
  children: ReactNode;
};

/** A button that asks first, for what cannot be taken back. */
export function ConfirmButton({ question, consequence, confirm, onConfirm, disabled, quiet, label, children }: Props) {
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
      {asking && (
        <Dialog title={question} onClose={() => setAsking(false)}>
          <p className="text-soft">{consequence}</p>
          <div className="flex justify-end gap-2">
            <Button size="large" onClick={() => setAsking(false)}>
              Cancel
            </Button>
            <SteadyButton
              size="large"
              variant="primary"
              onClick={() => {
                setAsking(false);
                onConfirm();
              }}
            >
              {confirm}
            </SteadyButton>
          </div>
        </Dialog>
      )}
    </>
  );
}
