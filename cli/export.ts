import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Page } from "@/lib/contract/fields";
import type { Run } from "@/lib/contract/runs";
import type { Step } from "@/lib/contract/steps";
import { plural } from "@/lib/contract/text";
import { writeStepFiles } from "@/lib/formats/step-files";
import { segment } from "@/sdk/transport";
import { type ClientOptions, connectAsAnyone } from "./connection";
import { print, printJson } from "./output";

export async function exportRun(runId: string, options: ClientOptions & { out: string }): Promise<void> {
  const api = connectAsAnyone(options);
  const run = await api<Run>("GET", `/runs/${segment(runId)}`);
  const trail: Step[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const page: Page<Step> = await api("GET", `/runs/${segment(runId)}/trail?limit=500&cursor=${cursor}`);
    trail.push(...page.items);
    cursor = page.next_cursor;
  }

  const files = writeStepFiles(run, trail).map(({ path, text }) => ({ path: join(options.out, path), text }));
  for (const { path, text } of files) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  }
  if (options.json) printJson({ run_id: run.id, files: files.map(({ path }) => path) });
  else
    print(
      files[0] ? `Wrote ${plural(files.length, "step file")} to ${dirname(files[0].path)}` : "This run has no steps.",
    );
}
