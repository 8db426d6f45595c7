// Each event is a process of its own, so what one must tell another is left in a small file.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { configFolder } from "@/cli/login/stored-logins";

const KEPT_MS = 7 * 24 * 3_600_000;

const allNotes = () => join(configFolder(), "notes");
const fileOf = (name: string) => join(allNotes(), encodeURIComponent(name));

export function leaveNote(name: string, text: string): void {
  try {
    mkdirSync(allNotes(), { recursive: true, mode: 0o700 });
    writeFileSync(fileOf(name), text);
  } catch {
    // Every reader has a safe course without its note, so a full disk need not stop the agent.
  }
}

export function readNote(name: string): { text: string; ageMs: number } | undefined {
  try {
    return { text: readFileSync(fileOf(name), "utf8"), ageMs: Date.now() - statSync(fileOf(name)).mtimeMs };
  } catch {
    return undefined;
  }
}

export function forgetOldNotes(): void {
  try {
    for (const file of readdirSync(allNotes()).map((name) => join(allNotes(), name)))
      if (statSync(file).mtimeMs < Date.now() - KEPT_MS) rmSync(file);
  } catch {
    // There are none, or another session is sweeping them.
  }
}
