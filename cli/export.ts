import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { LoggedCall } from "@/lib/contract/calls";
import type { Evidence } from "@/lib/contract/evidence";
import type { Page } from "@/lib/contract/fields";
import type { Message } from "@/lib/contract/messages";
import type { Run } from "@/lib/contract/runs";
import type { Step } from "@/lib/contract/steps";
import { allPages, writeRunFiles } from "@/lib/formats/run-files";
import { plural } from "@/lib/text/plain";
import { hasCode } from "@/sdk/errors";
import { segment } from "@/sdk/transport";
import { type ClientOptions, connectAsAnyone } from "./connection";
import { print, printJson } from "./output";

export async function exportRun(runId: string, options: ClientOptions & { out: string }): Promise<void> {
  const api = connectAsAnyone(options);
  const run = await api<Run>("GET", `/runs/${segment(runId)}`);
  const readAll = <Item>(list: string) =>
    allPages((cursor) => api<Page<Item>>("GET", `/runs/${segment(runId)}/${list}?limit=500&cursor=${cursor}`));
  const evidence = await api<Evidence>("GET", `/runs/${segment(runId)}/evidence?download=true`).catch((error) => {
    // An earlier server has no evidence, and a key may not read that of another key's run.
    if (hasCode(error, "not_found") || hasCode(error, "forbidden")) return undefined;
    throw error;
  });
  const messages = await readAll<Message>("messages").catch((error) => {
    // An earlier server has no messages.
    if (hasCode(error, "not_found")) return [];
    throw error;
  });
  const written = writeRunFiles(
    run,
    await readAll<Step>("trail"),
    await readAll<LoggedCall>("call-log"),
    evidence,
    messages,
  );
  const files = written.map(({ path, text }) => ({ path: join(options.out, path), text }));
  for (const { path, text } of files) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  }
  if (options.json) printJson({ run_id: run.id, files: files.map(({ path }) => path) });
  else print(`Wrote ${plural(files.length, "file")} under ${options.out}`);
}
