"use client";

import { ConfirmButton } from "@/components/ui/confirm";
import { Failure } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useHasRole } from "@/lib/client/viewer";
import type { ErasureInput } from "@/lib/contract/audit";

type Props = {
  run: string;
  target: ErasureInput;
  /** Completes "Erase …?". */
  what: string;
  /** Set where it stands among a page's buttons, so that it gets their size. */
  inBar?: boolean;
};

export function EraseButton({ run, target, what, inBar }: Props) {
  const erase = useAction("erase");
  if (!useHasRole("admin")) return null;
  return (
    <>
      <ConfirmButton
        quiet
        label={`Erase ${what}`}
        question={`Erase ${what}?`}
        consequence="Use this when a secret has leaked. The text is deleted for good, with every copy that Holdpoint made, and waiting reviews of it are withdrawn. A digest and an event remain. Change the secret too."
        confirm="Erase for good"
        onConfirm={() => erase.run(run, target)}
      >
        {inBar ? "Erase" : <span className="font-normal text-muted text-xs">Erase</span>}
      </ConfirmButton>
      <Failure error={erase.error} />
    </>
  );
}
