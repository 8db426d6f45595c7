"use client";

import { Archive, Ban, Check, CircleDot, CircleSlash, Hand, Moon, Pause, Unplug, X } from "lucide-react";
import { Since } from "@/components/text/time";
import { type Look, Status } from "@/components/ui/status";
import { useByClock } from "@/lib/client/clock";
import type { Run, RunStatus as State } from "@/lib/contract/runs";
import { RUN_STATUS_TEXT } from "@/lib/wording/labels";

export const RUN_LOOKS: Record<State, Look> = {
  running: { tone: "blue", icon: CircleDot },
  completed: { tone: "green", icon: Check },
  failed: { tone: "red", icon: X },
  aborted: { tone: "grey", icon: CircleSlash },
  stopped: { tone: "red", icon: Ban },
};

/** Longer than most builds and test suites, during which an agent says nothing. */
const SILENT_AFTER_MS = 5 * 60_000;

/** An agent that waits on a card is quiet for a reason. */
export function useIsSilent(run: Run): boolean {
  const quiet = useByClock((now) => now - Date.parse(run.last_seen_at) >= SILENT_AFTER_MS);
  return quiet && run.status === "running" && run.pending_reviews === 0;
}

export function RunStatus({ run }: { run: Run }) {
  const silent = useIsSilent(run);
  if (run.imported)
    return (
      <Status tone="grey" icon={Archive}>
        Imported
      </Status>
    );
  if (run.status === "running" && run.key_revoked)
    return (
      <Status tone="grey" icon={Unplug}>
        Key revoked
      </Status>
    );
  if (run.status === "running" && run.paused)
    return (
      <Status tone="amber" icon={Pause}>
        Paused
      </Status>
    );
  if (run.pending_reviews > 0)
    return (
      <Status tone="amber" icon={Hand}>
        Needs a person
      </Status>
    );
  if (silent)
    return (
      <Status tone="grey" icon={Moon}>
        Silent for <Since at={run.last_seen_at} />
      </Status>
    );
  return <Status {...RUN_LOOKS[run.status]}>{RUN_STATUS_TEXT[run.status]}</Status>;
}
