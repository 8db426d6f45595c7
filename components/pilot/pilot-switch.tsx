"use client";

import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Failure } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole } from "@/lib/client/viewer";
import { plural } from "@/lib/text/plain";
import { PILOT_WARNING } from "@/lib/wording/pilot";

/** Starting a pilot loosens supervision, so it asks first. Ending one does not. */
export function PilotSwitch() {
  const overview = useResource(resources.overview()).data;
  const [asking, setAsking] = useState(false);
  const end = useAction("setPilot");
  if (!useHasRole("admin") || !overview) return null;
  return (
    <>
      <SteadyButton
        size="field"
        variant={overview.pilot ? "primary" : "plain"}
        onClick={() => (overview.pilot ? end.run(false) : setAsking(true))}
      >
        {overview.pilot ? "Turn holding on" : "Start a pilot"}
      </SteadyButton>
      <Failure error={end.error} />
      {asking && <StartDialog waiting={overview.waiting} onClose={() => setAsking(false)} />}
    </>
  );
}

function StartDialog({ waiting, onClose }: { waiting: number; onClose(): void }) {
  const start = useAction("setPilot", { onSuccess: onClose });
  return (
    <Dialog title="Stop holding calls?" onClose={onClose}>
      <p className="text-soft">
        Risky calls will go through, and so will those that a rule denies or asks about. A coding agent's own permission
        prompt still comes. An agent without one runs them at once.
      </p>
      <p className="text-soft">
        Calls that touch Holdpoint, calls that ask to be held, gates and questions still wait for a person, and the
        brake still works.
        {waiting > 0 && ` The queue keeps its ${plural(waiting, "waiting review")}.`}
      </p>
      <Notice tone="amber" icon={TriangleAlert}>
        {PILOT_WARNING}
      </Notice>
      <Failure error={start.error} />
      <div className="flex justify-end gap-2">
        <Button size="large" onClick={onClose}>
          Keep holding
        </Button>
        <SteadyButton size="large" variant="primary" disabled={start.isPending} onClick={() => start.run(true)}>
          Start the pilot
        </SteadyButton>
      </div>
    </Dialog>
  );
}
