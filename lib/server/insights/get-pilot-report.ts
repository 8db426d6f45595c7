import { setImmediate as nextTurn } from "node:timers/promises";
import { type AnyColumn, and, between, desc, eq, gte, inArray, isNotNull, isNull, sql } from "drizzle-orm";
import { unionAll } from "drizzle-orm/pg-core";
import { attempts, calls, events, runs } from "@/db/schema";
import { IDLE_MINUTES, MAX_PILOT_CALLS, MAX_PILOT_DAYS, type PilotReport } from "@/lib/contract/pilot";
import { type PassedCall, type PassedStep, tallyPilot } from "@/lib/rules/insights/pilot-tally";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { instant, only } from "@/lib/server/base/queries";
import { isCallOverruled } from "./find-suggestions";
import { DAY_MS } from "./period";

/** Agents wait while the embedded database reads, so each statement takes only this many runs. */
const RUNS_AT_ONCE = 50;

type Period = { since: string; until: string | null };

/** The latest pilot, from the audit log. */
async function findPeriod({ db, actor }: Ctx): Promise<Period | undefined> {
  const [latest, before] = await db
    .select({ type: events.type, at: events.createdAt })
    .from(events)
    .where(and(eq(events.projectPk, actor.project.pk), inArray(events.type, ["pilot.started", "pilot.ended"])))
    .orderBy(desc(events.pk))
    .limit(2);
  const [start, end] = latest?.type === "pilot.ended" ? [before, latest] : [latest];
  if (!start) return undefined;
  const earliest = (end?.at.getTime() ?? Date.now()) - MAX_PILOT_DAYS * DAY_MS;
  return {
    since: new Date(Math.max(start.at.getTime(), earliest)).toISOString(),
    until: end?.at.toISOString() ?? null,
  };
}

const during = ({ since, until }: Period, time: AnyColumn) =>
  until ? between(time, instant(since), instant(until)) : gte(time, instant(since));

/** The time from each sign of life to the next in the same run. */
async function secondsAtWork({ db }: Ctx, runPks: number[], period: Period): Promise<number> {
  const timesOf = (table: typeof calls | typeof attempts, time: AnyColumn) =>
    db
      .select({ run: sql`${table.runPk}`.as("run"), at: sql`${time}`.as("at") })
      .from(table)
      .where(and(inArray(table.runPk, runPks), during(period, time)));
  const times = unionAll(
    timesOf(calls, calls.createdAt),
    timesOf(calls, calls.observedAt),
    timesOf(attempts, attempts.startedAt),
    timesOf(attempts, attempts.reportedAt),
  ).as("times");
  const gaps = db
    .select({ seconds: sql`extract(epoch from at - lag(at) over (partition by run order by at))`.as("seconds") })
    .from(times)
    .as("gaps");
  const worked = sql`coalesce(sum(seconds) filter (where seconds <= ${IDLE_MINUTES * 60}), 0)`.mapWith(Number);
  return only(await db.select({ worked }).from(gaps)).worked;
}

const passedDuring = (period: Period, runPks: number[]) =>
  and(inArray(calls.runPk, runPks), eq(calls.reason, "pilot"), during(period, calls.createdAt));

async function passedCalls({ db }: Ctx, runPks: number[], period: Period): Promise<PassedCall[]> {
  const rows = await db
    .select({ run: runs.id, call_id: calls.id, tool: calls.tool, wouldBe: calls.wouldBe, card: calls.card })
    .from(calls)
    .innerJoin(runs, eq(runs.pk, calls.runPk))
    .where(passedDuring(period, runPks))
    .orderBy(calls.pk);
  return rows.map(({ card, ...call }) => ({ ...call, offer: card?.offer ?? [] }));
}

async function passedSteps({ db }: Ctx, runPks: number[], period: Period): Promise<PassedStep[]> {
  const rows = await db
    .select({ run: runs.id, position: attempts.position, reason: attempts.wouldAsk })
    .from(attempts)
    .innerJoin(runs, eq(runs.pk, attempts.runPk))
    .where(and(inArray(attempts.runPk, runPks), isNotNull(attempts.wouldAsk), during(period, attempts.reportedAt)))
    .orderBy(attempts.pk);
  return rows.flatMap(({ reason, ...step }) => (reason ? [{ ...step, reason }] : []));
}

/** The runs that have been written to since the period began, a few at a time. */
async function* activeRuns(ctx: Ctx, period: Period): AsyncGenerator<number[]> {
  const active = await ctx.db
    .select({ pk: runs.pk })
    .from(runs)
    .where(
      and(
        eq(runs.projectPk, ctx.actor.project.pk),
        isNull(runs.importedFrom),
        gte(runs.updatedAt, instant(period.since)),
      ),
    )
    .orderBy(runs.pk);
  for (let from = 0; from < active.length; from += RUNS_AT_ONCE) {
    yield active.slice(from, from + RUNS_AT_ONCE).map(({ pk }) => pk);
    await nextTurn();
  }
}

/** Moves the start, so that the period holds at most `most` passed calls and every figure is still of the same time. */
async function shortened(ctx: Ctx, period: Period, most: number): Promise<Period> {
  let latest: number[] = [];
  for await (const runPks of activeRuns(ctx, period)) {
    const rows = await ctx.db
      .select({ at: calls.createdAt })
      .from(calls)
      .where(passedDuring(period, runPks))
      .orderBy(desc(calls.createdAt))
      .limit(most + 1);
    latest = [...latest, ...rows.map(({ at }) => at.getTime())].sort((a, b) => b - a).slice(0, most + 1);
  }
  const firstLeftOut = latest[most];
  return firstLeftOut === undefined ? period : { ...period, since: new Date(firstLeftOut + 1).toISOString() };
}

async function readPeriod(ctx: Ctx, period: Period | undefined) {
  const read = { seconds: 0, proposals: 0, calls: [] as PassedCall[], steps: [] as PassedStep[] };
  if (!period) return read;
  for await (const runPks of activeRuns(ctx, period)) {
    const proposed = and(inArray(calls.runPk, runPks), isNotNull(calls.route), during(period, calls.createdAt));
    read.seconds += await secondsAtWork(ctx, runPks, period);
    read.proposals += await ctx.db.$count(calls, proposed);
    read.calls = read.calls.concat(await passedCalls(ctx, runPks, period));
    read.steps = read.steps.concat(await passedSteps(ctx, runPks, period));
  }
  return read;
}

/** What holding would have cost people during the project's latest pilot. */
export async function getPilotReport(ctx: Ctx, mostCalls = MAX_PILOT_CALLS): Promise<PilotReport> {
  requireRole(ctx.actor, "viewer");
  const { pk, policy } = ctx.actor.project;
  const whole = await findPeriod(ctx);
  const period = whole && (await shortened(ctx, whole, mostCalls));
  const read = await readPeriod(ctx, period);
  const tally = tallyPilot(read.calls, read.steps, policy.rules);
  const suggestions = [];
  for (const suggestion of tally.suggestions) {
    const example = and(eq(runs.projectPk, pk), eq(runs.id, suggestion.run), eq(calls.id, suggestion.call_id));
    if (!(await isCallOverruled(ctx, example))) suggestions.push(suggestion);
  }
  const agent_hours = read.seconds / 3_600;
  return {
    since: period?.since ?? null,
    until: period?.until ?? null,
    agent_hours,
    calls: read.proposals,
    cards_per_agent_hour: read.seconds < 60 ? null : tally.cards / agent_hours,
    ...tally,
    suggestions,
  };
}
