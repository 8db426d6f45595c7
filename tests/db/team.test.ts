import { setTimeout as sleep } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { people } from "@/db/schema";
import { setUp } from "../support/api-server";
import { httpClient } from "../support/client";

const PUSH = "git push origin fix";
const decide = (who, review, action, more = {}) =>
  who.send("POST", `/reviews/${review.id}/decision`, { action, ...more });

async function withPolicy(policy) {
  const t = await setUp();
  await t.admin.put(`/projects/${t.slug}/policy`, policy);
  return { ...t, a: await t.person("supervisor", "A"), b: await t.person("supervisor", "B") };
}

describe("two approvals", () => {
  test("one person with two tokens is still one, and a grant needs both to give it", async () => {
    const t = await withPolicy({ two_person: "high_risk" });
    expect((await t.propose("wrap")).review.approvals_required).toBe(1);
    const { review } = await t.propose(PUSH);
    const again = httpClient(t.url, (await t.a.post("/tokens", { name: "second" })).token, t.slug);
    await Promise.all([decide(t.a, review, "continue"), decide(again, review, "continue")]);
    expect(await t.agent.get(`/reviews/${review.id}`)).toMatchObject({
      status: "pending",
      outcome: null,
      approvals_required: 2,
      votes: [{ decided_by: { name: "A" } }],
    });
    expect((await decide(t.b, review, "continue_task")).body).toMatchObject({
      outcome: "proceed",
      decision: { action: "continue" },
    });
    expect((await decide(t.a, review, "continue")).status).toBe(200);
    expect((await t.agent.get("/grants")).items).toEqual([]);
  });

  test("an edit clears earlier votes, and only a yes to the same edit completes it", async () => {
    const t = await withPolicy({ two_person: "always" });
    const { review } = await t.propose(PUSH, { editable: true });
    const edits = { command: "git push origin other" };
    await decide(t.a, review, "continue");
    expect((await decide(t.b, review, "edit", { edits })).body).toMatchObject({
      status: "pending",
      votes: [{ action: "edit" }],
    });
    expect((await decide(t.a, review, "edit", { edits })).body).toMatchObject({
      outcome: "proceed",
      decision: { edits },
    });
  });

  test("one refusal decides", async () => {
    const t = await withPolicy({ two_person: "always" });
    const review = await t.drift("a");
    await decide(t.a, review, "continue");
    expect((await decide(t.b, review, "reorient", { note: "No" })).body).toMatchObject({
      outcome: "revise",
      votes: [{ action: "reorient" }],
    });
  });
});

test("the person for whom a run acts can refuse but not approve, and the agent cannot rename them", async () => {
  const t = await withPolicy({ bar_on_behalf_of: true });
  for (const on_behalf_of of ["a", "nobody"]) await t.agent.put("/runs/run", { on_behalf_of });
  const { review } = await t.propose(PUSH);
  expect((await decide(t.a, review, "continue")).body).toMatchObject({ status: 403, code: "barred" });
  expect((await decide(t.a, review, "revise")).status).toBe(200);
});

test.each(["project", "key"])(
  "the brake on a %s holds new runs too, and its release keeps a run's own pause",
  async (what) => {
    const t = await setUp();
    const supervisor = await t.person("supervisor");
    const path = `/projects/${t.slug}${what === "key" ? `/keys/${t.keyId}` : ""}`;
    await t.pre("a");
    await supervisor.post("/runs/run/pause");
    await supervisor.post(`${path}/pause`);
    expect((await t.propose("npm test", { run: "new" })).reason).toBe("run_paused");
    expect((await t.agent.get("/runs/new")).paused).toBe(true);
    await supervisor.post(`${path}/resume`);
    expect([(await t.propose("npm test", { run: "new" })).reason, (await t.post("a")).review.reasons]).toEqual([
      "routine",
      ["run_paused"],
    ]);
  },
);

test("the last admin cannot be removed, also when two remove each other at once", async () => {
  const t = await setUp();
  const [a, b] = [await t.person("admin"), await t.person("admin")];
  const member = ({ id }) => `/projects/${t.slug}/members/${id}`;
  const replies = await Promise.all([a.send("DELETE", member(b)), b.send("DELETE", member(a))]);
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);
  const left = replies[0].status === 200 ? a : b;
  expect((await left.send("PUT", member(left), { role: "viewer" })).body.code).toBe("last_admin");
  expect((await t.admin.send("DELETE", member({ id: "per_admin" }))).body.code).toBe("last_admin");
});

test("an admin cannot make a link for someone who can reach another project", async () => {
  const [t, other] = [await setUp(), await setUp()];
  const admin = await t.person("admin");
  const { person_id } = await t.invite("Guest", "viewer");
  const link = (id) => admin.send("POST", `/projects/${t.slug}/members/${id}/link`).then(({ status }) => status);
  expect([await link(person_id), await link("per_admin")]).toEqual([201, 403]);
  await other.admin.put(`/projects/${other.slug}/members/${person_id}`, { role: "admin" });
  expect(await link(person_id)).toBe(403);
});

test("a wait under a key ends when the key is revoked", async () => {
  const t = await setUp();
  const waiting = t.agent.send("GET", `/reviews/${(await t.drift("a")).id}?wait=55`);
  await sleep(100);
  await t.admin.delete(`/projects/${t.slug}/keys/${t.keyId}`);
  expect((await waiting).status).toBe(401);
});

test("an edit that makes a call risky takes two people, and a removed person's vote is not one of them", async () => {
  const t = await withPolicy({ two_person: "high_risk" });
  const { review } = await t.propose("wrap", { editable: true });
  const edit = async (who) => (await decide(who, review, "edit", { edits: { command: "git push -f" } })).body;
  expect(await edit(t.a)).toMatchObject({ status: "pending", approvals_required: 2 });
  await t.admin.delete(`/projects/${t.slug}/members/${t.a.id}`);
  expect([(await edit(t.b)).status, (await edit(t.admin)).status]).toEqual(["pending", "decided"]);
});

test("the brake also holds a report that was made while the run had ended", async () => {
  const t = await setUp();
  await t.pre("a");
  await t.admin.post(`/projects/${t.slug}/pause`);
  await t.agent.post("/runs/run/end", { status: "completed" });
  await t.post("a");
  await t.agent.put("/runs/run", {});
  expect((await t.agent.get("/runs/run/steps/a")).review.reasons).toEqual(["run_paused"]);
});

test("a leaver stays out: their old groups give nothing back, and an install admin can be removed", async () => {
  const t = await setUp();
  const [member, admin] = [await t.person(null), await t.person(null)];
  for (const { id } of [member, admin])
    await t.db
      .update(people)
      .set({ subject: id, groups: [t.slug], isAdmin: id === admin.id })
      .where(eq(people.id, id));
  const mapGroup = () => t.admin.put(`/projects/${t.slug}/groups`, { groups: [{ group: t.slug, role: "viewer" }] });
  const statuses = () => Promise.all([member, admin].map(async (who) => (await who.send("GET", "/runs")).status));
  await mapGroup();
  expect(await statuses()).toEqual([200, 200]);
  for (const { id } of [member, admin]) await t.admin.delete(`/projects/${t.slug}/members/${id}`);
  await mapGroup();
  expect(await statuses()).toEqual([401, 401]);
});

test("a new link ends what the old one gave", async () => {
  const t = await setUp();
  const guest = await t.person("viewer");
  await t.admin.post(`/projects/${t.slug}/members/${guest.id}/link`);
  expect((await guest.send("GET", "/runs")).status).toBe(401);
});
