import { readFileSync } from "node:fs";
import { checkoutOf } from "@/cli/hook/checkout";
import type { Session } from "@/cli/hook/session";
import { type OfflineTerms, RunStanding } from "@/lib/contract/offline";
import { fixedStart } from "@/lib/rules/checkouts";
import { newRun } from "@/lib/rules/offline/judge";
import { type OfflineFolder, remove } from "./folder";

function readNote(file: string, runId: string): RunStanding {
  try {
    const note = JSON.parse(readFileSync(file, "utf8"));
    if (note.runId === runId)
      return note.standing.status === "stopped"
        ? { ...newRun(""), status: "stopped" }
        : RunStanding.parse(note.standing);
  } catch {
    // A newer server's note gets the same answer as a broken one.
  }
  throw new Error("What is kept about this run is damaged, or is newer than this client.");
}

/** How the run was last known to stand. For one that is new, this fixes the workspace, as the server would. */
export function standingsOf(session: Session, folder: OfflineFolder, terms: OfflineTerms): RunStanding[] {
  const { run, harness, workspace, origin } = session;
  const notes = folder.notesOf(run.id);
  if (notes.length > 0) return notes.map((file) => readNote(file, run.id));
  const start = fixedStart({}, { workspace: workspace ?? origin.cwd, checkout: checkoutOf(session) });
  // The server would give it one of these names, and a rule about either must hold.
  const standings = [harness.label, terms.key_name].map((agent) => ({ ...newRun(agent), ...start }));
  for (const standing of standings) folder.addNote(run.id, standing);
  return standings;
}

/** A session that is resumed reopens its run, unless a person stopped it. */
export function reopenRun(runId: string, folder: OfflineFolder): void {
  for (const file of folder.notesOf(runId)) {
    const standing = readNote(file, runId);
    if (standing.status !== "ended") continue;
    folder.addNote(runId, { ...standing, status: "running" });
    remove(file);
  }
}
