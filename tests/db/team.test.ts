import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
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
