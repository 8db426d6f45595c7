"use client";

import { Button } from "@/components/ui/button";
import { plural } from "@/lib/text/plain";

type Props = {
  /** How many cards wait only because of the pause. */
  held: number;
  disabled: boolean;
  onResume(release: boolean): void;
};

/** Agents stay blocked on their cards after a pause is lifted, so resuming offers to release those too. */
export function ResumeChoice({ held, disabled, onResume }: Props) {
  const [cards, them] = [plural(held, "card"), held === 1 ? "it" : "them"];
  return (
    <div className="grid grid-cols-1 gap-3">
      <p className="text-soft">
        {cards} {held === 1 ? "waits" : "wait"} only because of the pause. Releasing approves {them} in your name. Cards
        with any other reason stay in the queue.
      </p>
      <div className="flex flex-wrap justify-end gap-2">
        <Button size="large" disabled={disabled} onClick={() => onResume(false)}>
          Resume only
        </Button>
        <Button size="large" variant="primary" disabled={disabled} onClick={() => onResume(true)}>
          Resume and release {cards}
        </Button>
      </div>
    </div>
  );
}

/** Fewer may be released than were offered, since each is checked again under the policy as it is now. */
export function Released({ count, offered }: { count: number; offered: number }) {
  return (
    <p role="status" className="text-soft">
      Released {plural(count, "card")}.
      {count < offered && " The others were answered meanwhile, or now need a person for another reason."}
    </p>
  );
}
