// Each event is a process of its own, and several run at once. So what the hook knows lies in small files that need no lock.
// This is loaded on every tool call.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { shortHash } from "@/cli/hook/short-hash";
import { configFolder } from "@/cli/login/stored-logins";
import { stringify } from "@/sdk/json";

export const filesIn = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => join(folder, name));

/** A reader sees all of it or nothing. Only what must survive a power cut is worth `flush`. */
export function save(file: string, value: unknown, { flush = false } = {}): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const temporary = `${file}.${process.pid}.tmp`;
  writeFileSync(temporary, stringify(value), { mode: 0o600, flush });
  renameSync(temporary, file);
}

/** Not `rmSync`, which first loads a module that takes a millisecond. */
export function remove(file: string): void {
  try {
    unlinkSync(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
}

/** When the server last said that the policy with this stamp is current. */
export type Confirmation = { stamp: string; at: number };

/** What is kept for one server and key. The risk rules know it as Holdpoint's own, so an agent's look at it is held. */
export class OfflineFolder {
  readonly path: string;
  /** False in a project that has always been on `deny`, which then touches no further file. */
  readonly existed: boolean;

  constructor(readonly owner: string) {
    this.path = join(configFolder(), "offline", shortHash(owner));
    this.existed = existsSync(this.path);
  }

  at(part: "policy.json" | "confirmed.json" | "timed-out.json" | "runs" | "spool"): string {
    return join(this.path, part);
  }

  confirmation(): Partial<Confirmation> | undefined {
    try {
      return JSON.parse(readFileSync(this.at("confirmed.json"), "utf8")) ?? undefined;
    } catch {
      return undefined;
    }
  }

  voidPolicy(): void {
    remove(this.at("confirmed.json"));
    remove(this.at("policy.json"));
  }

  /** Replies to parallel hooks cannot be put in order, so a run may have several notes. A call must pass under each. */
  notesOf(runId: string): string[] {
    return filesIn(join(this.at("runs"), shortHash(runId)));
  }

  addNote(runId: string, standing: object): void {
    const name = `${process.pid}-${Math.random().toString(36).slice(2)}.json`;
    save(join(this.at("runs"), shortHash(runId), name), { runId, standing });
  }

  /** Oldest first. */
  spooled(): string[] {
    return filesIn(this.at("spool"));
  }

  hasSpooled(runId: string, callId: string): boolean {
    const suffix = spoolSuffix(runId, callId, "call");
    return this.spooled().some((file) => file.endsWith(suffix));
  }
}

/** How the name of a spooled file ends, so that a call is found without reading any. */
export const spoolSuffix = (runId: string, callId: string, kind: "call" | "result"): string =>
  `-${shortHash(runId)}-${shortHash(callId)}-${kind}.json`;
