import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { reviews } from "@/db/schema";
import { setUp } from "../support/api-server";

/** As if it had opened so much earlier. */
const openedEarlier = (t, { id }, interval) =>
  t.db
    .update(reviews)
    .set({ createdAt: sql`created_at - ${interval}::interval` })
    .where(eq(reviews.id, id));

async function approveOften(t, command, times = 10) {
  for (let count = 0; count < times; count++) await t.decide((await t.propose(command)).review, "continue");
}

test("each figure is the length of the list behind it", async () => {
  const t = await setUp();
  await t.agent.put("/runs/other", { agent: "other-agent" });
  const slow = await t.drift("slow", { run: "other", post: { concerns: ["Unsure"] } });
  await openedEarlier(t, slow, "2 days");
  await t.decide(slow, "reorient", { note: "nul \0 and half \ud83d" });
  await openedEarlier(t, await t.drift("old"), "40 days");
  await t.lapse(await t.drift("ignored"));
  await t.decide((await t.propose("git push origin a")).review, "continue_task");
  await t.decide((await t.propose("git push origin b", { editable: true })).review, "edit", {
    edits: { command: "git push origin c" },
  });
  await t.agent.post(`/reviews/${(await t.propose("git push origin d")).review.id}/withdraw`);
  await t.drift("waits");
  for (const command of ["git push origin a", "git push origin a", "ls"]) await t.propose(command);
  await t.ran("npm test", false);
  await (await setUp()).drift("elsewhere");

  const insights = await t.admin.get("/insights?days=7");
  expect(insights).toMatchObject({
    reviews: {
      total: 6,
      edited: 1,
      results: { approved: 2, refused: 1, asked: 0, by_model: 0, sent_back: 0, expired: 1, withdrawn: 1, waiting: 1 },
    },
    calls: { total: 7, routine: 2, granted: 2, held: 3, denied: 0 },
    grants: { made: 1, reviews: 1, uses: 2, most_used: [{ uses: 2, scope: expect.stringContaining("origin") }] },
    counters: { failure_events: 1, grant_uses: 2 },
    suggestions: [],
  });
  expect(insights.by_reason.map(({ reason, tally }) => [reason, tally.total])).toEqual([
    ["commitment_not_met", 3],
    ["high_risk", 3],
    ["concerns_raised", 1],
  ]);
  expect(insights.by_agent[1].tally.median_seconds).toBeGreaterThan(2 * 86_400);
  expect([insights.over_time.length, insights.time_to_decide.at(-1).count]).toEqual([7, 1]);

  const figures = [
    [{ about: "calls" }, insights.call_reviews.total],
    [{ about: "grants" }, insights.grants.reviews],
    ...Object.entries(insights.reviews.results).map(([result, count]) => [{ result }, count]),
    ...insights.over_time.map(({ tally, ...stretch }) => [stretch, tally.total]),
    ...insights.by_reason.map(({ reason, tally }) => [{ reason }, tally.total]),
    ...insights.by_agent.map(({ agent, tally }) => [{ agent, result: "approved" }, tally.results.approved]),
    ...insights.time_to_decide.map(({ from_seconds, to_seconds, count }) => [
      { from_seconds, to_seconds: to_seconds ?? "" },
      count,
    ]),
  ];
  for (const [filter, count] of figures) {
    const query = new URLSearchParams({ since: insights.since, ...filter });
    expect((await t.admin.get(`/queue?${query}`)).items, String(query)).toHaveLength(count);
  }
  expect((await t.admin.get("/insights?days=90")).reviews.total).toBe(7);
  expect((await t.admin.get("/insights?days=1")).over_time).toHaveLength(24);
});

test("a suggested rule stops the asking and nothing more, and goes when the call is erased", async () => {
  const t = await setUp();
  await approveOften(t, "git push origin docs");
  await approveOften(t, "git push origin rare", 9);
  const { suggestions, by_reason } = await t.admin.get("/insights");
  expect(by_reason).toMatchObject([{ reason: "high_risk", rubber_stamped: true }]);
  expect(suggestions).toMatchObject([{ scope: { words: expect.stringContaining("docs") }, tally: { total: 10 } }]);

  const policy = `/projects/${t.slug}/policy`;
  const rules = [{ effect: "allow", scope: suggestions[0].scope }];
  expect((await t.admin.post(`${policy}/preview`, { rules })).changed).toBe(10);
  await t.admin.put(policy, { rules });
  const routes = [];
  for (const command of ["git push origin docs", "git push -f origin docs", "git push origin main"])
    routes.push((await t.propose(command)).route);
  expect(routes).toEqual(["allow", "review", "review"]);
  expect((await t.admin.get("/insights")).suggestions).toEqual([]);

  await t.admin.post("/runs/run/erasures", { review_id: suggestions[0].review_ids[0] });
  expect((await t.admin.get(policy)).rules).toEqual([]);
});

test.each(["rm -rf $TARGET", "echo 'unclosed", "holdpoint reviews decide rev_1 continue"])(
  "no rule is suggested for what cannot be granted: %s",
  async (command) => {
    const t = await setUp();
    await approveOften(t, command);
    expect(await t.admin.get("/insights")).toMatchObject({ reviews: { results: { approved: 10 } }, suggestions: [] });
  },
);

test("no rule is suggested that a later one would overrule", async () => {
  const t = await setUp();
  await approveOften(t, "git push origin docs");
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "ask", command: "git push *" }] });
  expect((await t.admin.get("/insights")).suggestions).toEqual([]);
});

test("a yes that was never collected is still an approval, and a risky call is never routine", async () => {
  const t = await setUp();
  await approveOften(t, "git push origin docs", 1);
  await t.agent.post("/runs/run/end", { status: "completed" });
  await t.admin.put(`/projects/${t.slug}/policy`, { least_mode: "unsupervised" });
  await t.agent.put("/runs/free", { mode: "unsupervised" });
  await t.propose("git push --force origin main", { run: "free" });
  expect(await t.admin.get("/insights")).toMatchObject({
    reviews: { results: { approved: 1, refused: 0 } },
    calls: { total: 2, routine: 0, unsupervised: 1 },
  });
});

test("the median of an even number of decisions lies between the middle two", async () => {
  const t = await setUp();
  for (const seconds of Array(5).fill([1, 55]).flat()) {
    const { review } = await t.propose("git push origin docs");
    await t.decide(review, "continue");
    await t.db
      .update(reviews)
      .set({ closedAt: sql`created_at + ${`${seconds} seconds`}::interval` })
      .where(eq(reviews.id, review.id));
  }
  expect(await t.admin.get("/insights")).toMatchObject({
    reviews: { median_seconds: 28 },
    by_agent: [{ tally: { median_seconds: 28 } }],
    suggestions: [{ tally: { median_seconds: 28 } }],
  });
});
