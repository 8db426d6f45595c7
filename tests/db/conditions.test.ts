import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { calls } from "@/db/schema";
import { setUp } from "../support/api-server";

const amount = (op, value) => [{ arg: "amount", op, value }];
const RULES = [
  { effect: "allow", tool: "refund", when: amount("lte", 50) },
  { effect: "ask", tool: "refund", when: amount("gt", 1000), risk: "high" },
  { effect: "deny", tool: "refund", when: amount("gt", 50_000) },
];

async function shop(rules = RULES) {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  const saved = await t.admin.put(path, { rules });
  return { ...t, path, saved, refund: (amount) => t.propose("", { tool: "refund", args: { order: "A-3", amount } }) };
}

test("a card and a denial name the argument that met the rule", async () => {
  const t = await shop();
  expect((await t.refund(50)).route).toBe("allow");
  expect((await t.refund(120)).review).toMatchObject({
    risk: "medium",
    why: "No rule allows this call: amount 120 is over 50",
  });
  expect((await t.refund(4800)).review).toMatchObject({
    risk: "high",
    request: { findings: [{ arg: "amount", sentence: "amount 4,800 is over 1,000" }] },
  });
  expect(await t.refund("4,800")).toMatchObject({
    route: "deny",
    message: expect.stringContaining("Write it as a plain number"),
  });
});

test("an edit is set against the conditions of deny rules", async () => {
  const t = await shop();
  const { review } = await t.propose("", { tool: "refund", args: { amount: 120 }, editable: true });
  const decision = { action: "edit", edits: { amount: 120_000 } };
  expect((await t.admin.send("POST", `/reviews/${review.id}/decision`, decision)).status).toBe(422);
});

test("a bound that a double would round is kept exactly", async () => {
  const t = await setUp();
  const rule = '{"effect":"allow","tool":"pay","when":[{"arg":"cents","op":"lte","value":9007199254740993}]}';
  await t.admin.put(`/projects/${t.slug}/policy`, `{"rules":[${rule}]}`);
  const pay = (cents) =>
    t.agent.post("/runs/run/proposals", `{"call_id":"${cents}","tool":"pay","args":{"cents":${cents}}}`);
  expect([(await pay("9007199254740993")).route, (await pay("9007199254740994")).route]).toEqual(["allow", "review"]);
});

test("a PUT without a version cannot drop a condition", async () => {
  const t = await shop();
  const stripped = RULES.map(({ effect, tool }) => ({ effect, tool }));
  expect((await t.admin.send("PUT", t.path, { rules: stripped })).status).toBe(409);
  const { version } = await t.admin.put(t.path, { rules: [{ effect: "ask", tool: "mail" }, ...RULES] });
  expect((await t.admin.put(t.path, { rules: stripped, version })).rules).toEqual(stripped);
});

test("a PUT without a version cannot drop a rule's risk, on which a second approval may depend", async () => {
  const t = await shop([{ effect: "ask", tool: "refund", risk: "high" }]);
  expect((await t.admin.send("PUT", t.path, { rules: [{ effect: "ask", tool: "refund" }] })).status).toBe(409);
});

test("a policy that is sent back as it was read loses nothing, with its version or without", async () => {
  const t = await shop([]);
  const rules = [
    { ...RULES[0], limit: { max: "9007199254740993", sum: "amount", per: "order", window_seconds: 60 } },
    { ...RULES[1], approvers: ["finance"], approvals: 2 },
  ];
  await t.admin.put(t.path, { rules, two_person: "always", diffs: false, pilot: true, budgets: { run_usd: 0.1 } });
  const { version, ...read } = await t.admin.get(t.path);
  const { least_mode, deadlines, two_person, bar_on_behalf_of } = read;
  await t.admin.put(t.path, { ...read, version });
  await t.admin.put(t.path, { least_mode, deadlines, two_person, bar_on_behalf_of, rules: read.rules });
  expect(await t.admin.get(t.path)).toEqual({ ...read, rules, version: version + 2 });
});

test("erasing a denied call removes the argument that its denial quoted", async () => {
  const t = await shop();
  const { call_id, message } = await t.refund(4_111_222_333);
  expect(message).toContain("4,111,222,333");
  await t.admin.post("/runs/run/erasures", { call_id });
  expect(JSON.stringify(await t.db.select().from(calls).where(eq(calls.id, call_id)))).not.toContain("4,111");
});
