// Each event is a process of its own, so what the start of a turn saw waits on disk for its end.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { writeAtomically } from "@/cli/files";
import type { ModelUsage } from "@/lib/contract/evidence";

export type TurnState = {
  stepId: string;
  startedAt: number;
  workspace: string;
  /** The working tree when the turn began, or why it could not be looked at. */
  start: { tree: string } | { failure: string };
  /** The turn's usage up to the end of each attempt. */
  spent: Record<number, ModelUsage[]>;
};

const KEPT_MS = 7 * 24 * 3_600_000;

/** Under a folder that the risk rules know as Holdpoint's own, so that an agent's change to it is held. */
const allTurns = () => join(homedir(), ".config", "holdpoint", "turns");

const folderOf = (sessionId: string) =>
  join(allTurns(), createHash("sha256").update(sessionId).digest("hex").slice(0, 32));

export const objectsFolderOf = (sessionId: string) => join(folderOf(sessionId), "objects");

export function forgetTurn(sessionId: string): void {
  try {
    rmSync(folderOf(sessionId), { recursive: true, force: true });
  } catch {
    // A later turn sweeps it up.
  }
}

/** Empties the session's folder, and removes those of sessions that were killed long ago. */
export function prepareForTurn(sessionId: string): void {
  forgetTurn(sessionId);
  mkdirSync(folderOf(sessionId), { recursive: true, mode: 0o700 });
  // The home folder may itself be a repository.
  writeFileSync(join(allTurns(), ".gitignore"), "*\n");
  for (const folder of readdirSync(allTurns()).map((name) => join(allTurns(), name)))
    if ((statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) < Date.now() - KEPT_MS)
      rmSync(folder, { recursive: true, force: true });
}

export function saveTurn(sessionId: string, state: TurnState): void {
  writeAtomically(join(folderOf(sessionId), "turn.json"), JSON.stringify(state), 0o600);
}

export function loadTurn(sessionId: string, stepId: string): TurnState | undefined {
  try {
    const state: TurnState = JSON.parse(readFileSync(join(folderOf(sessionId), "turn.json"), "utf8"));
    return state.stepId === stepId && state.start && state.spent ? state : undefined;
  } catch {
    return undefined;
  }
}
