import { and, eq } from "drizzle-orm";
import { attempts } from "@/db/schema";
import type { Words } from "@/lib/contract/evidence";
import { type Excerpt, excerpt } from "@/lib/contract/excerpt";
import { Problem } from "@/lib/contract/problem";
import type { Ctx } from "@/lib/server/base/ctx";
import { requireEvidenceReader } from "@/lib/server/evidence/of-attempt";
import { findRun } from "@/lib/server/runs/load";

const MAX_SHOWN_CHARACTERS = 4_000;

const joined = (texts: string[]) => texts.join("\n\n");

/** The agent's words by the call that came next. Those before a call that is not on record go with the next one that is. */
export function placeWords(words: readonly Words[], callIds: ReadonlySet<string>, report: string) {
  const before = new Map<string, string[]>();
  let unplaced: string[] = [];
  for (const { text, before_call_id: callId, source_agent: subAgent } of words) {
    const placed = callId !== undefined && callIds.has(callId);
    // A sub-agent's last words are its result, and must not read as the main agent's.
    if (text.trim() && (placed || !subAgent)) unplaced.push(text.trim());
    if (!placed || unplaced.length === 0) continue;
    if (!before.get(callId)?.push(...unplaced)) before.set(callId, unplaced);
    unplaced = [];
  }
  const shown = (texts: string[]): Excerpt => excerpt(joined(texts), MAX_SHOWN_CHARACTERS);
  const last = unplaced.at(-1) === report.trim() ? unplaced.slice(0, -1) : unplaced;
  return {
    before: new Map([...before].map(([callId, texts]) => [callId, shown(texts)])),
    last: last.length > 0 ? shown(last) : null,
  };
}

/** All that the agent said during an attempt, for what the excerpts leave out. */
export async function getWords(ctx: Ctx, runId: string, position: number): Promise<string> {
  const run = await findRun(ctx, runId);
  requireEvidenceReader(ctx.actor, run);
  const [attempt] = await ctx.db
    .select({ sightings: attempts.sightings })
    .from(attempts)
    .where(and(eq(attempts.runPk, run.pk), eq(attempts.position, position)));
  if (!attempt) throw new Problem("not_found", "This run has no attempt at that position.");
  return joined((attempt.sightings?.words ?? []).map(({ text }) => text));
}
