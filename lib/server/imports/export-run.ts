import { strToU8, zipSync } from "fflate";
import { MAX_PAGE_SIZE } from "@/lib/contract/limits";
import { allPages, writeRunFiles } from "@/lib/formats/run-files";
import type { Ctx } from "@/lib/server/base/ctx";
import { getCallLog } from "@/lib/server/calls/get-call-log";
import { getRun } from "@/lib/server/runs/read-runs";
import { getTrail } from "@/lib/server/steps/get-trail";

/** The run's files, as a zip archive. */
export async function exportRun(ctx: Ctx, id: string): Promise<Uint8Array> {
  const run = await getRun(ctx, id);
  const page = (cursor: string) => ({ limit: MAX_PAGE_SIZE, cursor: Number(cursor) });
  const trail = await allPages((cursor) => getTrail(ctx, id, page(cursor)));
  const calls = await allPages((cursor) => getCallLog(ctx, id, page(cursor)));
  const files = writeRunFiles(run, trail, calls).map(({ path, text }) => [path, strToU8(text)]);
  return zipSync(Object.fromEntries(files), { level: 1 });
}
