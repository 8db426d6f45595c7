import { and, eq, inArray, isNull } from "drizzle-orm";
import { type AttemptRecord, attempts, calls, type ReviewRow, type RunRow, usage } from "@/db/schema";
import { readCommitment } from "@/lib/contract/checkpoint";
import type { FileInput, Preview, PreviewInput, ReviewEvidence } from "@/lib/contract/evidence";
import { boundEvidence, boundFiles } from "@/lib/rules/evidence/bound";
import { gatherEvidence } from "@/lib/rules/evidence/gather";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { readReview } from "@/lib/server/reviews/load";
import { findRun } from "@/lib/server/runs/load";
import { asText, head } from "@/lib/text/plain";
import { loadCalls } from "./load-calls";
import { judgedTogether, loadRecord, toRecord } from "./load-record";
import { requireEvidenceReader } from "./of-attempt";
import { loadUsage } from "./usage";

export { boundEvidence };

const MAX_QUOTED = 2_000;

const quoted = (text: string | undefined) =>
  text && text.length > MAX_QUOTED ? `${head(text, MAX_QUOTED)}…` : text || null;

const seenInTree = (file: FileInput) => ({ ...file, diff: file.diff ?? null, source: "tree" as const });

function toPreview(given: PreviewInput): Preview {
  return {
    ...given,
    commit_count: given.commit_count ?? given.commits.length,
    target: given.target ?? null,
    default_branch: given.default_branch ?? null,
    files: given.files.map(seenInTree),
    lost_count: given.lost_count ?? null,
    unrecoverable_count: given.unrecoverable_count ?? null,
  };
}

async function loadAttempt({ db }: Services, pk: number | null | undefined): Promise<AttemptRecord | undefined> {
  return pk ? (await db.select().from(attempts).where(eq(attempts.pk, pk)))[0] : undefined;
}

/** The evidence as it stood when the review opened, whole and unbounded. */
export async function evidenceOfReview(ctx: Services, run: RunRow, review: ReviewRow): Promise<ReviewEvidence> {
  const { db } = ctx;
  const { attemptPk, sightings, preview } = calls;
  const [call] = review.callPk
    ? await db.select({ attemptPk, sightings, preview }).from(calls).where(eq(calls.pk, review.callPk))
    : [];
  const attempt = await loadAttempt(ctx, review.attemptPk ?? call?.attemptPk);
  const itsCalls = attempt
    ? inArray(calls.attemptPk, await judgedTogether(db, attempt))
    : and(eq(calls.runPk, run.pk), isNull(calls.attemptPk));
  const record =
    attempt && review.kind === "step"
      ? await loadRecord(db, run, attempt, { asOf: review.createdAt })
      : await toRecord(run, await loadCalls(db, itsCalls, review.createdAt), call?.sightings ?? null);

  const gathered = gatherEvidence(record);
  const span = attempt && { from: attempt.startedAt, to: review.createdAt };
  return {
    ...gathered,
    triggers: review.kind === "step" && attempt?.triggers ? attempt.triggers : gathered.triggers,
    usage: span ? await loadUsage(db, eq(usage.attemptPk, attempt.pk), span) : null,
    preview: call?.preview ? toPreview(call.preview) : null,
    instruction: quoted(attempt ? asText(readCommitment(attempt.pre).instruction) : run.details.goal),
    last_words: quoted(record.words?.at(-1)?.text),
  };
}

export function boundReviewEvidence(whole: ReviewEvidence): ReviewEvidence {
  const { preview, findings } = whole;
  if (!preview) return boundEvidence(whole);
  const { files, missing } = boundFiles(
    preview.files,
    findings.map(({ path }) => path),
  );
  return { ...boundEvidence(whole), preview: { ...preview, files, missing: [...preview.missing, ...missing] } };
}

export async function getReviewEvidence(ctx: Ctx, id: string): Promise<ReviewEvidence> {
  const { review, run } = await readReview(ctx, id);
  requireEvidenceReader(ctx.actor, run);
  return evidenceOfReview(ctx, await findRun(ctx, run.id), review);
}
