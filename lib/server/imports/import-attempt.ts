import { and, desc, eq } from "drizzle-orm";
import { type AttemptRecord, attempts, type RunRow } from "@/db/schema";
import { instantOf, readCommitment, readReport, readReported, timeOf } from "@/lib/contract/checkpoint";
import type { ImportedAttempt, ImportSource } from "@/lib/contract/imports";
import { PHASES, type Phase } from "@/lib/contract/steps";
import { reconcile } from "@/lib/rules/steps/reconcile";
import { store } from "@/lib/server/base/executor";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { storeUsage } from "@/lib/server/evidence/usage";
import { addAttempt } from "@/lib/server/steps/add-attempt";
import { findAttempt, updateAttempt } from "@/lib/server/steps/load";
import { isErased, wasErased } from "@/lib/server/steps/phases";
import { asProjectKeeps } from "@/lib/server/steps/record-sightings";
import type { JsonObject } from "@/lib/text/json";
import { asText } from "@/lib/text/plain";

type Phases = Partial<Record<Phase, JsonObject | null>>;

function columnsFor(phases: Phases) {
  const { pre = null, post = null, reconcile: ownReconcile = null, supervise = null } = phases;
  const triggers = post && reconcile(readCommitment(pre), readReport(post));
  const own = readReported(ownReconcile, supervise);
  return {
    pre,
    post,
    reportedReconcile: ownReconcile,
    reportedSupervise: supervise,
    digests: Object.fromEntries(PHASES.flatMap((phase) => (phases[phase] ? [[phase, digest(phases[phase])]] : []))),
    triggers,
    flagged:
      Boolean(triggers?.length) || own.triggers.length > 0 || own.verdict === "PAUSE" || own.verdict === "REORIENT",
    confirmed: readReport(post).met_commitment === true,
    reportedAt: timeOf(post),
  };
}

function phasesOf(attempt: AttemptRecord): Phases {
  return {
    pre: attempt.pre,
    post: attempt.post,
    reconcile: attempt.reportedReconcile,
    supervise: attempt.reportedSupervise,
  };
}

/** The same attempt, seen at another time: the two share a phase, and disagree on none. */
function isSameAttempt(stored: Record<string, string>, given: Record<string, string>): boolean {
  const shared = PHASES.filter((phase) => stored[phase] && given[phase]);
  return shared.length > 0 && shared.every((phase) => stored[phase] === given[phase]);
}

/** A transcript's last step grows until the next prompt. A copy from before that must not take words back. */
function hasGrown(stored: AttemptRecord, given: ImportedAttempt): boolean {
  const [before, now] = [instantOf(stored.post) ?? -1n, instantOf(given.post) ?? -1n];
  const lengthOf = (pre: JsonObject | null | undefined) => asText(pre?.instruction ?? "").length;
  // A message typed during the turn lengthens the instruction.
  return now > before || (now === before && lengthOf(given.pre) > lengthOf(stored.pre));
}

/** Also for an attempt that an earlier version imported without them. */
async function importSightings(tx: ActorTx, run: RunRow, given: ImportedAttempt, hasChanged: boolean): Promise<void> {
  const attempt = given.sightings && (await findAttempt(tx.db, run, given.step_id));
  if (
    !given.sightings ||
    !attempt ||
    isErased(attempt) ||
    wasErased(attempt.sightings) ||
    (attempt.sightings && !hasChanged)
  )
    return;
  const { usage, tree, ...rest } = given.sightings;
  const sightings = { ...rest, tree: tree && { files: asProjectKeeps(tx.actor, tree.files) } };
  // An earlier version took the first words of a turn for its interpretation, even a remark from the middle of the work.
  const pre = attempt.pre && given.pre ? { ...attempt.pre, interpretation: given.pre.interpretation } : attempt.pre;
  await updateAttempt(tx, attempt, { pre, sightings, summary: null });
  if (usage) await storeUsage(tx.db, run, attempt, usage);
}

export async function importAttempt(tx: ActorTx, run: RunRow, source: ImportSource, given: ImportedAttempt) {
  const result = await importPhases(tx, run, source, given);
  await importSightings(tx, run, given, result.change !== null);
  return result;
}

async function importPhases(tx: Tx, run: RunRow, source: ImportSource, given: ImportedAttempt) {
  const columns = columnsFor(given);
  const earlier = await tx.db
    .select()
    .from(attempts)
    .where(and(eq(attempts.runPk, run.pk), eq(attempts.stepId, given.step_id)))
    .orderBy(desc(attempts.attempt));
  const known =
    source === "transcript" ? earlier[0] : earlier.find(({ digests }) => isSameAttempt(digests, columns.digests));

  if (!known) {
    const startedAt = PHASES.map((phase) => timeOf(given[phase])).find(Boolean) ?? undefined;
    if (PHASES.every((phase) => !given[phase])) return { run, change: null };
    const added = addAttempt(run, earlier[0], { ...columns, stepId: given.step_id, startedAt });
    await store(tx, added);
    return { run: added.run, change: "added" as const };
  }
  const hasNews =
    source === "transcript" ? hasGrown(known, given) : PHASES.some((phase) => given[phase] && !known.digests[phase]);
  // Importing the file again must not bring back what was erased.
  if (!hasNews || known.pre?.erased === true) return { run, change: null };
  const stored = phasesOf(known);
  await updateAttempt(
    tx,
    known,
    columnsFor(Object.fromEntries(PHASES.map((phase) => [phase, given[phase] ?? stored[phase]]))),
  );
  return { run, change: "extended" as const };
}
