import { eq } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { channels, deliveries, people, projects } from "@/db/schema";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { beforeTheBody } from "../support/races";
import { receiver } from "../support/receivers";

const ask = (more) => ({ effect: "ask", tool: "refund", when: [{ arg: "amount", op: "gt", value: 1000 }], ...more });
const FINANCE = ask({ approvers: ["finance"] });

async function shop(rules = [FINANCE], more = {}) {
  const t = await setUp();
  const [clerk, cfo, controller, lawyer] = await Promise.all(
    ["Clerk", "CFO", "Controller", "Lawyer"].map((name) => t.person("supervisor", name)),
  );
  const at = (path) => `/projects/${t.slug}/${path}`;
  const team = (name, members, groups?) =>
    t.admin.put(at(`teams/${name}`), { members: members.map(({ id }) => id), groups });
  const policy = async (rules, more = {}) =>
    t.admin.put(at("policy"), { version: (await t.admin.get(at("policy"))).version, rules, ...more });
  await team("finance", [cfo, controller]);
  await team("legal", [lawyer]);
  await policy(rules, more);
  const refund = (amount, more = {}) => t.propose("", { tool: "refund", args: { amount }, editable: true, ...more });
  const read = ({ id }) => t.admin.get(`/reviews/${id}`);
  const card = async (who, { id }) => (await who.get(`/reviews/${id}/card`)).approval;
  return { ...t, clerk, cfo, controller, lawyer, at, team, policy, refund, read, card };
}

const answer = async (who, { id }, action = "continue", more = {}) =>
  (await who.send("POST", `/reviews/${id}/decision`, { action, ...more })).body;
const edit = (who, review, amount) => answer(who, review, "edit", { edits: { amount } });
const waitsFor = (...teams) => ({ status: "pending", waiting_for: teams.map((team) => ({ teams: [team] })) });

describe("teams", () => {
  test("are made, listed, replaced and removed, and only a change is logged", async () => {
    const t = await shop([]);
    const viewer = await t.person("viewer");
    for (const _ of [1, 2]) await t.team("finance", [t.cfo, viewer, t.cfo]);
    await t.admin.delete(t.at("teams/legal"));
    expect((await viewer.get(t.at("teams"))).items).toEqual([
      { name: "finance", members: [t.cfo.id, viewer.id], groups: [], approvers: [{ id: t.cfo.id, name: "CFO" }] },
    ]);
    expect(await t.events("team.changed")).toHaveLength(1);
    expect(await t.events("team.removed")).toMatchObject([{ data: { name: "legal" } }]);
  });

  test("refuse a stranger, and a name that differs only in case", async () => {
    const t = await shop([]);
    await expect(t.team("ops", [await t.person()])).rejects.toThrow(/422.*has a role in this project/);
    await expect(t.team("Finance", [])).rejects.toThrow(/409/);
  });

  test("follow SSO groups, for those who are supervisors", async () => {
    const t = await shop();
    await t.team("finance", [], ["fin"]);
    const viewer = await t.person("viewer");
    const setGroups = ({ id }, groups) => t.db.update(people).set({ groups }).where(eq(people.id, id));
    for (const person of [t.clerk, viewer]) await setGroups(person, ["fin"]);
    expect((await t.admin.get(t.at("teams"))).items[0].approvers).toMatchObject([{ name: "Clerk" }]);
    expect(await answer(t.clerk, (await t.refund(4800)).review)).toMatchObject({ outcome: "proceed" });
    await setGroups(t.clerk, []);
    expect(await answer(t.clerk, (await t.refund(4900)).review)).toMatchObject({ code: "forbidden" });
  });

  test("do not take back someone who was removed from the project and returns", async () => {
    const t = await shop();
    await t.admin.delete(t.at(`members/${t.cfo.id}`));
    await t.admin.put(t.at(`members/${t.cfo.id}`), { role: "supervisor" });
    expect((await t.admin.get(t.at("teams"))).items[0].members).toEqual([t.controller.id]);
  });
});

describe("a rule's approvers", () => {
  test("alone may approve, even before an admin, and any supervisor may refuse", async () => {
    const t = await shop();
    const { review } = await t.refund(4800);
    expect(review).toMatchObject({ approvers: ["finance"], ...waitsFor("finance") });
    expect(await t.card(t.clerk, review)).toMatchObject({
      you_may_approve: false,
      waiting_for: [{ people: ["CFO", "Controller"] }],
    });
    expect(await t.card(t.agent, review)).toBeNull();
    for (const who of [t.clerk, t.admin, t.lawyer])
      expect(await answer(who, review)).toMatchObject({
        code: "forbidden",
        detail: expect.stringContaining("finance"),
      });
    await answer(t.cfo, review);
    expect(await t.agent.get(`/reviews/${review.id}`)).toMatchObject({ outcome: "proceed", waiting_for: [] });
    expect(await answer(t.clerk, (await t.refund(5000)).review, "revise")).toMatchObject({ outcome: "revise" });
  });

  test("of every matching rule must be satisfied, and one person has one vote", async () => {
    const t = await shop([ask({ approvers: ["finance"], approvals: 2 }), ask({ approvers: ["legal"] })]);
    const { review } = await t.refund(4800);
    for (const _ of [1, 2]) await answer(t.cfo, review);
    expect(await answer(t.lawyer, review)).toMatchObject({ ...waitsFor("finance"), approvals_required: 3 });
    expect(await answer(t.controller, review)).toMatchObject({ outcome: "proceed" });
    expect(await t.events("review.voted")).toHaveLength(2);
  });

  test("may be a number of any supervisors, and votes that arrive together all count", async () => {
    const t = await shop([ask({ approvals: 3 })]);
    const { review } = await t.refund(4800);
    const replies = await Promise.all([t.clerk, t.cfo, t.lawyer].map((who) => answer(who, review)));
    expect(replies.map(({ status }) => status).sort()).toEqual(["decided", "pending", "pending"]);
  });

  test("give both approvals where the policy asks for two, and not the person for whom the run acts", async () => {
    const t = await shop([FINANCE], { two_person: "always", bar_on_behalf_of: true });
    await t.agent.put("/runs/run", { on_behalf_of: "CFO" });
    const { review } = await t.refund(4800);
    expect(await answer(t.cfo, review)).toMatchObject({ code: "barred" });
    expect(await answer(t.controller, review)).toMatchObject(waitsFor("finance"));
    expect(await answer(t.clerk, review)).toMatchObject({ code: "forbidden" });
    expect((await t.card(t.clerk, review)).waiting_for).toMatchObject([{ missing: 1, people: [] }]);
  });
});

describe("a change of team or policy", () => {
  test("voids the earlier vote of someone who has left", async () => {
    const t = await shop([ask({ approvers: ["finance"], approvals: 2 })]);
    const { review } = await t.refund(4800);
    await answer(t.cfo, review);
    await t.team("finance", [t.controller, t.clerk]);
    expect((await t.read(review)).waiting_for).toMatchObject([{ missing: 2 }]);
    expect((await t.card(t.clerk, review)).lapsed_voters).toEqual(["CFO"]);
    expect(await answer(t.controller, review)).toMatchObject(waitsFor("finance"));
    expect(await answer(t.clerk, review)).toMatchObject({ outcome: "proceed" });
  });

  test("holds for an approval that is already on its way", async () => {
    const t = await shop();
    await t.team("finance", [{ id: "per_admin" }]);
    const { review } = await t.refund(4800);
    const { id, token } = await t.admin.post("/tokens", { name: "racing" });
    const write = { path: `/reviews/${review.id}/decision`, body: { action: "continue" } };
    const letGo = await beforeTheBody(t, { ...write, credential: { id }, bearer: token });
    await t.team("finance", [t.cfo]);
    expect(await letGo()).toMatchObject({ status: 403 });
  });

  test("takes back an uncollected yes that no longer satisfies the rules", async () => {
    const t = await shop([]);
    const [byClerk, byCfo, edited] = [await t.refund(4800), await t.refund(4900), await t.refund(900)];
    await answer(t.clerk, byClerk.review);
    await answer(t.cfo, byCfo.review);
    await edit(t.clerk, edited.review, 9000);
    await t.policy([FINANCE]);
    for (const { review } of [byClerk, edited])
      expect(await t.read(review)).toMatchObject({ outcome: "revise", message: expect.stringContaining("finance") });
    expect((await t.read(byCfo.review)).outcome).toBe("proceed");
    await t.team("finance", [t.controller]);
    expect((await t.read(byCfo.review)).outcome).toBe("revise");
  });

  test("is checked as the agent collects, even if nothing has looked since", async () => {
    const t = await shop([]);
    const { review } = await t.refund(4800);
    await answer(t.clerk, review);
    const policy = { rules: [FINANCE], deadlines: {} };
    await t.db.update(projects).set({ policy }).where(eq(projects.pk, t.projectPk));
    expect((await t.agent.get(`/reviews/${review.id}`)).outcome).toBe("revise");
  });

  test("reaches a waiting card, whether it asks for more or for less", async () => {
    const t = await shop([]);
    const { review } = await t.refund(4800);
    await t.policy([ask({ approvers: ["finance"], approvals: 2 })]);
    expect(await t.read(review)).toMatchObject(waitsFor("finance"));
    expect(await answer(t.clerk, review, "continue_task")).toMatchObject({ code: "forbidden" });
    await answer(t.cfo, review);
    await t.policy([]);
    expect(await t.read(review)).toMatchObject({ approvers: [], waiting_for: [] });
    expect(await answer(t.cfo, review)).toMatchObject({ outcome: "proceed" });
  });
});

describe("an edit", () => {
  test("from 900 to 9,000 is kept, and waits for finance", async () => {
    const t = await shop();
    const { review } = await t.refund(900);
    expect(await edit(t.clerk, review, 9000)).toMatchObject(waitsFor("finance"));
    expect(await edit(t.lawyer, review, 9000)).toMatchObject(waitsFor("finance"));
    expect(await t.cfo.get(`/reviews/${review.id}/card`)).toMatchObject({
      edits_json: '{"amount":9000}',
      approval: { raised_by_edit: true, waits_for_you: true },
    });
    expect((await t.card(t.admin, review)).waits_for_you).toBe(false);
    await edit(t.cfo, review, 9000);
    const collected = await t.agent.get(`/reviews/${review.id}`);
    expect(collected).toMatchObject({ outcome: "proceed", decision: { edits: { amount: 9000 } } });
  });

  test("can be given up for the call as it was proposed", async () => {
    const t = await shop();
    const { review } = await t.refund(900);
    await edit(t.clerk, review, 9000);
    const decided = await answer(t.clerk, review);
    expect(decided).toMatchObject({ outcome: "proceed", approvers: [], decision: { edits: null } });
  });

  test("does not take a card away from its team, nor borrow a vote that was for other arguments", async () => {
    const t = await shop([ask({ approvers: ["finance"], approvals: 2 })]);
    const { review } = await t.refund(4800);
    expect(await edit(t.clerk, review, 900)).toMatchObject({ code: "forbidden" });
    await answer(t.cfo, review);
    expect(await edit(t.controller, review, 90_000)).toMatchObject(waitsFor("finance"));
  });

  test("takes the risk of the rule that it meets", async () => {
    const t = await shop([ask({ risk: "high" })], { two_person: "high_risk" });
    const voted = await edit(t.clerk, (await t.refund(900)).review, 9000);
    expect(voted).toMatchObject({ status: "pending", approvals_required: 2 });
  });
});

describe("nothing gets round the approvers", () => {
  const HELD = { route: "review", review: waitsFor("finance") };

  test("not a grant, nor a rule that was made of one", async () => {
    const t = await shop([]);
    const { review } = await t.refund(4800);
    await answer(t.clerk, review, "continue_task");
    await t.agent.get(`/reviews/${review.id}`);
    await t.policy([FINANCE]);
    const held = await t.refund(4800);
    expect(held).toMatchObject(HELD);
    expect(held.review.actions).not.toContain("continue_task");
    await t.admin.post(`/grants/${(await t.admin.get("/grants")).items[0].id}/rule`);
    expect(await t.refund(4800)).toMatchObject(HELD);
  });

  test("not the unsupervised mode", async () => {
    const t = await shop([FINANCE], { least_mode: "unsupervised" });
    await t.agent.put("/runs/run", { mode: "unsupervised" });
    expect((await t.refund(900)).reason).toBe("unsupervised");
    expect(await t.refund(4800)).toMatchObject(HELD);
  });

  test("not a recovery card or a plan's card", async () => {
    const t = await shop();
    const planned = await t.refund(4800, { plan_after: "Refund everything" });
    await t.ran("npm test", false);
    const recovering = await t.refund(4900, { strategy_changed: true });
    expect([planned.review.kind, recovering.review.kind]).toEqual(["plan", "recovery"]);
    for (const { review } of [planned, recovering]) expect((await answer(t.clerk, review)).code).toBe("forbidden");
  });

  test("not a renewal, nor lifting a pause", async () => {
    const t = await shop();
    await t.agent.put("/runs/run", {});
    await t.admin.post("/runs/run/pause");
    const { review } = await t.refund(4800);
    await t.admin.post("/runs/run/resume", { release: true });
    expect(await t.read(review)).toMatchObject(waitsFor("finance"));
    await t.lapse(review);
    const renewal = await t.agent.post(`/reviews/${review.id}/renew`);
    expect(renewal).toMatchObject(waitsFor("finance"));
    expect((await answer(t.clerk, renewal)).code).toBe("forbidden");
  });
});

test("a rule whose team is missing, empty or too small is pointed out", async () => {
  const t = await shop();
  await t.team("ops", [await t.person("viewer")]);
  const rules = [
    FINANCE,
    ask({ approvers: ["tax"] }),
    ask({ approvers: ["ops"] }),
    ask({ approvers: ["legal"], approvals: 2 }),
  ];
  const { warnings } = await t.policy(rules);
  expect(warnings.map(({ rule, message }) => `${rule}: ${message}`)).toEqual([
    "1: There is no team tax, so these calls cannot be approved.",
    "2: No supervisor is in the team ops, so these calls cannot be approved.",
    "3: It takes 2 people, and only 1 in legal can approve, so these calls cannot be approved.",
  ]);
  expect((await t.admin.post(t.at("policy/preview"), { rules })).warnings).toEqual(warnings);
  const { waiting_for } = await t.card(t.admin, (await t.refund(4800)).review);
  expect(waiting_for).toContainEqual(expect.objectContaining({ unknown_teams: ["tax"], people: [] }));
});

describe("notifications", () => {
  async function withChannels(rules?) {
    const t = await shop(rules);
    const add = (name, more = {}) =>
      t.admin.post(t.at("channels"), { name, destination: { type: "webhook", url: "http://127.0.0.1:1" }, ...more });
    await add("all");
    const ofFinance = await add("finance", { team: "finance" });
    async function told({ id }) {
      const rows = await t.db
        .select({ name: channels.name, ids: deliveries.reviewIds })
        .from(deliveries)
        .innerJoin(channels, eq(channels.pk, deliveries.channelPk))
        .where(eq(channels.projectPk, t.projectPk));
      return rows.flatMap(({ name, ids }) => (ids.includes(id) ? name : [])).sort();
    }
    return { ...t, add, ofFinance, told };
  }

  test("go to the team's channel alone, and there too once an edit needs the team", async () => {
    const t = await withChannels();
    expect(await t.told((await t.refund(4800)).review)).toEqual(["finance"]);
    const { review } = await t.refund(900, { run: "other" });
    expect(await t.told(review)).toEqual(["all"]);
    await edit(t.clerk, review, 9000);
    expect(await t.told(review)).toEqual(["all", "finance"]);
  });

  test("show the team the edit that it is asked about", async () => {
    const [t, outside] = [await shop(), await receiver()];
    runtime().settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = true;
    onTestFinished(async () => {
      await t.db.delete(channels).where(eq(channels.projectPk, t.projectPk));
      runtime().settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = false;
      outside.close();
    });
    const destination = { type: "webhook", url: outside.url };
    await t.admin.post(t.at("channels"), { name: "finance", team: "finance", destination });
    await edit(t.clerk, (await t.refund(900)).review, 9000);
    await expect.poll(() => outside.requests[0]?.body.data.title, { timeout: 10_000 }).toMatch(/9,?000/);
  });

  test("go to the project's channels too if a team has no channel, or nobody in it", async () => {
    const t = await withChannels([FINANCE, ask({ approvers: ["legal"] })]);
    expect(await t.told((await t.refund(4800)).review)).toEqual(["all", "finance"]);
    await t.policy([FINANCE]);
    await t.team("finance", []);
    expect(await t.told((await t.refund(4800, { run: "other" })).review)).toEqual(["all", "finance"]);
  });

  test("a channel's team must exist, and stays until the channel lets go of it", async () => {
    const t = await withChannels();
    await expect(t.add("tax", { team: "tax" })).rejects.toThrow(/422.*no team/);
    await expect(t.admin.delete(t.at("teams/finance"))).rejects.toThrow(/409.*belongs to this team/);
    await t.admin.send("PATCH", t.at(`channels/${t.ofFinance.id}`), { team: "legal" });
    expect((await t.admin.delete(t.at("teams/finance"))).name).toBe("finance");
  });
});
