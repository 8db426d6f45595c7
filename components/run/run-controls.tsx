"use client";

import { Ban, Download, Pause, Play, RotateCcw } from "lucide-react";
import { useState } from "react";
import { EraseButton } from "@/components/audit/erase-button";
import { Button, buttonClass } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { Dialog } from "@/components/ui/dialog";
import { Failure } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { apiUrl, runPath } from "@/lib/client/resources";
import { useHasRole, useProject } from "@/lib/client/viewer";
import type { Run } from "@/lib/contract/runs";
import { Released, ResumeChoice } from "./resume";

export function StopRunButton({ run }: { run: Run }) {
  const control = useAction("controlRun");
  return (
    <>
      <ConfirmButton
        question="Stop this run?"
        consequence="Its waiting reviews are withdrawn, and the agent is told to stop the next time it asks. Only a person can reopen it."
        confirm="Stop run"
        disabled={control.isPending}
        onConfirm={() => control.run(run.id, "stop")}
      >
        <Ban className="size-3.5" />
        Stop run
      </ConfirmButton>
      <Failure error={control.error} />
    </>
  );
}

function ResumeDialog({ run, onClose }: { run: Run; onClose(): void }) {
  const [offered] = useState(run.held_by_pause);
  const control = useAction("controlRun", { onSuccess: (released) => released === undefined && onClose() });
  return (
    <Dialog title="Resume this run?" onClose={onClose}>
      {control.data === undefined ? (
        <ResumeChoice
          held={run.held_by_pause}
          disabled={control.isPending}
          onResume={(release) => control.run(run.id, "resume", release)}
        />
      ) : (
        <Released count={control.data} offered={offered} />
      )}
      <Failure error={control.error} />
    </Dialog>
  );
}

export function RunControls({ run }: { run: Run }) {
  const project = useProject();
  const control = useAction("controlRun");
  const [resuming, setResuming] = useState(false);
  const mayControl = useHasRole("supervisor") && !run.imported;
  const [what, label, Icon, hint] =
    run.status !== "running"
      ? (["reopen", "Reopen", RotateCcw, "Lets its agent go on"] as const)
      : run.paused
        ? (["resume", "Resume", Play, "Lets routine work go on without asking"] as const)
        : (["pause", "Pause", Pause, "Everything that the agent does next waits for a person"] as const);
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <Failure error={control.error} />
      <EraseButton run={run.id} target={{ everything: true }} what="everything in this run" inBar />
      {mayControl && !(run.braked && what === "resume") && (
        <Button
          title={hint}
          disabled={control.isPending}
          onClick={() => (what === "resume" && run.held_by_pause > 0 ? setResuming(true) : control.run(run.id, what))}
        >
          <Icon className="size-3.5" />
          {label}
        </Button>
      )}
      {resuming && <ResumeDialog run={run} onClose={() => setResuming(false)} />}
      {mayControl && run.status === "running" && <StopRunButton run={run} />}
      <a
        href={apiUrl(project, `${runPath(run.id)}/export`)}
        download
        title="Download as step files"
        className={buttonClass()}
      >
        <Download className="size-3.5" />
        Export
      </a>
    </div>
  );
}
