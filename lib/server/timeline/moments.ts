import { and, count, desc, eq, gte, inArray, isNull, lte, min, sql } from "drizzle-orm";
import { callFailed, calls, events, type RunRow, reviews } from "@/db/schema";
import type { EventType } from "@/lib/contract/audit";
import type { Moment } from "@/lib/contract/timeline";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { countWhere } from "@/lib/server/base/queries";
import { selectMessages } from "@/lib/server/messages/manage";
import { summaryColumns, toSummary } from "@/lib/server/reviews/shape";

const MAX_MOMENTS = 300;
const RUN_MOMENTS: EventType[] = [
  "run.mode_changed",
  "run.budget_extended",
  "run.paused",
  "run.resumed",
  "run.ended",
  "run.reopened",
  "episode.stopped",
  "episode.started",
  "grant.ended",
  "gate.answered_elsewhere",
  "handoff.written",
];

/** The brakes that were pulled or released on the run's project or key while it was under way, newest first. */
async function selectBrakes(ctx: Services, run: RunRow) {
  if (run.importedFrom) return [];
  const found = await ctx.db
    .select()
    .from(events)
    .where(
      and(
        eq(events.projectPk, run.projectPk),
        inArray(events.type, ["project.paused", "project.resumed", "key.paused", "key.resumed", "key.revoked"]),
        gte(events.createdAt, run.createdAt),
        run.endedAt ? lte(events.createdAt, run.endedAt) : undefined,
      ),
    )
    .orderBy(desc(events.pk))
    .limit(MAX_MOMENTS + 1);
  return found.filter(({ type, data }) => type.startsWith("project.") || data.id === run.creatorId);
}

type Unplaced = Omit<Moment, "after">;

/** Snapshots get only the room that is left, so that an agent that saves many cannot crowd out a stop or a question. */
function keepLatest(all: Unplaced[]): Unplaced[] {
  const isSnapshot = ({ type }: Unplaced) => type === "snapshot.saved";
  const kept = new Set([...all.filter(isSnapshot), ...all.filter((moment) => !isSnapshot(moment))].slice(-MAX_MOMENTS));
  return all.filter((moment) => kept.has(moment));
}

/** The latest moments, oldest first, and whether others were left out. */
export async function selectMoments(ctx: Ctx, run: RunRow): Promise<{ moments: Unplaced[]; hidden: boolean }> {
  const { db } = ctx;
  const selectEvents = (types: EventType[]) =>
    db
      .select()
      .from(events)
      .where(and(eq(events.runPk, run.pk), inArray(events.type, types)))
      .orderBy(desc(events.pk))
      .limit(MAX_MOMENTS + 1);
  const [brakes, looseCalls, happenings, saves, asked, messages] = await Promise.all([
    selectBrakes(ctx, run),
    db
      .select({
        after: calls.afterPosition,
        at: min(calls.createdAt),
        call_count: count(),
        failed_call_count: countWhere(callFailed),
        unpermitted_count: countWhere(sql`${calls.unpermitted}`),
      })
      .from(calls)
      .where(and(eq(calls.runPk, run.pk), isNull(calls.attemptPk)))
      .groupBy(calls.afterPosition)
      .orderBy(desc(calls.afterPosition))
      .limit(MAX_MOMENTS + 1),
    selectEvents(RUN_MOMENTS),
    selectEvents(["snapshot.saved"]),
    db
      .select(summaryColumns)
      .from(reviews)
      .where(and(eq(reviews.runPk, run.pk), isNull(reviews.attemptPk), isNull(reviews.callPk)))
      .orderBy(desc(reviews.pk))
      .limit(MAX_MOMENTS + 1),
    selectMessages(ctx, run, { limit: MAX_MOMENTS + 1 }),
  ]);
  // The end of a run says for itself that its grants have ended, and a change of mode that an episode began.
  const told = happenings.filter(({ data }) => data.cause !== "run_ended" && data.cause !== "mode_change");
  const fromEvents = [...told, ...saves, ...brakes].reverse().map((event) => ({
    id: `event-${event.pk}`,
    type: event.type,
    at: event.createdAt.toISOString(),
    actor: { type: event.actorType, name: event.actorName },
    detail: Object.values(event.data).find((value) => typeof value === "string") ?? null,
    data: event.data,
    review: null,
  }));
  const fromReviews = asked.reverse().map((review) => ({
    id: review.id,
    type: "review",
    at: review.createdAt.toISOString(),
    actor: { type: "agent" as const, name: run.agent },
    detail: null,
    review: toSummary(ctx, review, run),
  }));
  const fromCalls = looseCalls.map(({ after, at, ...calls }) => ({
    id: `calls-${after}`,
    type: "calls",
    at: (at ?? run.createdAt).toISOString(),
    actor: { type: "agent" as const, name: run.agent },
    detail: String(after),
    review: null,
    calls,
  }));
  // A message stands where the agent got it, since that explains what it did next.
  const fromMessages = messages.items.reverse().flatMap((message) =>
    message.handed_over_at
      ? {
          id: message.id,
          type: "message",
          at: message.handed_over_at,
          actor: { type: "person" as const, name: message.author },
          detail: null,
          review: null,
          message,
        }
      : [],
  );
  const all = [...fromCalls, ...fromMessages, ...fromReviews, ...fromEvents].sort((a, b) => a.at.localeCompare(b.at));
  return { moments: keepLatest(all), hidden: all.length > MAX_MOMENTS };
}
