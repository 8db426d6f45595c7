import { strToU8, zipSync } from "fflate";
import { MAX_PAGE_SIZE } from "@/lib/contract/limits";
import type { Step } from "@/lib/contract/steps";
import { writeStepFiles } from "@/lib/formats/step-files";
import type { Actor } from "@/lib/server/access/actor";
import { getTrail } from "@/lib/server/steps/get-trail";
import { getRun } from "./read-runs";

/** The run's step files, as a zip archive. */
export async function exportRun(actor: Actor, id: string): Promise<Uint8Array> {
  const run = await getRun(actor, id);
  const trail: Step[] = [];
  for (let cursor: string | null = "0"; cursor !== null; ) {
    const page = await getTrail(actor, id, { limit: MAX_PAGE_SIZE, cursor: Number(cursor) });
    trail.push(...page.items);
    cursor = page.next_cursor;
  }
  const files = writeStepFiles(run, trail).map(({ path, text }) => [path, strToU8(text)]);
  return zipSync(Object.fromEntries(files), { level: 1 });
}
