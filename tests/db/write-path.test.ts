import { eq, sql } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { credentials, taskEpisodes } from "@/db/schema";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { commitment, httpClient, report } from "../support/client";

const bash = (call_id, command, more) => ({ call_id, tool: "Bash", args: { command }, cwd: "/home/dev/app", ...more });

function limit(settings) {
  const before = { ...runtime().settings };
  Object.assign(runtime().settings, settings);
  onTestFinished(() => void Object.assign(runtime().settings, before));
}

test("writes that arrive together each get their own answer, whether routine, held, repeated or refused", async () => {
  const t = await setUp();
  const runs = ["a", "b", "c", "d", "e", "f"];
  for (const run of runs) await t.agent.post(`/runs/${run}/steps/pre`, commitment("first"));
  const replies = await Promise.all([
    t.agent.send("POST", "/runs/a/proposals", bash("1", "ls")),
    t.agent.send("POST", "/runs/a/proposals", bash("1", "ls")),
    t.agent.send("POST", "/runs/b/proposals", bash("1", "git push origin main")),
    t.agent.send("POST", "/runs/c/steps/post", report("missing")),
    t.agent.send("POST", "/runs/d/steps/post", report("first")),
    t.agent.send("POST", "/runs/e/observations", { ...bash("1", "npm test"), success: false }),
    t.agent.send("POST", "/runs/f/steps/pre", commitment("second")),
    t.agent.send("POST", "/runs/f/steps/pre", commitment("third")),
  ]);
  expect(replies.map(({ body }) => body.route ?? body.outcome ?? body.code ?? body.episode.phase)).toEqual([
    ...["allow", "allow", "review", "step_not_committed"],
    ...["proceed", "diagnosing", "proceed", "proceed"],
  ]);
  expect(await t.events("call.proposed")).toHaveLength(2);
  expect((await t.agent.get("/runs/f")).step_count).toBe(3);
});

test("a call rewrites only its own task's episode, and a new prompt still restarts every task", async () => {
  const t = await setUp();
  const fail = (task_id) =>
    t.agent.post("/runs/run/observations", { ...bash(task_id, "npm test", { task_id }), success: false });
  const { episode } = await fail("helper");
  const stored = () =>
    t.db
      .select()
      .from(taskEpisodes)
      .where(eq(taskEpisodes.runPk, Number(episode.id.split("_")[1])));
  const [before] = await stored();
  await fail("root");
  await t.agent.post("/runs/run/episodes", { request_id: "1", reason: "user_message" });
  expect(await stored()).toContainEqual(before);
  const { helper } = (await t.agent.get("/runs/run/recovery")).tasks;
  expect(helper).toMatchObject({ phase: "idle", consecutive_fails: 0, failure: null, last_failure: { tool: "Bash" } });
});

describe("past the limit on waiting reviews", () => {
  const push = (agent, run, id) => agent.post(`/runs/${run}/proposals`, bash(id, `git push origin ${id}`));

  test("a run's risky calls are denied, its questions get 429, and its routine calls pass", async () => {
    const t = await setUp();
    limit({ HOLDPOINT_MAX_WAITING_PER_RUN: 2 });
    const routings = await Promise.all(["a", "b", "c"].map((id) => push(t.agent, "run", id)));
    expect(routings.map(({ route }) => route).sort()).toEqual(["deny", "review", "review"]);
    expect(routings.find(({ route }) => route === "deny").message).toContain("already has 2 reviews waiting");
    const asking = await t.agent.send("POST", "/runs/run/questions", {
      request_id: "q",
      questions: [{ text: "Which?" }],
    });
    expect([asking.status, asking.body.code]).toEqual([429, "too_many_waiting"]);
    expect((await t.agent.post("/runs/run/proposals", bash("d", "ls"))).route).toBe("allow");

    await t.decide(routings.find(({ review }) => review).review, "continue");
    expect((await push(t.agent, "run", "e")).route).toBe("review");
  });

  test("a key is held to it across runs that race, and another key is not", async () => {
    const t = await setUp();
    limit({ HOLDPOINT_MAX_WAITING_PER_KEY: 3 });
    const routings = await Promise.all([..."abcdefgh"].map((run) => push(t.agent, run, "x")));
    expect(routings.filter(({ route }) => route === "review")).toHaveLength(3);
    const { key } = await t.admin.post(`/projects/${t.slug}/keys`, { name: "other" });
    expect((await push(httpClient(t.url, key), "other", "x")).route).toBe("review");
  });

  test("the result of a call that ran without permission is still kept", async () => {
    const t = await setUp();
    limit({ HOLDPOINT_MAX_WAITING_PER_RUN: 1 });
    for (const id of ["a", "b"]) await push(t.agent, "run", id);
    await t.agent.post("/runs/run/observations", { call_id: "b", success: true });
    expect(await t.agent.get("/runs/run")).toMatchObject({ unpermitted_count: 1, pending_reviews: 1 });
  });
});

describe("an agent that is waiting when its review is decided", () => {
  async function asleep() {
    const t = await setUp();
    const { review } = await t.propose("git push origin main");
    const waiting = t.agent.send("GET", `/reviews/${review.id}?wait=25`);
    await expect.poll(() => runtime().waiters.agentAsleepOn(review.id)).toBeDefined();
    return { ...t, review, waiting };
  }

  test("collects the answer in the decision's own commit", async () => {
    const t = await asleep();
    const { collected_at } = await t.decide(t.review, "continue");
    expect(collected_at).not.toBeNull();
    expect((await t.waiting).body).toMatchObject({ outcome: "proceed", collected_at });
    expect(await t.events("review.collected")).toMatchObject([{ actorType: "agent" }]);
  });

  test("is not given the answer if its key was revoked on a replica whose news has not arrived", async () => {
    const t = await asleep();
    await t.db.update(credentials).set({ revokedAt: new Date() }).where(eq(credentials.id, t.keyId));
    await t.db.execute(sql`select holdpoint_lock_access(true)`);
    expect(await t.decide(t.review, "continue")).toMatchObject({ outcome: "proceed", collected_at: null });
    expect((await t.waiting).status).toBe(401);
  });
});

test("a key that was used a moment ago is refused once another replica has revoked it", async () => {
  const t = await setUp();
  await t.agent.post("/runs/run/proposals", bash("1", "ls"));
  await t.db.update(credentials).set({ revokedAt: new Date() }).where(eq(credentials.id, t.keyId));
  await t.db.execute(sql`select holdpoint_lock_access(true)`);
  expect((await t.agent.send("POST", "/runs/run/proposals", bash("2", "ls"))).status).toBe(401);
  expect(await t.events("call.proposed")).toHaveLength(1);
});
