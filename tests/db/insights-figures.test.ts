import { eq } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { reviews, runs } from "@/db/schema";
import { ACTIONS, RESULTS, REVIEW_STATUSES } from "@/lib/contract/reviews";
import { MODEL_ID } from "@/lib/server/base/actor";
import { getInsights } from "@/lib/server/insights/get-insights";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { unique } from "../support/client";

const DAY = 86_400_000;
const AGENTS = ["a", "b", "c"];
const REASONS = ["high_risk", "rule", "question"];

const anyReview = fc.record({
  agent: fc.constantFrom(...AGENTS),
  reasons: fc.subarray(REASONS, { minLength: 1 }),
  status: fc.constantFrom(...REVIEW_STATUSES, "decided", "decided"),
  action: fc.constantFrom(...ACTIONS),
  byModel: fc.constantFrom(true, false, false, false),
  daysAgo: fc.nat(8),
  intoDay: fc.constantFrom(0, 1, DAY / 2, DAY - 1),
  took: fc.oneof(fc.constantFrom(-5, 0, 14_999, 15_000, 3_600_000), fc.nat(2 * DAY)),
});

function resultOf({ status, byModel, action }) {
  if (status !== "decided") return status === "pending" ? "waiting" : status;
  if (byModel) return "by_model";
  if (action === "clarify") return "asked";
  return ["reorient", "revise", "stop", "reject", "abort"].includes(action) ? "refused" : "approved";
}

const timesOf = (some) =>
  some
    .filter((review) => ["approved", "refused", "asked"].includes(resultOf(review)))
    .map(({ took }) => Math.max(took, 0) / 1_000)
    .sort((a, b) => a - b);

function plainTally(some) {
  const times = timesOf(some);
  const middle = (times.length - 1) / 2;
  return {
    total: some.length,
    results: Object.fromEntries(RESULTS.map((name) => [name, some.filter((one) => resultOf(one) === name).length])),
    edited: some.filter(({ status, action }) => status === "decided" && action === "edit").length,
    median_seconds: times.length ? (times[Math.floor(middle)] + times[Math.ceil(middle)]) / 2 : null,
  };
}

test("the figures equal a plain count, however the reading is sliced", async () => {
  const t = await setUp();
  for (const agent of AGENTS) {
    await t.agent.put(`/runs/${agent}`, { agent });
    for (let count = 0; count < 5; count++) await t.propose("ls", { run: agent });
  }
  const made = await t.db.select().from(runs).where(eq(runs.projectPk, t.projectPk));
  const today = Math.floor(Date.now() / DAY) * DAY;
  const all = fc
    .sample(anyReview, { seed: 13, numRuns: 300 })
    .map((review) => ({ ...review, at: today - review.daysAgo * DAY + review.intoDay }));
  await t.db.insert(reviews).values(
    all.map(({ agent, reasons, status, action, byModel, at, took }) => ({
      ...{ id: unique("rev"), projectPk: t.projectPk, runPk: made.find(({ id }) => id === agent).pk, status, reasons },
      ...{ kind: "step", title: "", riskRank: 0, actions: [], request: {}, searchText: "", unansweredOutcome: "stop" },
      ...{ createdAt: new Date(at), deadline: new Date(today + 9 * DAY) },
      ...(status !== "pending" && { closedAt: new Date(at + took) }),
      ...(status === "decided" && { action, decidedById: byModel ? MODEL_ID : "per_1" }),
    })),
  );

  for (const days of [1, 7]) {
    const insights = await t.admin.get(`/insights?days=${days}`);
    const counted = all.filter(({ at }) => at >= Date.parse(insights.since));
    const where = (holds) => plainTally(counted.filter(holds));
    expect(insights.reviews).toEqual(plainTally(counted));
    expect(insights.calls).toMatchObject({ total: 15, routine: 15 });
    for (const { since, until, tally } of insights.over_time)
      expect(tally).toEqual(where(({ at }) => at >= Date.parse(since) && at < Date.parse(until)));
    expect(Object.fromEntries(insights.by_agent.map(({ agent, tally }) => [agent, tally]))).toEqual(
      Object.fromEntries(AGENTS.map((name) => [name, where(({ agent }) => agent === name)])),
    );
    expect(Object.fromEntries(insights.by_reason.map(({ reason, tally }) => [reason, tally]))).toEqual(
      Object.fromEntries(REASONS.map((name) => [name, where(({ reasons }) => reasons.includes(name))])),
    );
    for (const { from_seconds, to_seconds, count } of insights.time_to_decide) {
      expect(timesOf(counted).filter((time) => time >= from_seconds && time < (to_seconds ?? Infinity))).toHaveLength(
        count,
      );
      const query = new URLSearchParams({
        since: insights.since,
        from_seconds,
        to_seconds: to_seconds ?? "",
        limit: 500,
      });
      expect((await t.admin.get(`/queue?${query}`)).items).toHaveLength(count);
    }
  }

  // Small slices end among reviews that were opened at the same instant, and inside a run's calls.
  const ctx = { ...runtime(), actor: { type: "person", role: "viewer", project: { pk: t.projectPk } } };
  expect(await getInsights(ctx, 7, 7)).toEqual(await getInsights(ctx, 7));
});
