import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { calls, events, grants, reviews } from "@/db/schema";
import { toolScope } from "@/lib/rules/calls/class-call";
import { setUp } from "../support/api-server";

const upTo = (value) => ({ when: [{ arg: "amount", op: "lte", value }] });

async function shop(policy = undefined) {
  const t = await setUp();
  if (policy) await t.admin.put(`/projects/${t.slug}/policy`, policy);
  const refund = (amount, { payee = "ann@example.com", ...more } = {}) =>
    t.propose("", { tool: "refund", args: { order: "A-3", amount, payee }, editable: true, ...more });
  const routes = async (...amounts) => {
    const all = [];
    for (const amount of amounts) all.push((await refund(amount)).route);
    return all;
  };
  const listed = async () => (await t.admin.get("/grants?status=all")).items;
  const first = await refund(120);
  return { ...t, refund, routes, listed, first, grant: (grant) => t.decide(first.review, "continue_task", { grant }) };
}

test("a decision without terms grants no larger amount and no other recipient, and the next card says why", async () => {
  const t = await shop();
  await t.grant(undefined);
  const [grant] = await t.listed();
  expect(grant.scope).toBe(t.first.review.request.task_grant_scope);
  expect(grant.scope).toContain("amount is at most 120 and payee is ann@example.com");
  expect(await t.routes(80, 120)).toEqual(["allow", "allow"]);
  expect((await t.refund(80, { payee: "eve@example.com" })).route).toBe("review");
  const { review } = await t.refund(90_000);
  expect(review.request.missed_grant).toEqual({
    grant_id: grant.id,
    used_up: false,
    findings: [{ arg: "amount", sentence: "amount 90,000 is over 120" }],
  });
  await t.decide(review, "continue_task");
  expect(await t.routes(5_000)).toEqual(["allow"]);
});

test("a grant that was stored without bounds keeps its meaning, and a card that was gets them", async () => {
  const t = await shop();
  await t.db
    .update(calls)
    .set({ card: { episodeStopped: false, offer: [toolScope("refund")] } })
    .where(eq(calls.reviewId, t.first.review.id));
  await t.grant(undefined);
  expect(await t.routes(121)).toEqual(["review"]);
  await t.db
    .update(grants)
    .set({ scope: toolScope("refund") })
    .where(eq(grants.projectPk, t.projectPk));
  expect(await t.routes(90_000)).toEqual(["allow"]);
});

test.each([50, 500])("a person can set the bound to %i, and sending that twice changes nothing", async (bound) => {
  const t = await shop();
  await t.grant(upTo(bound));
  await t.grant(upTo(bound));
  expect(await t.routes(bound, bound + 1)).toEqual(["allow", "review"]);
  expect(await t.listed()).toHaveLength(1);
});

test("after an edit the bounds are the edited call's", async () => {
  const t = await shop();
  await t.decide(t.first.review, "edit", { edits: { order: "A-3", amount: 60, payee: "ann@example.com" }, grant: {} });
  expect(await t.routes(60, 61)).toEqual(["allow", "review"]);
});

test("terms that cannot be applied are refused, and decide nothing", async () => {
  const t = await shop();
  const push = (await t.propose("git push origin fix", { editable: true })).review;
  for (const [review, decision] of [
    [t.first.review, { action: "continue_task", grant: upTo("4,800") }],
    [t.first.review, { action: "continue_task", grant: { max_uses: 0 } }],
    [t.first.review, { action: "continue", grant: upTo(50) }],
    [push, { action: "continue_task", grant: upTo(50) }],
    [push, { action: "edit", edits: { command: "ls" }, grant: {} }],
  ])
    expect((await t.admin.send("POST", `/reviews/${review.id}/decision`, decision)).status).toBe(422);
  expect((await t.admin.get("/reviews?status=pending")).items).toHaveLength(2);
});

test("uses are counted exactly under parallel calls, and a retry counts once", async () => {
  const t = await shop();
  await t.grant({ max_uses: 3 });
  expect(await t.routes(10)).toEqual(["allow"]);
  expect(await t.listed()).toMatchObject([{ status: "active", uses: 1, max_uses: 3 }]);
  const replies = await Promise.all(Array.from({ length: 8 }, () => t.refund(10)));
  const allowed = replies.filter(({ route }) => route === "allow");
  expect(allowed).toHaveLength(2);
  for (const { call_id } of allowed) expect((await t.refund(10, { call_id })).route).toBe("allow");
  expect(await t.listed()).toMatchObject([{ status: "used_up", uses: 3 }]);
  expect([(await t.admin.get("/grants")).items.length, (await t.events("grant.used")).length]).toEqual([0, 3]);

  const { review } = replies.find(({ route }) => route === "review");
  expect(review.request.missed_grant).toMatchObject({ used_up: true, findings: [] });
  await t.decide(review, "continue_task", { grant: { max_uses: 1 } });
  expect(await t.routes(10, 10)).toEqual(["allow", "review"]);
});

test("two approvals count together only on the same terms", async () => {
  const t = await shop({ two_person: "always" });
  const other = await t.person("supervisor");
  const vote = (grant) => other.post(`/reviews/${t.first.review.id}/decision`, { action: "continue_task", grant });
  await t.grant(upTo(50));
  expect(await vote(undefined)).toMatchObject({ status: "pending", votes: [{ action: "continue_task" }] });
  expect((await t.grant({ ...upTo(50), max_uses: 2 })).status).toBe("pending");
  expect((await vote({ max_uses: 2, ...upTo(50) })).status).toBe("decided");
  expect(await t.listed()).toMatchObject([{ max_uses: 2, scope: expect.stringContaining("at most 50") }]);
});

test.each(["grants", "reviews"])("a rule that is made through /%s keeps the bounds", async (source) => {
  const t = await shop();
  await t.grant(undefined);
  await t.admin.post(`/${source}/${source === "grants" ? (await t.listed())[0].id : t.first.review.id}/rule`);
  const elsewhere = async (args) => (await t.propose("", { run: "other", tool: "refund", args })).route;
  const args = { order: "B-9", amount: 100, payee: "ann@example.com" };
  expect(await elsewhere(args)).toBe("allow");
  expect(await elsewhere({ ...args, amount: 121 })).toBe("review");
  expect(await elsewhere({ ...args, bcc: "eve@example.com" })).toBe("review");
  expect(await t.listed()).toMatchObject([{ has_rule: true }]);
});

test("a grant with a number of uses cannot become a rule", async () => {
  const t = await shop();
  await t.grant({ max_uses: 2 });
  expect((await t.admin.send("POST", `/grants/${(await t.listed())[0].id}/rule`)).status).toBe(409);
});

test("a suggested rule has the bounds of a typical approved call", async () => {
  const t = await shop();
  for (const amount of [90_000, ...new Array(30).fill(0).map((_, index) => 10 + index)])
    await t.decide((await t.refund(amount)).review, "continue");
  const { suggestions } = await t.admin.get("/insights");
  expect(suggestions.map(({ scope }) => scope.words)).toEqual([
    expect.stringContaining("amount is at most 25 and payee"),
  ]);
});

test("erasing the approved call erases the terms wherever they were quoted", async () => {
  const t = await shop();
  await t.grant({ when: [{ arg: "payee", op: "in", value: ["ann@example.com", "bo@example.com"] }] });
  await t.admin.post(`/grants/${(await t.listed())[0].id}/rule`);
  const missed = await t.refund(10, { payee: "eve@example.com" });
  expect(JSON.stringify(missed.review)).toContain("ann@example.com");
  await t.admin.post("/runs/run/erasures", { call_id: t.first.call_id });
  const stored = [await t.admin.get(`/projects/${t.slug}/policy`)];
  for (const table of [events, grants, reviews])
    stored.push(await t.db.select().from(table).where(eq(table.projectPk, t.projectPk)));
  expect(JSON.stringify(stored)).not.toMatch(/(ann|bo)@example/);
});
