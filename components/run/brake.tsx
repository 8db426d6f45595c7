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
import { Released, ResumeChoice } from "./resume";

type Target = { id: string | null; name: string; paused: boolean; held_by_pause: number };

export function BrakeDialog({ onClose }: { onClose(): void }) {
  const overview = useResource(resources.overview()).data;
  const [resuming, setResuming] = useState<Target>();
  const brake = useAction("setBrake");
  const targets: Target[] = overview
    ? [
        { id: null, name: "The whole project", paused: overview.paused, held_by_pause: overview.held_by_pause },
        ...overview.keys,
      ]
    : [];

  function toggle(target: Target) {
    brake.reset();
    // While the project's brake is on, resuming one key releases nothing.
    const offersRelease = target.paused && target.held_by_pause > 0 && !(target.id && overview?.paused);
    setResuming(offersRelease ? target : undefined);
    if (!offersRelease) brake.run(!target.paused, target.id);
  }

  return (
    <Dialog title="Emergency brake" onClose={onClose}>
      <p className="text-soft">
        While paused, every report and every call but a read waits for a person, in new runs too. Approvals that an
        agent has yet to collect are taken back.
      </p>
      <ul className="min-w-0 divide-y border-y">
        {targets.map((target) => (
          <li key={target.id} className="flex items-center gap-3 py-2 text-sm">
            <span className="flex-1 truncate">{target.id ? `Key: ${target.name}` : target.name}</span>
            {target.paused && <span className="text-amber">Paused</span>}
            <Button
              aria-label={`${target.paused ? "Resume" : "Pause"} ${target.name}`}
              disabled={brake.isPending}
              onClick={(event) => event.detail < 2 && toggle(target)}
            >
              {target.paused ? "Resume" : "Pause"}
            </Button>
          </li>
        ))}
      </ul>
      {resuming && !brake.isSuccess && (
        <ResumeChoice
          held={targets.find(({ id }) => id === resuming.id)?.held_by_pause ?? 0}
          disabled={brake.isPending}
          onResume={(release) => brake.run(false, resuming.id, release)}
        />
      )}
      {resuming && brake.data?.released !== undefined && (
        <Released count={brake.data.released} offered={resuming.held_by_pause} />
      )}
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
              Resume
            </button>
          )}
        </p>
      )}
      {open && <BrakeDialog onClose={() => setOpen(false)} />}
    </>
  );
}
