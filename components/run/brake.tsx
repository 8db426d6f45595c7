"use client";

import { OctagonPause } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Failure } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole } from "@/lib/client/viewer";

function BrakeDialog({ onClose }: { onClose(): void }) {
  const overview = useResource(resources.overview()).data;
  const brake = useAction("setBrake");
  const targets = [{ id: null, name: "The whole project", paused: overview?.paused }, ...(overview?.keys ?? [])];
  return (
    <Dialog title="Emergency brake" onClose={onClose}>
      <p className="text-soft">
        While paused, every report and every call but a read waits for a person, in new runs too.
      </p>
      <ul className="min-w-0 divide-y border-y">
        {targets.map(({ id, name, paused }) => (
          <li key={id} className="flex items-center gap-3 py-2 text-sm">
            <span className="flex-1 truncate">{id ? `Key: ${name}` : name}</span>
            {paused && <span className="text-amber">Paused</span>}
            <Button
              aria-label={`${paused ? "Resume" : "Pause"} ${name}`}
              disabled={brake.isPending}
              onClick={() => brake.run(!paused, id)}
            >
              {paused ? "Resume" : "Pause"}
            </Button>
          </li>
        ))}
      </ul>
      <Failure error={brake.error} />
    </Dialog>
  );
}

export function BrakeButton() {
  const [open, setOpen] = useState(false);
  if (!useHasRole("supervisor")) return null;
  return (
    <>
      <Button size="field" onClick={() => setOpen(true)}>
        <OctagonPause className="size-3.5" />
        Brake
      </Button>
      {open && <BrakeDialog onClose={() => setOpen(false)} />}
    </>
  );
}

/** On every page, so that nobody forgets that it is on. */
export function BrakeBar() {
  const overview = useResource(resources.overview()).data;
  const [open, setOpen] = useState(false);
  const mayRelease = useHasRole("supervisor");
  const keys = overview?.keys.filter(({ paused }) => paused).map(({ name }) => name) ?? [];
  return (
    <>
      {(overview?.paused || keys.length > 0) && (
        <p role="status" className="flex shrink-0 items-center gap-2 border-b bg-amber-tint px-4 text-xs">
          <OctagonPause className="size-3.5 text-amber" />
          <span className="truncate py-1.5">
            The brake is on for {overview?.paused ? "the whole project" : keys.join(", ")}.
          </span>
          {mayRelease && (
            <button type="button" className="link py-1.5" onClick={() => setOpen(true)}>
              Release
            </button>
          )}
        </p>
      )}
      {open && <BrakeDialog onClose={() => setOpen(false)} />}
    </>
  );
}
