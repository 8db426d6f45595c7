import { eq } from "drizzle-orm";
import postgres from "postgres";
import { describe, expect, onTestFinished, test } from "vitest";
import { projects } from "@/db/schema";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { atTheRunsLock, beforeTheBody, RACES, race } from "../support/races";
import { KINDS } from "../support/review-kinds";

const PUSH = "git push origin main";

describe("a change that is acknowledged while a request's body is still arriving", () => {
  test.each(Object.keys(RACES))("%s", async (name) => race(await setUp(), RACES[name], beforeTheBody));
});

describe.runIf(process.env.TEST_DATABASE_URL)("a change that is acknowledged while a request waits for its run", () => {
  test.each(Object.keys(RACES))("%s", async (name) => {
    const t = await setUp();
    const sql = postgres(runtime().settings.DATABASE_URL, { max: 2 });
    onTestFinished(() => sql.end());
    await race(t, RACES[name], atTheRunsLock(sql));
  });
});

describe("a yes that the agent has yet to collect", () => {
  const PAUSES = {
    "the project's brake": (t) => t.admin.post(`/projects/${t.slug}/pause`),
    "the key's brake": (t) => t.admin.post(`/projects/${t.slug}/keys/${t.keyId}/pause`),
    "the run's pause": (t) => t.admin.post("/runs/run/pause"),
  };
  const OBJECTIONS = {
    ...PAUSES,
    "a rule that denies it": (t) =>
      t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "deny", command: "git push" }] }),
    "a policy that asks for two people": (t) => t.admin.put(`/projects/${t.slug}/policy`, { two_person: "always" }),
  };

  test.each(Object.keys(OBJECTIONS))("is taken back by %s, however the agent asks", async (name) => {
    const t = await setUp();
    const [polled, repeated] = [await t.propose(PUSH), await t.propose(`${PUSH}2`)];
    for (const { review } of [polled, repeated]) await t.decide(review, "continue");
    await OBJECTIONS[name](t);
    const takenBack = { outcome: "revise", decision: { action: "continue" }, taken_back_at: expect.any(String) };
    expect(await t.agent.get(`/reviews/${polled.review.id}`)).toMatchObject(takenBack);
    expect((await t.propose(`${PUSH}2`, { call_id: repeated.call_id })).review).toMatchObject(takenBack);
  });

  test("is checked as it is handed over, even if nothing has looked at it since the change", async () => {
    const t = await setUp();
    const { review } = await t.propose(PUSH);
    await t.decide(review, "continue");
    const policy = { rules: [{ effect: "deny", tool: "Bash" }], deadlines: {} };
    await t.db.update(projects).set({ policy }).where(eq(projects.pk, t.projectPk));
    expect((await t.admin.get(`/reviews/${review.id}`)).outcome).toBe("proceed");
    expect((await t.agent.get(`/reviews/${review.id}`)).message).toContain("a rule of this project now forbids");
  });

  test.each(Object.keys(PAUSES))("stands if it was given during %s, until another pause begins", async (name) => {
    const t = await setUp();
    const [first, second] = [await t.propose(PUSH), await t.propose(`${PUSH}2`)];
    await PAUSES[name](t);
    for (const { review } of [first, second]) await t.decide(review, "continue");
    await PAUSES[name](t);
    expect((await t.agent.get(`/reviews/${first.review.id}`)).outcome).toBe("proceed");
    await Object.entries(PAUSES).find(([other]) => other !== name)[1](t);
    expect((await t.admin.get(`/reviews/${second.review.id}`)).outcome).toBe("revise");
  });

  test.each([
    ["gate", "pause", "stop"],
    ["gate", "stop", "stop"],
    ["plan", "pause", "revise"],
    ["plan", "stop", "stop"],
  ])("to a %s is taken back by a %s", async (kind, control, outcome) => {
    const t = await setUp();
    const review = await KINDS[kind].ask(t, "first");
    await t.decide(review, KINDS[kind].yes.action);
    await t.admin.post(`/runs/run/${control}`);
    expect((await t.agent.get(`/reviews/${review.id}`)).outcome).toBe(outcome);
  });

  test("is no reason to blame an agent that had already been given it", async () => {
    const t = await setUp();
    const call = await t.propose(PUSH);
    await t.decide(call.review, "continue");
    await t.agent.get(`/reviews/${call.review.id}`);
    await t.admin.post("/runs/run/pause");
    expect((await t.agent.get(`/reviews/${call.review.id}`)).outcome).toBe("revise");
    await t.observe(call, true);
    expect((await t.agent.get("/runs/run")).unpermitted_count).toBe(0);
  });
});

test("an edit that changes nothing is a plain yes", async () => {
  const t = await setUp();
  const { review } = await t.propose(PUSH, { editable: true });
  const edit = () => t.decide(review, "edit", { edits: { command: PUSH } });
  expect([await edit(), await edit()]).toMatchObject(Array(2).fill({ decision: { action: "continue", edits: null } }));
  const gate = await KINDS.gate.ask(t, "plan");
  expect((await t.decide(gate, "edit", { edits: { stage_output: "# Plan" } })).decision.action).toBe("approve");
});

test("a grant ends with the approval that made it, when that approval is taken back", async () => {
  const t = await setUp();
  await t.decide((await t.propose("git push origin main")).review, "continue_task");
  await t.admin.post(`/projects/${t.slug}/pause`);
  await t.admin.post(`/projects/${t.slug}/resume`);
  expect((await t.propose("git push origin main")).route).toBe("review");
});
