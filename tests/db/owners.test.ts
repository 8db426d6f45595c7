import { describe, expect, test } from "vitest";
import { setUp } from "../support/api-server";
import { httpClient, unique } from "../support/client";

const ASK_FINANCE = { effect: "ask", tool: "refund", approvers: ["finance"] };

async function team(policy = {}) {
  const t = await setUp();
  const [ann, bob, boss] = [await t.owner("Ann"), await t.person("supervisor", "Bob"), await t.person("admin", "Boss")];
  const save = (changed) => t.admin.put(`/projects/${t.slug}/policy`, changed);
  await t.admin.put(`/projects/${t.slug}/teams/finance`, { members: [bob.id] });
  await save(policy);
  const propose = (agent, call) => agent.post(`/runs/${unique("run")}/proposals`, { call_id: "c", ...call });
  return {
    ...t,
    ...{ ann, bob, boss, save },
    hold: async (call = { tool: "Bash", args: { command: "git push origin fix" } }, agent = ann.agent) =>
      (await propose(agent, call)).review,
    routeOf: async ({ key }) =>
      (await propose(httpClient(t.url, key), { tool: "Bash", args: { command: "npm test" } })).route,
    brake: (verb, id) => t.admin.post(`/projects/${t.slug}/keys/${id}/${verb}`),
  };
}

const answer = async (person, { id }, action = "continue", more = {}) => {
  const { body } = await person.send("POST", `/reviews/${id}/decision`, { action, ...more });
  return body.code ?? "done";
};
const works = async ({ agent }) => (await agent.send("GET", "/runs")).status === 200;

describe("a key of one's own", () => {
  test("names its owner on runs and rows, and decides nothing", async () => {
    const t = await team();
    const owner = { id: t.ann.id, name: "Ann" };
    const review = await t.hold();
    expect((await t.admin.get(`/runs/${review.run_id}`)).owner).toEqual(owner);
    expect((await t.admin.get("/queue")).items[0].owner).toEqual(owner);
    expect((await t.admin.get("/overview")).keys.map(({ name }) => name)).toEqual(["laptop (Ann)", "test-agent"]);
    expect((await t.agent.put("/runs/shared", {})).owner).toBeNull();
    expect(await answer(t.ann.agent, review)).toBe("forbidden");
    expect((await t.ann.agent.send("POST", "/keys", { name: "more" })).status).toBe(403);
  });

  test("is listed and revoked by its owner or by itself, and rotated by nobody else", async () => {
    const t = await team();
    const { ann, bob } = t;
    const second = await ann.post("/keys", { name: "desk" });
    expect((await ann.get("/keys")).items.map(({ name }) => name)).toEqual(["desk", "laptop"]);
    expect((await bob.get("/keys")).items).toEqual([]);
    expect((await bob.send("DELETE", `/keys/${ann.keyId}`)).status).toBe(404);
    expect((await ann.agent.send("DELETE", `/keys/${second.id}`)).status).toBe(404);
    expect((await t.admin.send("POST", `/projects/${t.slug}/keys/${ann.keyId}/rotate`)).status).toBe(403);
    expect(await works(ann)).toBe(true);
    await ann.agent.delete(`/keys/${ann.keyId}`);
    expect(await works(ann)).toBe(false);
    expect((await ann.delete(`/keys/${second.id}`)).revoked_at).not.toBeNull();
  });

  test("is revoked when its owner is removed or becomes a viewer", async () => {
    const t = await team();
    const [cat, dan] = [await t.owner(), await t.owner()];
    await t.admin.delete(`/projects/${t.slug}/members/${t.ann.id}`);
    await t.admin.put(`/projects/${t.slug}/members/${cat.id}`, { role: "viewer" });
    await t.admin.put(`/projects/${t.slug}/members/${dan.id}`, { role: "admin" });
    expect([await works(t.ann), await works(cat), await works(dan)]).toEqual([false, false, true]);
    expect(await t.events("key.revoked")).toHaveLength(2);
  });

  test("is a viewer's only while the policy allows that", async () => {
    const t = await team();
    await expect(t.owner("Vi", "viewer")).rejects.toThrow("403");
    await t.save({ viewer_keys: true });
    const viewer = await t.owner("Vi", "viewer");
    await t.save({});
    expect(await works(viewer)).toBe(true);
    await t.save({ viewer_keys: false });
    expect([await works(viewer), await works(t.ann)]).toEqual([false, true]);
  });

  test("is braked while an earlier one is, and goes on with it", async () => {
    const t = await team();
    await t.brake("pause", t.ann.keyId);
    const fresh = await t.ann.post("/keys", { name: "fresh" });
    expect([await t.routeOf(fresh), await t.routeOf(await t.owner())]).toEqual(["review", "allow"]);
    await t.brake("resume", t.ann.keyId);
    expect(await t.routeOf(fresh)).toBe("allow");
  });

  test("does not escape the brake by logging out and in", async () => {
    const t = await team();
    await t.brake("pause", t.ann.keyId);
    await t.ann.agent.delete(`/keys/${t.ann.keyId}`);
    const fresh = await t.ann.post("/keys", { name: "fresh" });
    expect(await t.routeOf(fresh)).toBe("review");
    await t.brake("resume", fresh.id);
    expect(await t.routeOf(await t.ann.post("/keys", { name: "later" }))).toBe("allow");
  });
});

describe("who may approve", () => {
  test.each([
    [{}, ["done", "done", "done"]],
    [{ bar_on_behalf_of: true }, ["barred", "done", "done"]],
    [{ reviewers: "owner" }, ["done", "forbidden", "done"]],
    [{ reviewers: "owner", bar_on_behalf_of: true }, ["barred", "forbidden", "done"]],
    [{ reviewers: "owner", rules: [ASK_FINANCE] }, ["forbidden", "done", "forbidden"]],
  ])("under %j, the owner, a colleague and an admin get %j", async (policy, expected) => {
    const t = await team(policy);
    for (const [index, person] of [t.ann, t.bob, t.boss].entries()) {
      const review = await t.hold(policy.rules && { tool: "refund", args: {} });
      const { you, approval } = await person.get(`/reviews/${review.id}/card`);
      expect(!you.barred && (approval?.you_may_approve ?? true)).toBe(expected[index] === "done");
      expect(await answer(person, review)).toBe(expected[index]);
    }
  });

  test("a colleague can still refuse, and a run without an owner is left to the admins", async () => {
    const t = await team({ reviewers: "owner" });
    expect(await answer(t.bob, await t.hold(), "revise", { note: "Not yet" })).toBe("done");
    const review = await t.hold(undefined, t.agent);
    expect([await answer(t.ann, review), await answer(t.boss, review)]).toEqual(["forbidden", "done"]);
  });

  test("a team that an edit calls in adds to the owner's yes, and cannot replace it", async () => {
    const large = { ...ASK_FINANCE, when: [{ arg: "amount", op: "gt", value: 100 }] };
    const t = await team({ reviewers: "owner", rules: [large, { effect: "ask", tool: "refund" }] });
    const review = await t.hold({ tool: "refund", args: { amount: 5 }, editable: true });
    const edit = (person) => answer(person, review, "edit", { edits: { amount: 500 } });
    expect([await edit(t.bob), await edit(t.ann), await edit(t.bob)]).toEqual(["forbidden", "done", "done"]);
    expect((await t.admin.get(`/reviews/${review.id}`)).outcome).toBe("proceed");
  });

  test("a colleague's uncollected yes is taken back when reviews become the owner's", async () => {
    const t = await team();
    const [byBob, byAnn] = [await t.hold(), await t.hold()];
    await answer(t.bob, byBob);
    await answer(t.ann, byAnn);
    await t.save({ reviewers: "owner" });
    expect((await t.ann.agent.get(`/reviews/${byBob.id}`)).outcome).not.toBe("proceed");
    expect((await t.ann.agent.get(`/reviews/${byAnn.id}`)).outcome).toBe("proceed");
  });

  test("saving warns when nobody would be left, and an older script keeps the setting", async () => {
    const t = await setUp();
    const save = (policy) => t.admin.put(`/projects/${t.slug}/policy`, policy);
    await t.owner();
    expect((await save({ reviewers: "owner", bar_on_behalf_of: true })).warnings).toEqual([
      { rule: null, field: "reviewers", message: expect.stringContaining("Nobody would be left") },
    ]);
    await t.person("admin");
    const saved = await save({ bar_on_behalf_of: true });
    expect([saved.reviewers, saved.warnings]).toEqual(["owner", undefined]);
  });
});
