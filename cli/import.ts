import { basename, dirname, parse, resolve } from "node:path";
import type { Capabilities } from "@/lib/contract/evidence";
import { type ImportResult, MAX_IMPORT_ITEMS } from "@/lib/contract/imports";
import type { History } from "@/lib/formats/history";
import { readHistory } from "@/lib/formats/read-history";
import { type JsonObject, stringifyExact } from "@/lib/text/json";
import { plural } from "@/lib/text/plain";
import { hasCode } from "@/sdk/errors";
import { shortenOutput } from "@/sdk/shorten";
import { type Api, type ClientOptions, connectAsAnyone } from "./connection";
import { messageOf, print, printJson, say } from "./output";
import { findRecordings, readRecording } from "./recordings";

const BATCH_BYTES = 4 * 1024 * 1024;

function withShortOutput(post: JsonObject): JsonObject {
  const { output, cut } = shortenOutput(post.actual_output);
  return cut ? { ...post, actual_output: output, output_cut: true } : post;
}

function* batches<Item>(items: readonly Item[]): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    const size = Buffer.byteLength(stringifyExact(item));
    if (batch.length === MAX_IMPORT_ITEMS || (batch.length > 0 && bytes + size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

/** A server from before evidence has no such route, and would refuse a batch that holds sightings. */
async function takesSightings(api: Api): Promise<boolean> {
  try {
    return (await api<Capabilities>("GET", "/capabilities")).features.includes("evidence");
  } catch (error) {
    if (hasCode(error, "not_found")) return false;
    throw error;
  }
}

const withoutSightings = (history: History): History => ({
  ...history,
  attempts: history.attempts.map(({ sightings: _, ...attempt }) => attempt),
});

async function* upload(
  api: Api,
  { source, details, attempts, calls, failures = [] }: History,
  id: string,
): AsyncGenerator<ImportResult> {
  const send = (batch: object) => api<ImportResult>("POST", "/imports", { source, run: { id, ...details }, ...batch });
  const shortened = attempts.map(({ post, ...attempt }) => ({ ...attempt, post: post && withShortOutput(post) }));
  for (const batch of batches(shortened)) yield await send({ attempts: batch });
  for (const batch of batches(failures)) yield await send({ failures: batch });
  const fitting = calls.map((call) =>
    call.output ? { ...call, output: shortenOutput(call.output, BATCH_BYTES).output } : call,
  );
  for (const batch of batches(fitting)) yield await send({ calls: batch });
}

function describe({ attempts_added, attempts_extended, calls_added, failures_added }: ImportResult): string {
  const news = [
    attempts_added && plural(attempts_added, "new step"),
    attempts_extended && plural(attempts_extended, "updated step"),
    calls_added && plural(calls_added, "tool call"),
    failures_added && plural(failures_added, "failure"),
  ];
  return news.filter(Boolean).join(", ") || "nothing new";
}

/** Faults that the next file would meet as well. */
const FATAL = ["unreachable", "unauthenticated", "not_found", "unreadable_reply", "not_configured"];

export async function importPaths(paths: string[], options: ClientOptions & { run?: string }): Promise<void> {
  const api = connectAsAnyone(options);
  const { files, skipped, relativesOf } = findRecordings(paths);
  if (files.length + skipped.length === 0) throw new Error(`No .json or .jsonl files are under ${paths.join(", ")}.`);
  const sendsSightings = await takesSightings(api);
  const runs = new Map<string, ImportResult>();
  const failed: { path: string; error: string }[] = [];

  for (const [index, path] of files.entries()) {
    const progress = `[${index + 1}/${files.length}] ${path}`;
    try {
      const history = readHistory(
        readRecording(path),
        basename(dirname(resolve(path))),
        basename(path),
        relativesOf(path),
      );
      const notes = new Set(history.warnings);
      for await (const { copied_from, ...result } of upload(
        api,
        sendsSightings ? history : withoutSightings(history),
        options.run ?? (history.runId || parse(path).name),
      )) {
        if (copied_from) notes.add(`What it shares with the session ${copied_from} is in that run.`);
        const total = runs.get(result.run_id);
        if (total)
          for (const count of ["attempts_added", "attempts_extended", "calls_added", "failures_added"] as const)
            total[count] += result[count];
        else runs.set(result.run_id, result);
      }
      if (history.attempts.length + history.calls.length + (history.failures?.length ?? 0) === 0)
        notes.add("It holds nothing to import.");
      say([progress, ...notes].join("  "));
    } catch (error) {
      if (FATAL.some((code) => hasCode(error, code) && error.details.status !== 500)) throw error;
      failed.push({ path, error: messageOf(error) });
      say(`${progress}  FAILED: ${messageOf(error)}`);
    }
  }

  if (skipped.length > 0) say(`Skipped ${plural(skipped.length, "side file")}, with no history to import.`);
  if (options.json) printJson({ items: [...runs.values()], failed, skipped });
  else for (const run of runs.values()) print(`${run.run_id}: ${describe(run)}\n  ${run.url}`);
  const [first] = runs.values();
  if (first && !options.json) {
    say(`\nAny runs with a flagged step are at ${new URL("../runs?is=flagged", first.url)}`);
    say("To list the calls that would have waited for a person, run this again with `replay` in place of `import`.");
  }
  if (failed.length > 0) {
    say(`${plural(failed.length, "file")} of ${files.length} could not be imported.`);
    process.exitCode = 1;
  }
}
