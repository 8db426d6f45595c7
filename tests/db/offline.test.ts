import { expect, test } from "vitest";
import { setUp } from "../support/api-server";

const PUSH = "git push origin fix";

async function offline(policy = {}) {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  await t.admin.put(path, { offline: "routine", ...policy });
  const report = (body) => t.agent.send("POST", "/runs/run/offline-reports", body);
  const passed = (call_id, command, more = {}) =>
    report({ call: { call_id, tool: "Bash", args: { command }, cwd: "/home/dev/app", seconds_ago: 60 }, ...more });
  return { ...t, path, report, passed, calls: async () => (await t.admin.get("/runs/run/calls")).items };
}

test("only an admin sets it, a PUT that leaves it out keeps it, and versions and the audit log name it", async () => {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  expect(await t.admin.get(path)).not.toHaveProperty("offline");
  expect(await t.propose("ls")).not.toHaveProperty("offline");
  expect(await t.agent.get("/offline-policy")).toEqual({ policy: null });
  expect((await t.agent.send("PUT", path, { offline: "routine" })).status).toBe(403);
  expect((await t.admin.send("PUT", path, { offline: "all" })).status).toBe(422);

  await t.admin.put(path, { offline: "routine" });
  expect((await t.admin.get(`${path}/versions`)).items[0].changes).toEqual([expect.stringContaining("is away")]);
  expect(await t.admin.put(path, { rules: [] })).toMatchObject({ offline: "routine" });
  expect((await t.agent.get("/overview")).offline).toBe("routine");
  expect(await t.admin.put(path, { offline: "deny" })).not.toHaveProperty("offline");
  expect((await t.events("offline.changed")).map(({ data }) => data.offline).sort()).toEqual(["deny", "routine"]);
});

test("a key gets what rules match, and not their notes, approvers or amounts", async () => {
  const t = await offline({
    rules: [
      { effect: "ask", tool: "pay", approvers: ["finance"], note: "Ask twice" },
      { effect: "allow", tool: "refund", limit: { max: 4_800, window_seconds: 3_600 } },
    ],
  });
  const { policy } = await t.agent.get("/offline-policy");
  expect(policy.terms.rules).toEqual([
    { effect: "ask", tool: "pay" },
    { effect: "allow", tool: "refund", limit: { max: 0, window_seconds: 1 } },
  ]);
  expect((await t.propose("ls")).offline.stamp).toBe(policy.stamp);
  await t.admin.put(t.path, { rules: [], version: 1 });
  expect((await t.propose("ls")).offline.stamp).not.toBe(policy.stamp);
});

test("a reported call is kept once, opens no card, and is pointed out if the policy would have held it", async () => {
  const t = await offline();
  await t.pre("one");
  for (const [id, command] of Object.entries({ a: "ls", b: PUSH }))
    for (const _ of [1, 2])
      expect((await t.passed(id, command, { result: { call_id: id, success: true } })).status).toBe(200);

  expect(await t.calls()).toMatchObject([
    { call_id: "a", reason: "offline", success: true, would_be: null },
    { call_id: "b", reason: "offline", success: true, would_be: { route: "review", reason: "high_risk" } },
  ]);
  expect(await t.events("call.passed_offline")).toHaveLength(2);
  expect((await t.admin.get("/reviews")).items).toEqual([]);
  expect(await t.admin.get("/runs/run/steps/one/evidence")).toMatchObject({
    effects: [{ call_id: "b", allowed_by: null }],
    missing: expect.arrayContaining([expect.stringMatching(/2 calls .* away\. The policy would have held 1\./)]),
  });
  const [first, second] = (await t.admin.get("/runs/run/call-log")).items;
  expect([first.offline.would_be, second.offline.would_be]).toEqual(["allow", "review"]);
  expect(Date.parse(first.timestamp) - Date.parse(first.offline.passed_at)).toBeGreaterThan(59_000);
});

test("a report answers no card, lifts no refusal or stop, and is no yes to a proposal", async () => {
  const t = await offline();
  const held = await t.propose(PUSH);
  expect((await t.passed(held.call_id, PUSH)).status).toBe(409);
  await t.decide(held.review, "revise", { note: "No" });
  await t.passed("again", PUSH, { result: { call_id: "again", success: true } });
  expect((await t.propose(PUSH)).reason).toBe("refused_before");

  await t.passed("ahead", "rm -rf ~/notes");
  await expect(t.propose("rm -rf ~/notes", { call_id: "ahead" })).rejects.toThrow("409");

  await t.admin.post("/runs/run/stop");
  expect((await t.passed("late", "ls")).body.offline.run.status).toBe("stopped");
  expect((await t.propose("ls")).route).toBe("stop");
});

test("a late result leaves a supervisor's message for one that the model will read", async () => {
  const t = await offline();
  await t.passed("a", "ls");
  await t.admin.post("/runs/run/messages", { request_id: "m", text: "Use the staging database" });
  await t.report({ result: { call_id: "a", success: true } });
  expect((await t.ran("ls", true)).guidance).toContain("staging");
});
