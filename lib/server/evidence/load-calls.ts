import { and, desc, eq, lte, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { type CallRecord, calls, type ReviewRow, reviews } from "@/db/schema";
import type { RecordedCall } from "@/lib/rules/evidence/record";
import { plural } from "@/lib/text/plain";
import { BY_OFFLINE_HOOK } from "@/lib/wording/offline";
import { BY_PILOT } from "@/lib/wording/pilot";

const MAX_CALLS = 5_000;
const MAX_FIELD_BYTES = 512 * 1024;
const MAX_TOTAL_BYTES = 16 * 1024 * 1024;
/** Enough for a task's id or the end of a log. Longer reads are files' contents, which show nothing that the agent did. */
const MAX_READ_OUTPUT_BYTES = 4_096;

const argsThatRan = sql`coalesce(${calls.editedArgs}, ${calls.args})`;
// The rules take a project's bin/test for the shell's own `test`, which only reads.
const isLongRead = sql`(${calls.class} = 'read' and strpos(${calls.summary}, 'bin/test') = 0 and octet_length(${calls.output}) > ${sql.raw(`${MAX_READ_OUTPUT_BYTES}`)})`;
const usefulOutput = sql`case when ${isLongRead} then null else ${calls.output} end`;
const bytesOf = (text: SQL | typeof calls.error) => sql`coalesce(octet_length(${text}), 0)`;
const argsBytes = bytesOf(argsThatRan);
const resultBytes = sql`(${bytesOf(usefulOutput)} + ${bytesOf(calls.error)})`;
const fits = (bytes: SQL) => sql`${bytes} <= ${sql.raw(`${MAX_FIELD_BYTES}`)}`;
const loadedBytes = (bytes: SQL) => sql`case when ${fits(bytes)} then ${bytes} else 0 end`;
/** The newest calls are loaded first, since they say how the step ended. */
const hasRoom = sql`sum(${loadedBytes(argsBytes)} + ${loadedBytes(resultBytes)}) over (order by ${calls.pk} desc) <= ${sql.raw(`${MAX_TOTAL_BYTES}`)}`;
const ifLoaded = (bytes: SQL, text: SQL | typeof calls.error) =>
  sql`case when ${fits(bytes)} and ${hasRoom} then ${text} end`;

type Routed = Pick<CallRecord, "route" | "reason" | "class" | "unpermitted"> & { wouldBeHeld: boolean };

function whoAllowed(call: Routed, decision: ReviewRow["decision"], outcome: ReviewRow["outcome"]): string | null {
  if (call.unpermitted) return null;
  if (decision) return outcome === "proceed" ? decision.decided_by.name : null;
  if (call.route !== "allow" || call.reason === "unsupervised") return null;
  if (call.reason === "pilot") return BY_PILOT;
  // That it passed offline is only the key's word, which must not vouch for a call that the policy holds.
  if (call.reason === "offline") return call.wouldBeHeld ? null : BY_OFFLINE_HOOK;
  if (call.reason === "grant") return "A grant";
  if (call.reason === "approved_at_hook") return "A person, at the hook";
  return call.class === "risky" || call.class === "unknown" ? "A rule" : "Holdpoint, as routine";
}

function offlineCaveat(all: Routed[]): string[] {
  const passed = all.filter(({ reason }) => reason === "offline");
  if (passed.length === 0) return [];
  const held = passed.filter(({ wouldBeHeld }) => wouldBeHeld).length;
  const caveat = `Holdpoint did not check ${plural(passed.length, "call")} that the hook passed while it was away.`;
  return [held > 0 ? `${caveat} The policy would have held ${held}.` : caveat];
}

export type LoadedCalls = {
  calls: RecordedCall[];
  missing: string[];
  /** When a call that can change files last reported its result. */
  lastChangeAt: number;
};

/** The calls that `where` picks, oldest first and bounded in number and size. With `asOf`, as they were at that time. */
export async function loadCalls(db: Db, where: SQL | undefined, asOf?: Date): Promise<LoadedCalls> {
  const { id, tool, summary, context, success, interrupted, unpermitted, erased, route, reason, observedAt } = calls;
  const rows = await db
    .select({
      ...{ id, tool, summary, context, success, interrupted, unpermitted, erased, route, reason, observedAt },
      class: calls.class,
      wouldBeHeld: sql<boolean>`${calls.wouldBe} is not null`,
      args: ifLoaded(argsBytes, argsThatRan).mapWith(calls.args),
      output: ifLoaded(resultBytes, usefulOutput).mapWith(calls.output),
      error: ifLoaded(resultBytes, calls.error).mapWith(calls.error),
      isWhole: sql<boolean>`${fits(argsBytes)} and ${fits(resultBytes)} and ${hasRoom}`,
      sameness: sql<string>`md5(concat(${calls.fingerprint}, ${success}, octet_length(${calls.output}), left(${calls.output}, 2000), left(${calls.error}, 2000)))`,
      // A decision's edits can be megabytes, and only its author is wanted.
      decision:
        sql`case when octet_length(${reviews.decision}) <= ${sql.raw(`${MAX_FIELD_BYTES}`)} then ${reviews.decision} end`.mapWith(
          reviews.decision,
        ),
      outcome: reviews.outcome,
    })
    .from(calls)
    .leftJoin(reviews, eq(reviews.id, calls.reviewId))
    .where(and(where, asOf && lte(calls.createdAt, asOf)))
    .orderBy(desc(calls.pk))
    .limit(MAX_CALLS + 1);

  let lastChangeAt = 0;
  const recorded = rows.slice(0, MAX_CALLS).map((row): RecordedCall => {
    const hasResult = !asOf || !row.observedAt || row.observedAt <= asOf;
    if (hasResult && row.class !== "read") lastChangeAt = Math.max(lastChangeAt, row.observedAt?.getTime() ?? 0);
    const result = hasResult
      ? {
          success: row.success,
          interrupted: row.interrupted,
          unpermitted: row.unpermitted,
          output: row.output ?? undefined,
          error: row.error ?? undefined,
        }
      : { success: null, interrupted: false, unpermitted: false };
    return {
      ...{ id: row.id, tool: row.tool, args: row.args ?? {}, summary: row.summary, class: row.class, ...result },
      cwd: row.context.cwd,
      checkouts: row.context.checkouts,
      verification: row.context.verification,
      cut: !row.isWhole || row.erased,
      sameness: row.sameness,
      allowedBy: whoAllowed(row, row.decision, row.outcome),
    };
  });
  const missing = rows.length > MAX_CALLS ? [`Only the latest ${MAX_CALLS.toLocaleString("en")} calls were read.`] : [];
  return { calls: recorded.reverse(), missing: [...missing, ...offlineCaveat(rows)], lastChangeAt };
}
