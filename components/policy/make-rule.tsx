import { Scale } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Button } from "@/components/ui/button";
import { useHasRole } from "@/lib/client/viewer";
import type { Card } from "@/lib/contract/timeline";

// Most cards are decided without it, so the queue does not load the editor.
const MakeRuleDialog = lazy(() => import("./make-rule-dialog").then((loaded) => ({ default: loaded.MakeRuleDialog })));

/** Opens the rule editor over a call's card, which stays as it is. */
export function MakeRule({ card }: { card: Card }) {
  const isAdmin = useHasRole("admin");
  const [state, setState] = useState<"closed" | "open" | "saved">("closed");
  const waiting = card.review.status === "pending" ? " This call still waits for an answer." : "";
  const news = card.offer_is_rule
    ? "A rule now allows later calls like this one."
    : state === "saved" && "The rule is saved.";
  return (
    <div className="flex flex-wrap items-center gap-x-2 empty:hidden">
      {isAdmin && (
        <Button variant="quiet" className="-ml-2.5" onClick={() => setState("open")}>
          <Scale className="size-3.5" />
          Make a rule from this call
        </Button>
      )}
      {news && (
        <p role="status" className="text-muted text-xs">
          {news + waiting}
        </p>
      )}
      {state === "open" && (
        <Suspense>
          <MakeRuleDialog
            review={card.review.id}
            onSaved={() => setState("saved")}
            onClose={() => setState("closed")}
          />
        </Suspense>
      )}
    </div>
  );
}
