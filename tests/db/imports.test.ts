import { randomUUID } from "node:crypto";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readHistory } from "@/lib/formats/read-history";
import { setUp } from "../support/api-server";
import { commitment } from "../support/client";
import { assistant, stepFile, toolResult, toolUse, transcript, user } from "../support/history";

function upload(t, content, id = "old") {
  const { source, details, attempts, calls } = readHistory(
    Buffer.from(typeof content === "string" ? content : JSON.stringify(content)),
    id,
  );
  return t.agent.send("POST", "/imports", { source, run: { id, ...details }, attempts, calls });
}

async function exported(t, id = "old") {
  const response = await fetch(`${t.url}/api/v1/runs/${id}/export`, { headers: { Authorization: `Bearer ${t.key}` } });
  return Object.values(unzipSync(new Uint8Array(await response.arrayBuffer()))).map((bytes) =>
    JSON.parse(strFromU8(bytes)),
  );
}

test("step files are ordered by time, open no review, and export to the same values", async () => {
  const t = await setUp();
  for (const file of [stepFile("late", 30), stepFile("early", 10)]) await upload(t, file);
  expect((await t.agent.get("/runs/old/trail")).items).toMatchObject([
    {
      step_id: "early",
      review: null,
      reconcile: { triggers: ["commitment_not_met"] },
      reported: { supervise: { verdict: "PAUSE" } },
    },
    { step_id: "late" },
  ]);
  expect((await t.agent.get("/reviews")).items).toEqual([]);
  expect(await exported(t)).toEqual([stepFile("early", 10), stepFile("late", 30)]);
});

test("a file imported again as it grows and is overwritten adds only what is new", async () => {
  const t = await setUp();
  const [first, second] = [stepFile("a"), stepFile("a", 20)];
  const counts = [];
  for (const file of [{ pre: first.pre }, first, first, { ...first, pre: second.pre }, second, first]) {
    const { body } = await upload(t, file);
    counts.push([body.attempts_added, body.attempts_extended]);
  }
  expect(counts).toEqual([
    [1, 0],
    [0, 1],
    [0, 0],
    [1, 0],
    [0, 1],
    [0, 0],
  ]);
  expect(await exported(t)).toEqual([second]);
});

test("a file that holds the remains of an earlier attempt exports as it came", async () => {
  const t = await setUp();
  const file = { ...stepFile("a"), pre: stepFile("a", 20).pre };
  await upload(t, file);
  expect((await t.agent.get("/runs/old/steps/a")).post).toBeNull();
  expect(await exported(t)).toEqual([file]);
});

test("a transcript's calls stand under their step, and a longer copy completes them", async () => {
  const t = await setUp();
  const start = [user("Fix it"), assistant([toolUse("c1", "Bash", { command: "npm test" })])];
  await upload(t, transcript(start));
  await upload(t, transcript([...start, toolResult("c1", "boom", true), assistant("It fails")]));
  await upload(t, transcript(start));
  expect(await t.agent.get("/runs/old/attempts/1")).toMatchObject({
    from_transcript: true,
    failed_call_count: 1,
    post: { actual_output: { text: "It fails" } },
  });
  expect((await t.agent.get("/runs/old/calls?position=1")).items).toMatchObject([
    { tool: "Bash", summary: "npm test", success: false },
  ]);
});

test("imported and live runs never mix", async () => {
  const t = await setUp();
  await t.pre("a");
  await upload(t, stepFile("a"));
  expect((await upload(t, stepFile("a"), "run")).body).toMatchObject({ status: 409, code: "run_live" });
  expect((await t.agent.send("POST", "/runs/old/steps/pre", commitment("b"))).body).toMatchObject({
    status: 409,
    code: "run_imported",
  });
  expect((await t.agent.send("PUT", "/runs/old", {})).status).toBe(409);
});

test("a live run exports in the files' own terms", async () => {
  const t = await setUp();
  await t.decide(await t.drift("a", { pre: { interpretation: null }, post: { actual_output: [1] } }), "reorient", {
    note: "Less",
  });
  const timestamp = expect.any(String);
  expect(await exported(t, "run")).toEqual([
    {
      pre: { step_id: "a", instruction: "Do a", interpretation: "", timestamp },
      post: { step_id: "a", actual_output: "[\n  1\n]", met_commitment: false, timestamp },
      reconcile: { step_id: "a", triggers: ["commitment_not_met"], supervise: true, timestamp },
      supervise: { step_id: "a", verdict: "REORIENT", correction: "Less", timestamp },
    },
  ]);
});

test("a transcript shows what would have been asked, and a failed last check", async () => {
  const t = await setUp();
  const calls = [
    ["git push", false],
    ["npm test", true],
  ].flatMap(([command, failed]) => [
    assistant([toolUse(command, "Bash", { command })]),
    toolResult(command, "", failed),
  ]);
  await upload(t, transcript([user("Ship"), ...calls, assistant("All done")]));
  expect((await t.agent.get("/runs/old/calls")).items.map(({ would_be }) => would_be?.reason)).toEqual([
    "high_risk",
    undefined,
  ]);
  expect(await t.agent.get("/runs/old/steps/u0")).toMatchObject({
    reconcile: { triggers: ["failing_check"] },
    review: null,
  });
  expect((await t.agent.get("/counters")).failure_events).toBe(0);
});

test("a recovery file's failure becomes evidence, and nothing else comes back", async () => {
  const t = await setUp();
  const failure = {
    tool: "bash",
    args: { command: "make" },
    err_summary: "boom",
    repeat_count: 3,
    task_scope_id: "goal:1",
  };
  const file = {
    tasks: { root: { phase: "awaiting_decision", failure, pending: {}, approval_id: "7", consecutive_fails: 9 } },
  };
  const { source, runId, failures } = readHistory(Buffer.from(JSON.stringify(file)), "", "old.recovery.json");
  const send = () => t.agent.post("/imports", { source, run: { id: runId }, failures });
  expect([(await send()).failures_added, (await send()).failures_added]).toEqual([1, 0]);
  expect((await t.agent.get("/runs/old/recovery")).tasks.root).toMatchObject({
    phase: "idle",
    failure: null,
    approval_id: null,
    consecutive_fails: 0,
  });
  expect(await t.agent.get("/runs/old/recovery?view=persisted")).toEqual({
    tasks: { root: { phase: "idle", last_failure: failure } },
  });
});

const typed = (prompt, more = {}) => ({
  type: "attachment",
  attachment: { type: "queued_command", commandMode: "prompt", prompt, ...more },
});
const progress = (message) => ({
  type: "progress",
  parentToolUseID: "start",
  data: { type: "agent_progress", agentId: "a1", message },
});

test("a session imported without its typed messages and its sub-agents gains them, and nothing twice", async () => {
  const t = await setUp();
  const lines = [
    user("Fix it"),
    assistant([toolUse("start", "Task", { description: "Look around", prompt: "Look" })]),
    progress(assistant([toolUse("inner", "Bash", { command: "ls" })])),
    progress(toolResult("inner", "No such folder", true)),
    typed([{ type: "text", text: "And the docs" }], { origin: { kind: "human" } }),
    typed("A task has finished", { commandMode: "task-notification" }),
    typed("From a teammate", { origin: { kind: "peer" } }),
    assistant("Both done"),
  ];
  const earlier = transcript(lines.map((line) => (line.message ? line : { type: "system" })));
  const counts = [];
  for (const text of [earlier, transcript(lines), transcript(lines), earlier]) {
    const { body } = await upload(t, text);
    counts.push([body.attempts_added, body.attempts_extended, body.calls_added].join());
  }
  expect(counts).toEqual(["1,0,1", "0,1,1", "0,0,0", "0,0,0"]);
  expect((await t.agent.get("/runs/old/trail")).items).toMatchObject([
    { pre: { instruction: "Fix it\n\nAdded during the turn: And the docs" }, post: { actual_output: "Both done" } },
  ]);
  expect((await t.agent.get("/runs/old/calls?position=1")).items).toMatchObject([
    { tool: "Task" },
    { summary: "ls", source_agent: "Look around", success: false },
  ]);
});

describe("a copied session", () => {
  const push = (id) => [assistant([toolUse(id, "Bash", { command: "git push" })]), toolResult(id, "ok")];
  const shared = [user("Ship"), ...push("c1"), assistant("Pushed")];
  const added = ({ body }) => [body.attempts_added, body.calls_added];

  test("adds only what came after the copy was made", async () => {
    const t = await setUp();
    const [original, copy] = [randomUUID(), randomUUID()];
    await upload(t, transcript(shared), original);
    const longer = transcript([...shared, user("Again"), ...push("c2"), assistant("Pushed again")]);
    expect((await upload(t, longer, copy)).body).toMatchObject({ run_id: copy, copied_from: original });
    expect((await t.agent.get(`/runs/${copy}/trail`)).items).toMatchObject([{ pre: { instruction: "Again" } }]);
    expect((await t.agent.get(`/runs/${copy}/call-log`)).items).toMatchObject([{ call_id: "c2" }]);
    expect(added(await upload(t, longer, copy))).toEqual([0, 0]);
  });

  test("gets no run if it adds nothing, and keeps a step that ended otherwise", async () => {
    const t = await setUp();
    const [original, copy] = [randomUUID(), randomUUID()];
    await upload(t, transcript(shared), original);
    expect((await upload(t, transcript(shared), copy)).body.run_id).toBe(original);
    expect((await t.agent.send("GET", `/runs/${copy}`)).status).toBe(404);
    const forked = transcript([...shared.slice(0, 3), ...push("c2"), assistant("Pushed twice")]);
    expect(added(await upload(t, forked, copy))).toEqual([1, 1]);
  });

  test("is whole under a name that was chosen for it, and in another project", async () => {
    const t = await setUp();
    await upload(t, transcript(shared), randomUUID());
    expect(added(await upload(t, transcript(shared), "named"))).toEqual([1, 1]);
    expect(added(await upload(await setUp(), transcript(shared), randomUUID()))).toEqual([1, 1]);
  });
});

test("a longer copy gives an erased call no result, and an erased step no new call", async () => {
  const t = await setUp();
  const start = [user("Fix it"), assistant([toolUse("c1", "Bash", { command: "npm test" })])];
  await upload(t, transcript(start));
  await t.admin.post("/runs/old/erasures", { everything: true });
  const rest = [toolResult("c1", "MARKER", true), assistant([toolUse("c2", "Bash", { command: "echo MARKER" })])];
  expect((await upload(t, transcript([...start, ...rest]))).body.calls_added).toBe(0);
  for (const path of ["call-log", "recovery?view=persisted", "trail"])
    expect(JSON.stringify(await t.agent.get(`/runs/old/${path}`))).not.toContain("MARKER");
});

test("a worktree that a transcript made counts in later batches", async () => {
  const t = await setUp();
  const edit = (id) => assistant([toolUse(id, "Write", { file_path: "/home/dev/app-fix/a.ts", content: "a" })]);
  const adding = assistant([toolUse("add", "Bash", { command: "git worktree add ../app-fix" })]);
  const lines = [user("Fix it"), edit("before"), adding, toolResult("add", "")];
  await upload(t, transcript(lines));
  await upload(t, transcript([...lines, edit("after")]));
  const { items } = await t.agent.get("/runs/old/call-log");
  expect(items.map(({ checkouts }) => checkouts)).toEqual([undefined, ["/home/dev/app-fix"], ["/home/dev/app-fix"]]);
});
