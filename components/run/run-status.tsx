import { Archive, Ban, Check, CircleDot, CircleSlash, Hand, Pause, Unplug, X } from "lucide-react";
import { type Look, Status } from "@/components/ui/status";
import type { Run, RunStatus as State } from "@/lib/contract/runs";
import { RUN_STATUS_TEXT } from "@/lib/wording/labels";

export const RUN_LOOKS: Record<State, Look> = {
  running: { tone: "blue", icon: CircleDot },
  completed: { tone: "green", icon: Check },
  failed: { tone: "red", icon: X },
  aborted: { tone: "grey", icon: CircleSlash },
  stopped: { tone: "red", icon: Ban },
};

export function RunStatus({ run }: { run: Run }) {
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
  return <Status {...RUN_LOOKS[run.status]}>{RUN_STATUS_TEXT[run.status]}</Status>;
}
