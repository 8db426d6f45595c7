import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { calls } from "@/db/schema";
import { getPilotReport } from "@/lib/server/insights/get-pilot-report";
import { runtime } from "@/lib/server/runtime";
import { Holdpoint } from "@/sdk";
import { setUp } from "../support/api-server";

const PUSH = "git push origin fix";
const said = ({ route, reason }) => `${route} ${reason}`;

async function inPilot(policy = {}) {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  const change = async (changes) => t.admin.put(path, { ...(await t.admin.get(path)), ...changes });
  await change({ ...policy, pilot: true });
  const wouldBe = async () =>
    (await t.admin.get("/runs/run/calls")).items.map((call) => call.would_be && said(call.would_be));
  return { ...t, path, change, wouldBe, report: () => t.admin.get("/pilot") };
}

test("only an admin switches it, with a warning and an audit event, and a PUT that leaves it out keeps it", async () => {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  expect(await t.admin.get(path)).not.toHaveProperty("pilot");
  expect(await t.admin.get("/pilot")).toMatchObject({ since: null, cards: 0 });
  expect((await t.agent.send("PUT", path, { pilot: true })).status).toBe(403);

  const started = await t.admin.put(path, { pilot: true });
  expect(started.warnings).toEqual([{ rule: null, field: "pilot", message: expect.stringContaining("--unattended") }]);
  await t.admin.put(path, started);
  expect(await t.admin.put(path, { rules: [] })).toMatchObject({ pilot: true });
  expect((await t.agent.get("/overview")).pilot).toBe(true);
  expect(await t.admin.put(path, { pilot: false })).not.toHaveProperty("pilot");
  expect([await t.events("pilot.started"), await t.events("pilot.ended")]).toMatchObject([[{}], [{}]]);
});

test("calls go through, and what rules, approvers and limits would have done is recorded", async () => {
  const t = await inPilot({
    rules: [
      { effect: "deny", command: "sudo" },
      { effect: "ask", tool: "pay", approvers: ["finance"] },
      { effect: "allow", tool: "refund", limit: { max: 1, window_seconds: 3_600 } },
    ],
  });
  const tool = (name) => t.propose("", { tool: name, args: { order: 7 } });
  const routed = [await t.propose("ls"), await t.propose(PUSH), await t.propose("sudo ls")];
  routed.push(await tool("pay"), await tool("refund"), await tool("refund"));
  expect(routed.map(({ route }) => route)).toEqual(Array(6).fill("allow"));
  expect(await t.wouldBe()).toEqual([null, "review high_risk", "deny rule", "review rule", null, "review over_limit"]);
  expect((await t.admin.get("/reviews")).items).toEqual([]);
  expect(await t.report()).toMatchObject({ calls: 6, cards: 3, denials: 1, until: null });
});

test("what touches Holdpoint, asks to be held or was refused is not passed, whatever rule it also meets", async () => {
  const t = await inPilot({ rules: [{ effect: "deny", command: "sudo" }] });
  expect(said(await t.propose("holdpoint login-link"))).toBe("review high_risk");
  expect(said(await t.propose("sudo ls; holdpoint login-link"))).toBe("deny rule");
  expect(said(await t.propose("sudo ls", { hold: true }))).toBe("deny rule");
  await t.decide((await t.propose(PUSH, { hold: true })).review, "revise", { note: "No" });
  expect(said(await t.propose(PUSH))).toBe("review refused_before");
  expect((await t.pre("plan", { hold: true })).review.status).toBe("pending");
  const question = await t.agent.post("/runs/run/questions", { request_id: "q", questions: [{ text: "Which?" }] });
  const gate = await t.agent.post("/runs/run/gates", { request_id: "g", stage: "plan", stage_output: "Done" });
  expect([question, gate]).toMatchObject([{ status: "pending" }, { status: "pending" }]);
});

test("the brake, a pause and a stop still work", async () => {
  const t = await inPilot({ rules: [{ effect: "deny", command: "sudo" }] });
  await t.admin.post(`/projects/${t.slug}/pause`);
  expect([await t.propose(PUSH), await t.propose("sudo ls")].map(said)).toEqual(["review run_paused", "deny rule"]);
  expect((await t.drift("one")).reasons).toContain("run_paused");
  await t.admin.post(`/projects/${t.slug}/resume`);
  expect(said(await t.propose(PUSH))).toBe("allow pilot");
  await t.admin.post("/runs/run/pause");
  expect(said(await t.propose(PUSH))).toBe("review run_paused");
  await t.admin.post("/runs/run/stop");
  expect(said(await t.propose(PUSH))).toBe("stop run_ended");
});

test("a card from before the pilot keeps waiting, and a call retried after it is held", async () => {
  const t = await setUp();
  const setPilot = (pilot) =>
    t.admin.put(`/projects/${t.slug}/policy`, { pilot, rules: [{ effect: "deny", command: "sudo" }] });
  const retry = (command, { call_id }) => t.propose(command, { call_id });
  const before = await t.propose(PUSH);
  await setPilot(true);
  expect((await retry(PUSH, before)).review).toMatchObject({ id: before.review.id, status: "pending" });

  const [pushed, denied] = [await t.propose(PUSH), await t.propose("sudo ls")];
  expect(said(await retry(PUSH, pushed))).toBe("allow pilot");
  expect((await t.admin.get("/pilot")).cards).toBe(1);
  await setPilot(false);
  expect([await retry(PUSH, pushed), await retry("sudo ls", denied)].map(said)).toEqual([
    "review high_risk",
    "deny rule",
  ]);
  expect(await t.admin.get("/pilot")).toMatchObject({ cards: 0, denials: 0, until: expect.any(String) });
});

test("a step that a trigger would hold goes on, and is counted and labelled", async () => {
  const t = await inPilot();
  expect(await t.drift("one")).toBeNull();
  expect((await t.admin.get("/runs/run/attempts?at=1")).items).toMatchObject([{ handling: "pilot" }]);
  await t.change({ pilot: false });
  expect((await t.drift("two")).status).toBe("pending");
  expect(await t.report()).toMatchObject({
    cards: 1,
    step_reasons: [{ reason: "commitment_not_met", count: 1, run: "run", position: 1 }],
  });
});

test("a stopped episode counts as one card, and as nobody's decision", async () => {
  const t = await inPilot();
  for (let number = 0; number < 6; number++) await t.ran(`mkdir a${number}`, false);
  expect([await t.propose("mkdir b"), await t.propose("mkdir c")].map(said)).toEqual(["allow pilot", "allow routine"]);
  expect((await t.report()).call_reasons).toMatchObject([{ reason: "episode_failures", count: 1 }]);
  const { counters, calls, reviews } = await t.admin.get("/insights");
  expect([counters.human_continues, calls.unsupervised, reviews.total]).toEqual([0, 1, 0]);
});

test("a run that is past its budget goes on, and counts as one card", async () => {
  const t = await inPilot({ budgets: { run_tokens: 100 } });
  await t.pre("one");
  await (await new Holdpoint({ url: t.url, key: t.key }).run("run")).addUsage([{ model: "m", input_tokens: 500 }]);
  expect([await t.propose("ls"), await t.propose("pwd")].map(said)).toEqual(["allow pilot", "allow pilot"]);
  expect(await t.report()).toMatchObject({ cards: 1, call_reasons: [{ reason: "over_budget", count: 1 }] });
});

test("the SDK and the evidence say that only the pilot passed a call", async () => {
  const t = await inPilot();
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  await t.pre("one");
  expect(await run.guard("refund_order", { order: 7 }, (_args, { by }) => by)).toBe("pilot");
  expect((await t.admin.get("/runs/run/evidence")).effects).toMatchObject([
    { allowed_by: "The pilot, with no review" },
  ]);
});

test("agent-hours leave out long silences, and add up over runs", async () => {
  const t = await inPilot();
  const minutes = { run: [0, 3, 6, 60, 63], other: [1, 4] };
  for (const [run, times] of Object.entries(minutes)) {
    for (const minute of times) {
      const { call_id } = await t.propose(PUSH, { run });
      await t.db
        .update(calls)
        .set({ createdAt: new Date(Math.ceil(Date.now() / 86_400_000 + 1) * 86_400_000 + minute * 60_000) })
        .where(sql`${calls.id} = ${call_id}`);
    }
  }
  expect(await t.report()).toMatchObject({ agent_hours: 0.2, cards: 7, cards_per_agent_hour: 35 });
});

test("a report of more calls than it can hold covers a shorter time", async () => {
  const t = await inPilot();
  for (const run of ["a", "b", "a"]) await t.propose(PUSH, { run });
  const actor = { type: "person", role: "admin", project: { pk: t.projectPk, policy: { rules: [] } } };
  const report = (most) => getPilotReport({ ...runtime(), actor }, most);
  const [whole, latest] = [await report(3), await report(2)];
  expect([whole, latest]).toMatchObject([
    { calls: 3, cards: 3 },
    { calls: 2, cards: 2 },
  ]);
  expect(latest.since > whole.since).toBe(true);
});

test("no rule is suggested for what destroys, pays or ships", async () => {
  const t = await inPilot();
  const commands = [
    "git push origin main",
    "git push -f origin fix",
    "rm -rf ~/notes",
    "acme destroy",
    "./deploy.sh",
    "acme outline",
    PUSH,
  ];
  const tools = ["delete_customer", "issue_refund", "return_delivered_order_items", "get_and_cancel_order"];
  for (const _twice of [1, 2]) {
    for (const command of commands) await t.propose(command);
    for (const tool of tools) await t.propose("", { tool, args: { id: 1 } });
  }
  const { cards, suggestions } = await t.report();
  expect(cards).toBe(22);
  expect(suggestions.map(({ scope }) => scope.words)).toEqual([
    expect.stringMatching(/^Run acme outline/),
    expect.stringMatching(/^Push to fix/),
  ]);
});

test("a suggested rule removes its cards, is not offered against an ask rule, and is erased with its call", async () => {
  const t = await inPilot();
  const [, latest] = [await t.propose(PUSH), await t.propose(PUSH)];
  const [{ scope, cards }] = (await t.report()).suggestions;
  expect(cards).toBe(2);
  await t.change({ rules: [{ effect: "ask", command: "git push *" }] });
  expect((await t.report()).suggestions).toEqual([]);

  await t.change({ rules: [{ effect: "allow", scope }] });
  expect(said(await t.propose(PUSH))).toBe("allow routine");
  expect(await t.report()).toMatchObject({ cards: 2, cards_spared: 2, suggestions: [] });
  await t.admin.post("/runs/run/erasures", { call_id: latest.call_id });
  expect(await t.admin.get(t.path)).toMatchObject({ rules: [], pilot: true });
});
