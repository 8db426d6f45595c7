import { type AnyColumn, and, between, eq, or, type SQL, sql } from "drizzle-orm";
import { attempts, reviews } from "@/db/schema";
import { readCommitment, readReport } from "@/lib/contract/checkpoint";
import type { Page } from "@/lib/contract/fields";
import { MAX_ROWS, type StepLine } from "@/lib/contract/timeline";
import { SYSTEM } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { mayReadEvidence, summariesOf } from "@/lib/server/evidence/of-attempt";
import { findRun } from "@/lib/server/runs/load";
import { commitmentOf } from "@/lib/server/steps/shape";
import type { JsonObject } from "@/lib/text/json";
import { asText } from "@/lib/text/plain";
import { firstWords, titleOf } from "@/lib/text/title";
import { selectAttemptRows } from "./attempt-rows";

/** A phase can be megabytes, and a page has over a hundred rows. */
const MAX_PHASE_BYTES = 64 * 1024;

const isLong = (phase: AnyColumn) => sql<boolean>`coalesce(octet_length(${phase}) > ${MAX_PHASE_BYTES}, false)`;

const unlessLong = (phase: typeof attempts.pre | typeof attempts.post): SQL<JsonObject | null> =>
  sql`case when not ${isLong(phase)} then ${phase} end`.mapWith(phase);

export async function listStepLines(ctx: Ctx, runId: string, ranges: [number, number][]): Promise<Page<StepLine>> {
  const run = await findRun(ctx, runId);
  const wanted = or(...ranges.map(([from, to]) => between(attempts.position, from, to)));
  const [rows, contents] = await Promise.all([
    selectAttemptRows(ctx, run, wanted),
    ctx.db
      .select({
        pk: attempts.pk,
        position: attempts.position,
        pre: unlessLong(attempts.pre),
        post: unlessLong(attempts.post),
        longPre: isLong(attempts.pre),
        longPost: isLong(attempts.post),
        wouldAsk: attempts.wouldAsk,
        reviewKind: reviews.kind,
        decidedById: reviews.decidedById,
      })
      .from(attempts)
      .leftJoin(reviews, eq(reviews.id, attempts.reviewId))
      .where(and(eq(attempts.runPk, run.pk), wanted))
      .orderBy(attempts.position)
      .limit(MAX_ROWS),
  ]);
  const readable = mayReadEvidence(ctx.actor, run) ? contents.map(({ pk }) => pk) : [];
  const summaries = await summariesOf(ctx, run, readable);
  const contentAt = new Map(contents.map((content) => [content.position, content]));

  const items = rows.flatMap((row): StepLine[] => {
    const content = contentAt.get(row.position);
    if (!content) return [];
    const { instruction, interpretation } = readCommitment(commitmentOf(content).pre);
    const understood = firstWords(interpretation);
    // A report can supply the interpretation that its commitment lacked.
    const mayBeUnread = content.longPre || content.longPost;
    const sentBack = row.state === "revised" && content.decidedById === SYSTEM.id;
    const byPilot = content.wouldAsk !== null && content.reviewKind !== "step";
    const marked = row.state === "flagged" && row.triggers.length > 0 && content.reviewKind !== "step";
    return [
      {
        ...row,
        title: titleOf(instruction) || row.title,
        understood: understood || (mayBeUnread ? null : ""),
        reported: content.longPost ? null : firstWords(asText(readReport(content.post).actual_output)),
        evidence: summaries.get(content.pk) ?? null,
        handling: sentBack ? "sent_back" : byPilot ? "pilot" : marked ? "marked" : null,
      },
    ];
  });
  return { items, next_cursor: null };
}
