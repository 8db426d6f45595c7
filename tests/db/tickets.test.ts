import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { tickets } from "@/db/schema";
import { verdictOf } from "@/lib/wording/resume-verdict";
import { Holdpoint } from "@/sdk";
import { setUp } from "../support/api-server";
import { mcpClient } from "../support/mcp";
import { handoff, SPEC } from "../support/tickets";

test("of concurrent writers one wins, the others are told, and the chain stays one line", async () => {
  const t = await setUp();
  const { task_url, ticket_id } = await t.agent.post("/tickets", SPEC);
  await t.agent.post("/handoffs", handoff(task_url));
  const replies = await Promise.all(
    [..."abcdef"].map((id) => t.agent.send("POST", "/handoffs", handoff(task_url, { id, predecessor_id: "one" }))),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409, 409]);
  expect(await t.admin.get(`/tickets/${ticket_id}/view`)).toMatchObject({
    resume: { condition: "RESUME_CONDITION_READY" },
    chain: [{}, {}],
  });
  expect(await t.events("handoff.written")).toHaveLength(2);
});

test("the SDK hands off without a revision, and run, board and ticket know of one another", async () => {
  const t = await setUp();
  const holdpoint = new Holdpoint({ url: t.url, key: t.key });
  const first = await holdpoint.tickets.create({ ...SPEC, repository: "acme/shop" });
  const { task_url, ticket_id, linked_dependencies } = await holdpoint.tickets.create({
    ...SPEC,
    dependencies: [{ issue_url: first.task_url, condition: "COMPLETED" }],
  });
  expect([task_url, linked_dependencies]).toEqual([`${t.url}/tickets/${ticket_id}`, [first.task_url]]);
  await holdpoint.run("run", { task_url });
  await holdpoint.tickets.handOff({
    task_url,
    owner: "a",
    status: "BLOCKED",
    blockers: ["No \u0000 access"],
    next_action: "Ask",
  });
  const elsewhere = task_url.replace(t.url, "https://holdpoint.example");
  expect(await holdpoint.tickets.resume(elsewhere, { revision: "b".repeat(40) })).toMatchObject({
    condition: "RESUME_CONDITION_READY",
    checkpoint: { blockers: ["No \u0000 access"] },
  });
  expect((await holdpoint.tickets.resume(task_url, { max_age_seconds: 0 })).condition).toBe("RESUME_CONDITION_STALE");
  expect((await t.admin.get("/tickets?status=blocked")).items).toMatchObject([
    { id: ticket_id, condition: "RESUME_CONDITION_READY" },
  ]);
  expect(await t.admin.get("/runs/run/outline")).toMatchObject({
    ticket: { id: ticket_id },
    moments: [{ type: "handoff.written" }],
  });
  expect((await t.admin.get(`/tickets/${ticket_id}/view`)).runs).toMatchObject([{ id: "run" }]);
});

test("MCP tools create, write and resume", async () => {
  const { client, call } = await mcpClient(await setUp());
  expect((await client.listTools()).tools.find(({ name }) => name === "write_handoff").inputSchema.required).toContain(
    "next_action",
  );
  const { task_url } = await call("create_ticket", SPEC);
  await call("write_handoff", handoff(task_url));
  expect((await call("resume_handoff", { task_url })).checkpoint.id).toBe("one");
});

test("bad handoffs are named, and another project learns nothing of a ticket", async () => {
  const [t, other] = [await setUp(), await setUp()];
  const { task_url } = await t.agent.post("/tickets", SPEC);
  const refusal = async (more, who = t) => (await who.agent.send("POST", "/handoffs", handoff(task_url, more))).body;
  expect((await refusal({ status: "OPERATOR" })).errors).toMatchObject([{ path: "blockers" }]);
  expect((await refusal({ owner: "é".repeat(65) })).detail).toContain("128 bytes");
  expect((await refusal({ decisions: ["x".repeat(40_000), "y".repeat(40_000)] })).detail).toContain("60000 bytes");
  expect((await refusal({ task_url: "https://github.com/acme/shop/pull/1" })).status).toBe(422);
  expect((await refusal({ task_url: "https://github.com/acme/shop/issues/1" })).detail).toContain(
    "HOLDPOINT_GITHUB_TOKEN",
  );
  expect((await refusal({}, other)).status).toBe(404);
  expect(await other.agent.get(`/handoffs/resume?task_url=${task_url}`)).toMatchObject({
    condition: "RESUME_CONDITION_SOURCE_ERROR",
    issue: null,
  });
});

const DONE = { status: "DONE", evidence: [{ description: "Tests", url: "https://ci.example/1", result: "Passed" }] };
const resume = (t, { task_url }) => t.agent.get(`/handoffs/resume?task_url=${task_url}`);

test.each([
  [{ status: "ACTIVE" }, "RESUME_CONDITION_READY"],
  [{ status: "BLOCKED", blockers: ["No access"] }, "blocked"],
  [{ status: "OPERATOR", blockers: ["Which rate?"] }, "needs_answer"],
  [DONE, "done"],
])("a current handoff is READY whatever its status, but %j reads as %s", async (fields, verdict) => {
  const t = await setUp();
  const ticket = await t.agent.post("/tickets", SPEC);
  await t.agent.post("/handoffs", handoff(ticket.task_url, fields));
  const record = await resume(t, ticket);
  expect([record.condition, verdictOf(record)]).toEqual(["RESUME_CONDITION_READY", verdict]);
});

test("a ticket is safe to resume only while all that blocks it is known to be finished", async () => {
  const t = await setUp();
  const [first, stackable] = [await t.agent.post("/tickets", SPEC), await t.agent.post("/tickets", SPEC)];
  const dependencies = [
    { issue_url: first.task_url, condition: "IMPLEMENTATION_MERGED" },
    { issue_url: stackable.task_url, condition: "STACKED_OR_MERGED" },
  ];
  const ticket = await t.agent.post("/tickets", { ...SPEC, dependencies });
  const state = async () => [verdictOf(await resume(t, ticket)), (await t.admin.get("/tickets")).items[0].waits_for];
  expect(verdictOf(await t.agent.post("/handoffs", handoff(ticket.task_url)))).toBe("current");
  expect(await resume(t, ticket)).toMatchObject({
    condition: "RESUME_CONDITION_READY",
    unfinished_dependencies: [{ issue_url: first.task_url, reason: "It is not finished." }],
  });
  expect(await state()).toEqual(["waits_for_dependency", 1]);
  await t.agent.post("/handoffs", handoff(first.task_url, DONE));
  expect(await state()).toEqual(["RESUME_CONDITION_READY", 0]);
  await t.admin.send("DELETE", `/tickets/${first.ticket_id}`);
  expect(await state()).toEqual(["waits_for_dependency", 1]);
});

test("the board marks a handoff over a day old although nobody has opened it", async () => {
  const t = await setUp();
  const conditions = async () => (await t.admin.get("/tickets")).items.map(({ condition }) => condition.slice(17));
  const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000);
  for (const recorded_at of [hoursAgo(25), hoursAgo(23), hoursAgo(-1), "0000-01-01T00:00:00Z"])
    await t.agent.post("/handoffs", handoff((await t.agent.post("/tickets", SPEC)).task_url, { recorded_at }));
  expect(await conditions()).toEqual(["STALE", "STALE", "READY", "STALE"]);

  // As a released version stored them.
  await t.db
    .update(tickets)
    .set({ tipRecordedMs: null, updatedAt: hoursAgo(25) })
    .where(eq(tickets.projectPk, t.projectPk));
  expect(await conditions()).toEqual(["STALE", "STALE", "STALE", "STALE"]);
});
