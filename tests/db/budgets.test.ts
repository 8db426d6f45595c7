import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { runs } from "@/db/schema";
import { assess, ORDINARY_RUN } from "@/lib/rules/recovery/assess";
import { routeProposal } from "@/lib/rules/recovery/route";
import { Recovery } from "@/lib/rules/recovery/state";
import { Holdpoint } from "@/sdk";
import { setUp as setUpProject } from "../support/api-server";

const PRICED = "claude-sonnet-4-5";
const said = ({ route, reason }) => `${route} ${reason}`;

async function setUp(budgets, more = {}) {
  const t = await setUpProject();
  const policy = `/projects/${t.slug}/policy`;
  await t.admin.put(policy, { budgets, ...more });
  await t.pre("a");
  const [{ pk }] = await t.db.select().from(runs).where(eq(runs.projectPk, t.projectPk));
  const TIMES = {
    runs: ["created_at", "seen_at", "worked_until", "usage_asked_at"],
    attempts: ["started_at", "reported_at"],
    calls: ["created_at", "observed_at"],
    reviews: ["created_at", "closed_at", "collected_at"],
    events: ["created_at"],
  };
  return {
    ...t,
    policy,
    spend: (input_tokens, model = PRICED, others = []) =>
      t.agent.put("/runs/run/steps/a/sightings", { usage: [{ model, input_tokens }, ...others] }),
    budgets: async () => (await t.agent.get("/runs/run")).budgets,
    minutes: async () => Math.floor((await t.agent.get("/runs/run")).budgets[0].spent),
    read: ({ review }) => t.admin.get(`/reviews/${review.id}`),
    answer: ({ review }, body) => t.admin.send("POST", `/reviews/${review.id}/decision`, body),
    /** Moves all that has happened into the past. */
    async pass(minutes) {
      for (const [table, columns] of Object.entries(TIMES)) {
        const moved = columns.map((column) => `${column} = ${column} - interval '${minutes} minutes'`);
        const own = { runs: `pk = ${pk}`, events: `project_pk = ${t.projectPk}` }[table] ?? `run_pk = ${pk}`;
        await t.db.execute(sql.raw(`update ${table} set ${moved} where ${own}`));
      }
    },
  };
}

test("a PUT that leaves budgets out keeps them, an empty object removes them, and a bad amount is refused", async () => {
  const t = await setUp({ run_usd: 2.5 });
  expect((await t.admin.put(t.policy, { rules: [] })).budgets).toEqual({ run_usd: 2.5 });
  for (const budgets of [{ run_usd: 0 }, { run_tokens: 1.5 }, { run_minutes: "5" }, { run_days: 1 }])
    expect((await t.admin.send("PUT", t.policy, { budgets })).body.code).toBe("invalid");
  expect(await t.admin.put(t.policy, { budgets: {} })).not.toHaveProperty("budgets");
  expect(await t.budgets()).toBeUndefined();
});

test("past a budget even a read, a rule's call and a granted one ask, and one extension frees them all", async () => {
  const t = await setUp({ run_tokens: 100 }, { rules: [{ effect: "allow", command: "deploy" }] });
  await t.decide((await t.propose("frobnicate")).review, "continue_task");
  await t.spend(100);
  expect(said(await t.propose("ls"))).toBe("allow routine");
  await t.spend(130);
  const held = await Promise.all(["ls", "deploy", "frobnicate"].map((command) => t.propose(command)));
  expect(held.map(said)).toEqual(Array(3).fill("review over_budget"));
  expect(held[0].review.why).toBe("The run is past its budget: 130 of 100 tokens");

  await Promise.all([t.decide(held[0].review, "continue"), t.decide(held[0].review, "continue")]);
  const answered = await Promise.all(held.map(t.read));
  expect(answered.map(({ outcome, decision }) => `${outcome} ${decision.decided_by.type}`)).toEqual([
    "proceed person",
    "proceed system",
    "proceed system",
  ]);
  expect((await t.events("run.budget_extended")).map(({ data }) => data)).toEqual([
    { measure: "run_tokens", spent: 130, previous_limit: 100, limit: 230 },
  ]);
  expect(await t.events("grant.used")).toHaveLength(1);
  expect(said(await t.propose("ls"))).toBe("allow routine");
  await t.spend(231);
  expect(said(await t.propose("ls"))).toBe("review over_budget");
});

test("an extension lets no call go that asks or is denied for another reason, now or when it was proposed", async () => {
  const deny = { effect: "deny", command: "rm *" };
  const t = await setUp({ run_tokens: 100 }, { rules: [deny] });
  await t.spend(101);
  expect(said(await t.propose("rm a"))).toBe("deny rule");
  const [risky, wished, nowAsked, first] = [
    await t.propose("git push"),
    await t.propose("ls", { hold: true }),
    await t.propose("cat a"),
    await t.propose("ls"),
  ];
  expect(risky.review.reasons).toEqual(["high_risk", "over_budget"]);
  await t.admin.put(t.policy, { rules: [deny, { effect: "ask", command: "cat *" }] });
  await t.decide(first.review, "continue", { extend: { run_tokens: 9 } });
  for (const call of [risky, wished, nowAsked]) expect((await t.read(call)).status).toBe("pending");

  await t.spend(500);
  expect((await t.answer(risky, { action: "continue", extend: { run_tokens: 5 } })).body.code).toBe("conflict");
  await t.decide(risky.review, "continue");
  expect(await t.budgets()).toMatchObject([{ limit: 110, base: 100 }]);
});

test("the call that a person extends on counts towards its rule's limit", async () => {
  const rule = { effect: "allow", tool: "refund", limit: { max: 1, window_seconds: 3_600 } };
  const t = await setUp({ run_tokens: 100 }, { rules: [rule] });
  await t.spend(101);
  const refund = (order) => t.propose("", { tool: "refund", args: { order } });
  const [first, second] = [await refund(1), await refund(2)];
  await t.decide(first.review, "continue");
  expect((await t.read(second)).status).toBe("pending");
});

test("past a budget, a card that the model would have answered goes to a person", () => {
  const { classing, fingerprint, weigh } = assess({ tool: "Bash", args: { command: "npm test" } }, { rules: [] });
  const call = { taskId: "root", fingerprint, classing, consent: weigh(), strategy_changed: true };
  const recovery = new Recovery();
  Object.assign(recovery.task("root"), { active: true, failure: { fingerprint: "another" } });
  const route = (overBudget) => routeProposal(recovery, call, { ...ORDINARY_RUN, hasModel: true, overBudget });
  expect([route(false), route(true)]).toMatchObject([{ toModel: true }, { route: "review", toModel: false }]);
});

test("only a yes extends, and only what its card was about", async () => {
  const t = await setUp({ run_tokens: 100, run_usd: 50 });
  const within = await t.propose("git push");
  await t.spend(101);
  const held = await t.propose("ls");
  for (const [call, action, extend] of [
    [within, "continue", { run_tokens: 5 }],
    [held, "revise", { run_tokens: 5 }],
    [held, "continue", { run_usd: 5 }],
    [held, "continue", { run_tokens: -5 }],
  ])
    expect((await t.answer(call, { action, extend })).body.code).toBe("invalid");
  await t.decide(held.review, "revise");
  await t.decide((await t.propose("pwd")).review, "stop");
  expect(said(await t.propose("ls"))).toBe("stop run_ended");
  expect(await t.events("run.budget_extended")).toEqual([]);
});

test("where two must agree, they must agree on the amount", async () => {
  const t = await setUp({ run_tokens: 100 }, { two_person: "always" });
  await t.spend(101);
  const [{ review }, sibling] = [await t.propose("ls"), await t.propose("pwd")];
  const other = await t.person("supervisor");
  await t.decide(review, "continue");
  const more = { action: "continue", extend: { run_tokens: 900 } };
  expect(await other.post(`/reviews/${review.id}/decision`, more)).toMatchObject({ status: "pending", votes: [more] });
  await t.decide(review, "continue", more);
  expect(await t.budgets()).toMatchObject([{ limit: 1_001 }]);
  expect((await t.read(sibling)).outcome).toBe("proceed");
});

test("a money budget says when it is not enforced, and holds once the known cost alone is past it", async () => {
  const t = await setUp({ run_usd: 1 });
  expect(await t.budgets()).toMatchObject([{ not_enforced: "no_usage" }]);
  await t.spend(1e9, "unheard-of");
  expect(await t.budgets()).toMatchObject([{ spent: 0, not_enforced: "unknown_price" }]);
  expect(said(await t.propose("ls"))).toBe("allow routine");
  await t.spend(1e9, "unheard-of", [{ model: PRICED, input_tokens: 1e6 }]);
  expect((await t.propose("ls")).review.why).toBe("The run is past its budget: $3.00 of $1.00");
});

test("minutes leave out overlapping waits, pauses, the time between steps, and a long silence", async () => {
  const t = await setUp({ run_minutes: 20 });
  await t.pass(3);
  const first = await t.propose("git push");
  await t.pass(30);
  const second = await t.propose("git push origin b");
  await t.decide(first.review, "revise");
  await t.pass(30);
  await t.decide(second.review, "revise");
  await t.agent.get(`/reviews/${second.review.id}`);
  await t.pass(2);
  expect(await t.minutes()).toBe(5);

  await t.admin.post("/runs/run/pause");
  await t.pass(7);
  await t.propose("ls");
  await t.pass(1);
  await t.admin.post("/runs/run/resume");
  await t.post("a");
  await t.pass(8);
  await t.pre("b");
  expect(await t.minutes()).toBe(5);

  await t.pass(600);
  expect([said(await t.propose("ls")), await t.minutes()]).toEqual(["allow routine", 15]);
  await t.pass(6);
  expect(said(await t.propose("ls"))).toBe("review over_budget");
});

test("a result asks for usage once a minute, and only under a budget that needs it", async () => {
  const t = await setUp({ run_tokens: 100 });
  const due = async () => (await t.ran("ls", true)).usage_due;
  expect([await due(), await due()]).toEqual([true, undefined]);
  await t.pass(1);
  expect(await due()).toBe(true);
  await t.admin.put(t.policy, { budgets: { run_minutes: 60 } });
  await t.pass(1);
  expect(await due()).toBeUndefined();
});

test("the SDK proposes only after the usage that was added has arrived", async () => {
  const t = await setUp({ run_tokens: 100 });
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  void run.addUsage({ model: "m", input_tokens: 101 });
  const ran = run.guard("Bash", { command: "ls" }, () => "listed");
  const review = await t.nextReview();
  expect(review.reasons).toEqual(["over_budget"]);
  await t.decide(review, "continue");
  expect(await ran).toBe("listed");
});
