import { expect, test } from "vitest";
import { RecoveryView } from "@/lib/contract/recovery";
import { setUp } from "../support/api-server";

const said = ({ route, reason }) => `${route} ${reason}`;
const root = async (t) => RecoveryView.parse(await t.agent.get("/runs/run/recovery")).tasks.root;

async function failTimes(t, count, more = {}) {
  let last;
  for (let index = 0; index < count; index++) last = await t.ran(`touch f${index}`, false, more);
  return last;
}

test("the first failure brings guidance, later reads are kept as notes, and the next card is a recovery card", async () => {
  const t = await setUp();
  expect(await t.ran("npm test", false)).toMatchObject({
    episode: { phase: "diagnosing", failures: 1, stopped: false },
    guidance: expect.any(String),
  });
  for (const file of "abcde") await t.ran(`cat ${file}`, true);
  const { review } = await t.propose("git push", { diagnosis: "CI will tell" });
  expect(review).toMatchObject({
    kind: "recovery",
    request: { failed_tool: "Bash", failed_summary: "npm test broke", diagnosis: "CI will tell" },
  });
  expect(await root(t)).toMatchObject({
    phase: "awaiting_decision",
    approval_id: review.id,
    tail_injected: true,
    failure: { class: "verification", diagnosis_notes: ["Bash cat a", "Bash cat b", "Bash cat c", "Bash cat d"] },
  });
  expect((await t.ran("touch a", false)).guidance).toBeNull();
});

test.each([
  ["npm test", { err_summary: "Command timed out after 2m" }, "transient"],
  ["touch a", {}, "mutation"],
  ["grep nothing a", {}, undefined],
  ...["blocked", "user_rejected", "cancelled", "provider_error"].map((flag) => [
    "npm test",
    { [flag]: true },
    undefined,
  ]),
])("a failed %j with %j is a failure of class %s", async (command, more, failureClass) => {
  const t = await setUp();
  await t.observe(await t.propose(command), false, more);
  expect((await root(t)).failure?.class).toBe(failureClass);
});

test("a failed check may be retried once as such, and a new strategy asks", async () => {
  const t = await setUp();
  expect(said(await t.propose("touch a", { strategy_changed: true }))).toBe("allow routine");
  await t.ran("npm test", false);
  const retry = await t.propose("npm test");
  expect(
    [retry, await t.propose("npm test", { call_id: retry.call_id }), await t.propose("npm test")].map(said),
  ).toEqual(["allow safe_retry", "allow safe_retry", "allow routine"]);
  expect(said(await t.propose("touch b", { expanded_scope: true }))).toBe("review strategy_change");
});

test("three failures stop an operation whatever fails between, and its third proposal stops the episode", async () => {
  const t = await setUp();
  for (const command of ["touch a", "touch b", "touch a", "touch a"]) await t.ran(command, false);
  const first = await t.propose("touch a");
  const repeats = [
    first,
    await t.propose("touch a", { call_id: first.call_id }),
    await t.propose("touch c"),
    await t.propose("touch a"),
    await t.propose("touch a"),
  ];
  expect(repeats.map(said)).toEqual([
    "deny operation_failures",
    "deny operation_failures",
    "allow routine",
    "deny operation_failures",
    "review stopped_op_retries",
  ]);
  expect(await t.agent.get("/counters")).toMatchObject({
    failure_events: 4,
    operation_stops: 1,
    episode_stops_stopped_op_retries: 1,
    human_prompts: 1,
  });
});

test("progress clears the counts, but only a passing check clears the check loop", async () => {
  const t = await setUp();
  const round = async () => {
    await t.ran("touch fix", true);
    return (await t.ran("npm test", false)).episode;
  };
  for (let index = 0; index < 5; index++) await round();
  await t.ran("npm run lint", true);
  for (let index = 0; index < 11; index++) expect(await round()).toMatchObject({ failures: 1, stopped: false });
  expect((await round()).stop_reason).toBe("check_loop");
});

test("six failures stop one task's episode; progress does not lift that, and a person's continue does", async () => {
  const t = await setUp();
  const slow = await t.propose("touch slow");
  expect((await failTimes(t, 6)).episode).toMatchObject({ stopped: true, stop_reason: "episode_failures" });
  expect((await t.observe(slow, true)).episode.stopped).toBe(true);
  expect([await t.propose("ls"), await t.propose("touch a", { task_id: "helper" })].map(said)).toEqual([
    "allow routine",
    "allow routine",
  ]);

  const held = await t.propose("touch a");
  expect([said(held), held.review.kind]).toEqual(["review episode_failures", "recovery"]);
  await t.decide(held.review, "continue");
  expect((await t.observe(held, false)).episode).toMatchObject({ generation: 2, failures: 1, stopped: false });
});

test("once a stopped episode's card has expired the answer is stop, until the user writes", async () => {
  const t = await setUp();
  const earlier = await t.propose("git push");
  await failTimes(t, 6);
  const { review } = await t.propose("touch a");
  for (const each of [earlier.review, review]) {
    await t.lapse(each);
    expect((await t.agent.get(`/reviews/${each.id}`)).outcome).toBe("stop");
  }
  expect(said(await t.propose("touch b"))).toBe("stop episode_failures");
  const start = () => t.agent.post("/runs/run/episodes", { request_id: "m1", reason: "user_message" });
  expect([(await start()).generation, (await start()).generation]).toEqual([2, 2]);
  expect(said(await t.propose("touch b"))).toBe("allow routine");
});

test("an answer to one task's card lifts no other task's stop", async () => {
  const t = await setUp();
  await failTimes(t, 6, { task_id: "helper" });
  await t.decide((await t.propose("git push")).review, "revise");
  expect((await t.propose("touch a")).generation).toBe(2);
  expect(said(await t.propose("touch a", { task_id: "helper" }))).toBe("review episode_failures");
});

test("a result from an earlier episode is recorded and counts for nothing", async () => {
  const t = await setUp();
  const call = await t.propose("npm test");
  await t.agent.put("/runs/run", { mode: "human" });
  expect((await t.observe(call, false)).episode).toMatchObject({ generation: 2, failures: 0 });
  expect(await t.agent.get("/counters")).toMatchObject({
    stale_observations: 1,
    mode_resets: 1,
    episode_rotations: 1,
    failure_events: 0,
  });
});

test("a restore withdraws cards, ends grants, and keeps the failure only as evidence", async () => {
  const t = await setUp();
  await t.decide((await t.propose("git push origin fix")).review, "continue_task");
  await failTimes(t, 6, { task_scope_id: "turn:1" });
  const { review } = await t.propose("touch a");
  await t.agent.post("/runs/run/episodes", { request_id: "r", reason: "restore" });
  expect((await t.agent.get(`/reviews/${review.id}`)).status).toBe("withdrawn");
  expect((await t.agent.get("/grants?status=all")).items).toMatchObject([{ status: "restored" }]);
  expect(await root(t)).toMatchObject({
    phase: "idle",
    failure: null,
    last_failure: { tool: "Bash" },
    episode_stopped: false,
  });
  expect((await t.agent.get("/runs/run/recovery?view=persisted")).tasks.root.last_failure).not.toHaveProperty(
    "task_scope_id",
  );
  expect(said(await t.propose("touch a"))).toBe("allow routine");
});
