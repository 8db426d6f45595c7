import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { calls, limitUses, runs } from "@/db/schema";
import { sweepLimitUses } from "@/lib/server/limits/sweep";
import { removeOldRuns } from "@/lib/server/runs/retention";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { blocksOf } from "../support/manual";

const limited = (limit, more = {}) => ({
  effect: "allow",
  tool: "refund",
  limit: { window_seconds: 3_600, ...limit },
  ...more,
});

async function shop(...rules) {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  const setRules = async (...rules) => t.admin.put(path, { rules, version: (await t.admin.get(path)).version });
  await setRules(...rules);
  const refund = (args = {}, more = {}) => t.propose("", { tool: "refund", args, ...more });
  const ofProject = eq(limitUses.projectPk, t.projectPk);
  const earlier = (column, minutes) => sql`${column} - make_interval(mins => ${minutes})`;
  return {
    ...t,
    setRules,
    refund,
    route: async (...given) => (await refund(...given)).route,
    uses: () => t.db.select().from(limitUses).where(ofProject),
    letPass: (minutes) =>
      t.db
        .update(limitUses)
        .set({ createdAt: earlier(limitUses.createdAt, minutes), sweepAt: earlier(limitUses.sweepAt, minutes) })
        .where(ofProject),
  };
}

test("the manual's example holds each customer to a sum, and the card gives the total so far", async () => {
  const t = await shop(...JSON.parse(blocksOf("docs/limits.md")[0].text).rules);
  const credit = (amount, id = "C-1") => t.refund({ amount, customer: { id } }, { tool: "credit" });
  for (const amount of [120, "60.00"]) expect((await credit(amount)).route).toBe("allow");
  const { review } = await credit(40, " c-1");
  expect(review).toMatchObject({
    reasons: ["over_limit"],
    why: expect.stringContaining("amount 40 would make 220 for this customer.id in 1 day, over the limit of 200"),
    request: { can_grant_task: false, risks: [], limits: [{ used: "180", adds: "40", max: "200", over: true }] },
  });
  await t.decide(review, "continue");
  expect([(await credit(20)).route, (await credit(200, "C-2")).route]).toEqual(["allow", "allow"]);
});

test("a sum is exact", async () => {
  const t = await shop(limited({ max: 0.3, sum: "amount" }));
  for (const amount of [0.1, 0.2]) expect(await t.route({ amount })).toBe("allow");
  expect(await t.route({ amount: "0.000000000000000000000001" })).toBe("review");
});

test("a call that another rule asks about shows the total, and adds nothing to it", async () => {
  const when = (op, value) => [{ arg: "amount", op, value }];
  const t = await shop(limited({ max: 30 }, { when: when("lte", 50) }), { effect: "ask", when: when("gt", 1000) });
  await t.refund({ amount: 20 });
  expect((await t.refund({ amount: 4800 })).review.request.limits).toMatchObject([
    { used: "1", max: "30", adds: null, over: false, where: "amount is at most 50" },
  ]);
  expect(await t.uses()).toHaveLength(1);
});

test("calls that arrive together, from runs that exist and so share a batch, fill a limit exactly", async () => {
  const t = await shop(limited({ max: 7 }), limited({ max: 100, sum: "amount" }));
  const names = Array.from({ length: 10 }, (_, index) => `run-${index}`);
  for (const run of names) await t.agent.put(`/runs/${run}`, {});
  const routes = await Promise.all([...names, ...names].map((run) => t.route({ amount: 1 }, { run })));
  expect(routes.filter((route) => route === "allow")).toHaveLength(7);
  expect(await t.uses()).toHaveLength(14);
});

test("a retried proposal counts once, and still passes when the limit is full", async () => {
  const t = await shop(limited({ max: 2 }));
  const retry = () => t.route({}, { call_id: "first" });
  expect(await Promise.all([retry(), retry(), retry()])).toEqual(["allow", "allow", "allow"]);
  expect([await t.route(), await t.route(), await retry()]).toEqual(["allow", "review", "allow"]);
});

test("neither a grant nor another rule gets round a limit", async () => {
  const t = await shop();
  await t.decide((await t.refund()).review, "continue_task");
  expect((await t.refund()).reason).toBe("grant");
  await t.setRules(limited({ max: 0 }));
  expect((await t.refund()).reason).toBe("over_limit");
  await t.setRules({ effect: "allow", tool: "refund" }, limited({ max: 0 }));
  expect((await t.refund()).reason).toBe("over_limit");
});

test("a count is a project's own, and survives other rules, reordering and a new max", async () => {
  const [t, other] = [await shop(limited({ max: 1 })), await shop(limited({ max: 1 }))];
  expect([await t.route(), await other.route()]).toEqual(["allow", "allow"]);
  await t.setRules({ effect: "deny", tool: "wire" }, limited({ max: 2 }, { note: "Raised for the sale" }));
  expect([await t.route(), await t.route()]).toEqual(["allow", "review"]);
});

test("lifting a pause releases only as many calls as the limit has room for", async () => {
  const t = await shop(limited({ max: 2 }));
  await t.admin.post(`/projects/${t.slug}/pause`);
  for (const order of [1, 2, 3]) await t.refund({ order });
  await t.admin.post(`/projects/${t.slug}/resume`, { release: true });
  expect((await t.admin.get("/reviews?status=pending")).items).toHaveLength(1);
  expect(await t.route()).toBe("review");
});

test("a pilot lets a call past a limit go, and counts only those that the rule allowed", async () => {
  const t = await shop(limited({ max: 1 }));
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [limited({ max: 1 })], pilot: true });
  expect([(await t.refund()).reason, (await t.refund()).reason]).toEqual(["routine", "pilot"]);
  expect(await t.uses()).toHaveLength(1);
});

test("erasing and removing a run keep its calls counted, and leave no value of `per`", async () => {
  const t = await shop(limited({ max: 1, per: "order" }));
  await t.refund({ order: "marker-17" });
  await t.admin.post("/runs/run/erasures", { everything: true });
  await t.agent.post("/runs/run/end", { status: "completed" });
  const longAgo = sql`now() - interval '20001 days'`;
  await t.db.update(runs).set({ endedAt: longAgo, updatedAt: longAgo }).where(eq(runs.projectPk, t.projectPk));
  await removeOldRuns(runtime(), 20_000);
  expect((await t.admin.get("/runs")).items).toEqual([]);
  expect(JSON.stringify(await t.uses())).not.toContain("marker");
  expect(await t.route({ order: "marker-17" })).toBe("review");
});

test("a use stops counting when it leaves its window, and is swept unless the window has grown", async () => {
  const t = await shop(limited({ max: 1 }));
  await t.refund();
  await t.letPass(59);
  await sweepLimitUses(runtime());
  expect(await t.route()).toBe("review");
  await t.letPass(2);
  expect(await t.route()).toBe("allow");
  await sweepLimitUses(runtime());
  expect(await t.uses()).toHaveLength(1);

  await t.setRules(limited({ max: 1, window_seconds: 7_200 }));
  await t.letPass(61);
  await sweepLimitUses(runtime());
  expect(await t.route()).toBe("review");
  await t.setRules();
  await t.letPass(60);
  await sweepLimitUses(runtime());
  expect(await t.uses()).toEqual([]);
});

test("an import counts across its batches, and takes nothing from live runs", async () => {
  const t = await shop(limited({ max: 2 }));
  const call = (time) => ({ call_id: time, tool: "refund", args: {}, timestamp: `2026-01-01T${time}:00Z` });
  for (const batch of [["10:00"], ["10:10", "10:20"], ["11:05"]])
    await t.agent.post("/imports", { source: "transcript", run: { id: "old" }, calls: batch.map(call) });
  const stored = await t.db
    .select({ wouldBe: calls.wouldBe })
    .from(calls)
    .innerJoin(runs, eq(runs.pk, calls.runPk))
    .where(eq(runs.projectPk, t.projectPk))
    .orderBy(calls.pk);
  expect(stored.map(({ wouldBe }) => wouldBe?.reason)).toEqual([undefined, undefined, "over_limit", undefined]);
  expect(await t.uses()).toEqual([]);
});

test("a card that a full limit keeps after its pause says so", async () => {
  const t = await shop(limited({ max: 1 }));
  await t.admin.post(`/projects/${t.slug}/pause`);
  for (const order of [1, 2]) await t.refund({ order });
  await t.admin.post(`/projects/${t.slug}/resume`, { release: true });
  const [{ id }] = (await t.admin.get("/reviews?status=pending")).items;
  expect(await t.admin.get(`/reviews/${id}`)).toMatchObject({
    reasons: ["over_limit", "run_paused"],
    why: expect.stringContaining("over the limit of 1"),
    request: { limits: [{ used: "1", over: true }] },
  });
});

test("a call that adds nothing to a sum stores nothing, since no limit bounds their number", async () => {
  const t = await shop(limited({ max: 10, sum: "amount" }));
  expect(await t.route({ amount: 0 })).toBe("allow");
  expect(await t.uses()).toEqual([]);
});

test("a key cannot choose a mode that passes a limit, unless an admin allows that mode", async () => {
  const t = await shop(limited({ max: 0 }));
  await t.agent.put("/runs/run", { mode: "unsupervised" });
  expect((await t.refund()).reason).toBe("over_limit");
});

test("lifting a pause keeps to a minimum supervision that was raised meanwhile", async () => {
  const t = await shop();
  const path = `/projects/${t.slug}/policy`;
  await t.admin.put(path, { least_mode: "unsupervised", rules: [limited({ max: 1 })] });
  await t.agent.put("/runs/run", { mode: "unsupervised" });
  await t.admin.post(`/projects/${t.slug}/pause`);
  for (const order of [1, 2]) await t.refund({ order });
  await t.admin.put(path, { least_mode: "supervised", rules: [limited({ max: 1 })] });
  await t.admin.post(`/projects/${t.slug}/resume`, { release: true });
  expect((await t.admin.get("/reviews?status=pending")).items).toHaveLength(1);
});
