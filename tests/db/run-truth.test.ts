import { describe, expect, test } from "vitest";
import { endInterruptedDemos } from "@/lib/server/demo/end-demo";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { ADMIN_TOKEN, httpClient } from "../support/client";

const PUSH = "git push origin main";
const pending = async (t) => (await t.admin.get("/reviews?status=pending")).items;

describe("what reaches a run after its end is held once the run is reopened", () => {
  test.each([[["reopen"]], [["stop", "reopen"]]])("after %s", async (controls) => {
    const t = await setUp();
    for (const step of ["drifted", "judged", "clean"]) await t.pre(step);
    await t.post("judged");
    await t.agent.post("/runs/run/end", { status: "completed" });
    await t.post("drifted", { deviations: ["Dropped a table"] });
    await t.post("clean");
    await t.agent.post("/runs/run/steps/supervise", { step_id: "judged", verdict: "PAUSE" });
    for (const control of controls) await t.admin.post(`/runs/run/${control}`);
    const outcomes = (await t.agent.get("/runs/run/trail")).items.map(({ outcome, review }) => [
      outcome,
      review?.reasons,
    ]);
    expect(outcomes).toEqual([
      [null, ["scope_deviation"]],
      [null, ["agent_paused"]],
      ["proceed", undefined],
    ]);
  });
});

describe("a refused call that ran all the same", () => {
  async function refused(t) {
    const call = await t.propose(PUSH);
    await t.decide(call.review, "revise");
    return call;
  }

  test("flags its step at once, and holds it when it reports", async () => {
    const t = await setUp();
    await t.pre("a");
    await t.observe(await refused(t), true);
    expect(await t.admin.get("/runs/run/outline")).toMatchObject({
      marks: "f",
      run: { flagged_count: 1, unpermitted_count: 1 },
    });
    expect((await t.post("a")).review).toMatchObject({
      status: "pending",
      reasons: ["unpermitted_call"],
      risk: "high",
    });
    expect((await t.admin.get("/runs/run/attempts/1")).asked_call_count).toBe(1);
  });

  test("holds a step that has already reported", async () => {
    const t = await setUp();
    await t.pre("a");
    const call = await refused(t);
    expect((await t.post("a")).outcome).toBe("proceed");
    await t.observe(call, true);
    expect(await pending(t)).toMatchObject([{ kind: "step", reasons: ["unpermitted_call"] }]);
  });

  test("gets a card of its own if it belongs to no step", async () => {
    const t = await setUp();
    await t.observe(await refused(t), false);
    const [review] = await pending(t);
    expect(await t.admin.get(`/reviews/${review.id}/card`)).toMatchObject({
      review: { title: `Bash ${PUSH}`, actions: ["continue", "stop"] },
      agent_gone: "not_waiting",
    });
    await t.decide(review, "stop");
    expect((await t.admin.get("/runs/run")).status).toBe("stopped");
  });

  test("is not one that was blocked", async () => {
    const t = await setUp();
    await t.pre("a");
    await t.observe(await refused(t), false, { blocked: true });
    expect((await t.post("a")).outcome).toBe("proceed");
  });
});

describe("resuming", () => {
  const SCOPES = {
    run: { path: () => "/runs/run", held: async (t) => (await t.admin.get("/runs/run")).held_by_pause },
    project: { path: (t) => `/projects/${t.slug}`, held: async (t) => (await t.admin.get("/overview")).held_by_pause },
    key: {
      path: (t) => `/projects/${t.slug}/keys/${t.keyId}`,
      held: async (t) => (await t.admin.get("/overview")).keys[0].held_by_pause,
    },
  };

  test.each(Object.keys(SCOPES))(
    "a %s releases the cards that only the pause held, in the person's name",
    async (scope) => {
      const t = await setUp();
      const path = SCOPES[scope].path(t);
      await t.admin.put(`/projects/${t.slug}/policy`, { two_person: "always" });
      await t.pre("a");
      await t.admin.post(`${path}/pause`);
      const released = [(await t.propose("touch a")).review, (await t.post("a")).review];
      const kept = [(await t.propose(PUSH)).review, (await t.propose("touch b", { hold: true })).review];
      expect(await SCOPES[scope].held(t)).toBe(2);

      const person = await t.person("supervisor");
      expect((await person.post(`${path}/resume`, { release: true })).released).toBe(2);
      expect((await person.post(`${path}/resume`, { release: true })).released).toBe(0);
      for (const { id } of released)
        expect(await t.agent.get(`/reviews/${id}`)).toMatchObject({
          outcome: "proceed",
          decision: { decided_by: { name: person.name } },
        });
      expect((await pending(t)).map(({ id }) => id).sort()).toEqual(kept.map(({ id }) => id).sort());
      const { moments } = await t.admin.get("/runs/run/outline");
      expect(moments.map(({ type }) => type)).toEqual([`${scope}.paused`, "calls", `${scope}.resumed`]);
    },
  );

  test("releases nothing unasked, nothing that another pause holds, and nothing that a new rule holds", async () => {
    const t = await setUp();
    await t.agent.put("/runs/run", {});
    await t.admin.post("/runs/run/pause");
    await t.admin.post(`/projects/${t.slug}/pause`);
    await t.propose("touch a");
    expect((await t.admin.post(`/projects/${t.slug}/resume`, { release: true })).released).toBe(0);
    expect((await t.admin.post("/runs/run/resume")).pending_reviews).toBe(1);
    await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "ask", command: "touch *" }] });
    expect((await t.admin.post("/runs/run/resume", { release: true })).released).toBe(0);
  });
});

test("a run counts its flagged steps, and not their attempts", async () => {
  const t = await setUp();
  await t.decide(await t.drift("a"), "reorient", { note: "Again" });
  await t.drift("a");
  expect((await t.admin.get("/runs/run")).flagged_count).toBe(1);
});

test("a call that a rule let through says so", async () => {
  const t = await setUp();
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "allow", command: "frobnicate *" }] });
  for (const command of ["frobnicate now", "ls"]) await t.propose(command);
  expect((await t.admin.get("/runs/run/calls")).items.map((call) => call.allowed_by_rule)).toEqual([true, false]);
});

test("a run and its card say when their key was revoked", async () => {
  const t = await setUp();
  const { review } = await t.propose(PUSH);
  expect((await t.admin.get(`/reviews/${review.id}/card`)).agent_gone).toBeNull();
  await t.admin.delete(`/projects/${t.slug}/keys/${t.keyId}`);
  expect(await t.admin.get(`/reviews/${review.id}/card`)).toMatchObject({
    agent_gone: "key_revoked",
    run: { key_revoked: true },
  });
});

test("a demo that died with its server is ended", async () => {
  const t = await setUp();
  await t.admin.send("POST", "/projects", { slug: "demo", name: "Demo" });
  const { key } = await t.admin.post("/projects/demo/keys", { name: "Demo agent" });
  const demo = httpClient(t.url, key);
  await demo.post("/runs/left/questions", { request_id: "q", questions: [{ text: "Where?" }] });
  await endInterruptedDemos(runtime());
  const run = await httpClient(t.url, ADMIN_TOKEN, "demo").get("/runs/left");
  expect(run).toMatchObject({ status: "aborted", pending_reviews: 0, key_revoked: true });
});
