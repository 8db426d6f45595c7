import { setImmediate as letOthersRun } from "node:timers/promises";
import { eq, sql } from "drizzle-orm";
import { Zip, ZipDeflate } from "fflate";
import pLimit from "p-limit";
import { attempts, calls } from "@/db/schema";
import { MAX_PAGE_SIZE } from "@/lib/contract/limits";
import { Problem } from "@/lib/contract/problem";
import { allPages, writeRunFiles } from "@/lib/formats/run-files";
import type { Ctx } from "@/lib/server/base/ctx";
import { getCallLog } from "@/lib/server/calls/get-call-log";
import { mayReadEvidence } from "@/lib/server/evidence/of-attempt";
import { evidenceOfRun } from "@/lib/server/evidence/of-run";
import { listMessages } from "@/lib/server/messages/manage";
import { findRun } from "@/lib/server/runs/load";
import { getRun } from "@/lib/server/runs/read-runs";
import { getTrail } from "@/lib/server/steps/get-trail";

const MAX_EXPORT_MIB = 32;
const PIECE_BYTES = 256 * 1024;

// An export holds its whole run in memory.
const oneAtATime = pLimit(1);

async function requireExportable(ctx: Ctx, id: string): Promise<void> {
  const { pk } = await findRun(ctx, id);
  const [[steps], [log]] = [
    await ctx.db
      .select({
        bytes: sql`coalesce(sum(octet_length(${attempts.pre})), 0) + coalesce(sum(octet_length(${attempts.post})), 0)`,
      })
      .from(attempts)
      .where(eq(attempts.runPk, pk)),
    await ctx.db
      .select({
        bytes: sql`coalesce(sum(octet_length(${calls.args})), 0) + coalesce(sum(octet_length(${calls.error})), 0)`,
      })
      .from(calls)
      .where(eq(calls.runPk, pk)),
  ];
  if (Number(steps?.bytes) + Number(log?.bytes) > MAX_EXPORT_MIB * 1024 * 1024)
    throw new Problem(
      "too_big",
      `This run holds over ${MAX_EXPORT_MIB} MiB, which is too much for one download. Use \`holdpoint export\`.`,
    );
}

/** In pieces, so that compressing holds up no other request. */
async function zip(files: { path: string; text: string }[]): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const { path, text } of files) {
    const [file, bytes] = [new ZipDeflate(path, { level: 1 }), Buffer.from(text)];
    archive.add(file);
    for (let from = 0; from <= bytes.length; from += PIECE_BYTES) {
      file.push(bytes.subarray(from, from + PIECE_BYTES), from + PIECE_BYTES > bytes.length);
      await letOthersRun();
    }
  }
  archive.end();
  return Buffer.concat(chunks);
}

/** The run's files, as a zip archive. */
export async function exportRun(ctx: Ctx, id: string): Promise<Uint8Array> {
  await requireExportable(ctx, id);
  const page = async (cursor: string) => {
    await letOthersRun();
    return { limit: MAX_PAGE_SIZE, cursor: Number(cursor) };
  };
  return oneAtATime(async () => {
    const run = await getRun(ctx, id);
    const trail = await allPages(async (cursor) => getTrail(ctx, id, await page(cursor)));
    const log = await allPages(async (cursor) => getCallLog(ctx, id, await page(cursor)));
    const evidence = mayReadEvidence(ctx.actor, await findRun(ctx, id)) ? await evidenceOfRun(ctx, id) : undefined;
    const messages = await allPages(async (cursor) => listMessages(ctx, id, await page(cursor)));
    return zip(writeRunFiles(run, trail, log, evidence, messages));
  });
}
