// Calls that passed while the server was away, and results that it missed: a file each, until the server has it.

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Events } from "@/cli/hook/events";
import type { Session } from "@/cli/hook/session";
import { shortHash } from "@/cli/hook/short-hash";
import { observationOf, placeOfCall } from "@/cli/hook/tools";
import type { Counted, Unreported } from "@/lib/rules/offline/judge";
import type { HoldpointError } from "@/sdk/errors";
import { parse, stringify } from "@/sdk/json";
import { shortenOutput } from "@/sdk/shorten";
import { segment } from "@/sdk/transport";
import type { Observation } from "@/sdk/types";
import { type OfflineFolder, remove, save, spoolSuffix } from "./folder";
import { briefly, type HookTransport } from "./transport";

const MAX_FILES = 2_000;
const MAX_BYTES = 32 * 1024 * 1024;
const MAX_CALL_BYTES = 1024 * 1024;
const MAX_OUTPUT_BYTES = 256 * 1024;
/** Results have more room than calls, so that the last calls to pass still get theirs. */
const ROOM = { call: 1, result: 1.25 };

type Entry = { runId: string } & (
  | { call: { call_id: string }; counted: Counted; at: number; result?: undefined }
  | { result: Observation; call?: undefined }
);

const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** Entries are numbered and not dated, since a clock can be set back. Those that share a number were made at once. */
function append(folder: OfflineFolder, entry: Entry): void {
  const kind = entry.call ? "call" : "result";
  const files = folder.spooled();
  const bytes = files.reduce((sum, file) => sum + sizeOf(file), 0);
  if (files.length >= MAX_FILES * ROOM[kind] || bytes >= MAX_BYTES * ROOM[kind])
    throw new Error("Too many calls are waiting to be reported.");
  const last = Number.parseInt(basename(files.at(-1) ?? ""), 10) || 0;
  const name =
    String(last + 1).padStart(12, "0") + spoolSuffix(entry.runId, (entry.call ?? entry.result).call_id, kind);
  save(join(folder.at("spool"), name), entry, { flush: true });
}

export function spoolCall(folder: OfflineFolder, entry: Entry & { call: object }): void {
  if (Buffer.byteLength(stringify(entry)) > MAX_CALL_BYTES)
    throw new Error("The call is too large to keep for a later report.");
  append(folder, entry);
}

export function spoolResult(session: Session, folder: OfflineFolder, event: Events["result"]): void {
  const { output, ...result } = observationOf(event);
  // The server may never have heard of a call that is not in the spool.
  const isDescribed =
    !folder.hasSpooled(session.run.id, event.callId) && stringify(event.call ?? {}).length < MAX_CALL_BYTES;
  append(folder, {
    runId: session.run.id,
    result: {
      ...(isDescribed && { ...placeOfCall(session), ...event.call }),
      ...result,
      output: shortenOutput(output, MAX_OUTPUT_BYTES).output,
    },
  });
}

function readEntry(file: string): Entry | undefined {
  try {
    const entry = parse(readFileSync(file, "utf8")) as Entry;
    return typeof entry.runId === "string" && (entry.call ?? entry.result).call_id ? entry : undefined;
  } catch (error) {
    // One that is gone has been reported by another hook. Any other fault of the disk may pass.
    const { code } = error as NodeJS.ErrnoException;
    if (code && code !== "ENOENT") throw error;
    return undefined;
  }
}

/** The results of a run's spooled calls, oldest first. */
export function unreportedResults(folder: OfflineFolder, runId: string): Unreported[] {
  const calls = new Map<string, Counted>();
  const results: Unreported[] = [];
  const ofRun = `-${shortHash(runId)}-`;
  for (const file of folder.spooled().filter((each) => basename(each).includes(ofRun))) {
    const entry = readEntry(file);
    if (!entry) throw new Error("The record of this run's earlier calls is damaged.");
    if (entry.call) calls.set(entry.call.call_id, entry.counted);
    const counted = entry.result && calls.get(entry.result.call_id);
    if (counted) results.push({ ...counted, success: entry.result.success, cancelled: entry.result.cancelled });
  }
  return results;
}

/** Sending these again would get the same answer, and would hold up every later entry. */
const FINAL_REFUSALS = ["invalid", "conflict", "too_big", "forbidden", "run_imported"];

async function send(transport: HookTransport, entry: Entry): Promise<void> {
  const body = entry.call
    ? { call: { ...entry.call, seconds_ago: Math.max(0, Math.round((Date.now() - entry.at) / 1_000)) } }
    : { result: entry.result };
  await transport
    .request("POST", `/runs/${segment(entry.runId)}/offline-reports`, { body, signal: briefly() })
    .catch((error: HoldpointError) => {
      if (!FINAL_REFUSALS.includes(error.code)) throw error;
    });
}

/**
 * Reports for about `forMs`, and leaves the rest to later events. Parallel hooks need no lock: each sends an entry only
 * once the server has all earlier ones, and the server records a repeat once.
 */
export async function reportSpool(transport: HookTransport, forMs: number): Promise<void> {
  const until = Date.now() + forMs;
  for (const file of transport.folder.spooled()) {
    const entry = readEntry(file);
    if (entry) await send(transport, entry);
    // A damaged entry may hide a failure, so it goes on denying its run's calls until the server is back.
    else if (existsSync(file)) await transport.request("GET", "/capabilities", { signal: briefly() });
    remove(file);
    if (Date.now() > until) return;
  }
}
