import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Holdpoint } from "@/sdk";
import { setUp } from "../support/api-server";
import { mcpClient } from "../support/mcp";

async function withContext() {
  const t = await setUp();
  return { ...t, context: new Holdpoint({ url: t.url, key: t.key }).context("a/b 日本") };
}

const TASK = { id: "1", title: "Add the column", status: "in_progress" };

test("what is not given carries over, notes aside, exactly; and the diff names each change", async () => {
  const { context } = await withContext();
  const first = await context.save({
    notes: "One",
    phase: "plan",
    tasks: [TASK],
    variables: { account: 9007199254740993n, gone: 1, odd: "\u0000\ud83d" },
    dependencies: [{ name: "api", status: "down" }],
  });
  await context.save({
    tasks: [{ ...TASK, status: "completed" }],
    set_variables: { gone: null, fresh: true },
    dependencies: [],
  });
  expect(await context.load()).toMatchObject({
    notes: null,
    phase: "plan",
    variables: { account: 9007199254740993n, odd: "\u0000\ud83d" },
  });
  expect(await context.load(first.id)).toEqual(first);
  expect((await context.diff()).changes.map(({ field, name, change }) => `${change} ${field} ${name}`)).toEqual([
    "changed tasks 1",
    "added variables fresh",
    "removed variables gone",
    "removed dependencies api",
  ]);
});

test("concurrent saves lose nothing, a retry adds nothing, and pruning keeps the newest", async () => {
  const { context } = await withContext();
  await Promise.all([..."abcdeff"].map((name) => context.save({ set_variables: { [name]: 1 }, request_id: name })));
  const { items } = await context.list();
  expect([Object.keys((await context.load()).variables).length, items.length]).toEqual([6, 6]);
  expect((await context.prune(2)).removed.sort()).toEqual(
    items
      .slice(2)
      .map(({ id }) => id)
      .sort(),
  );
  expect([(await context.prune()).removed.length, (await context.prune(0)).removed.length]).toEqual([0, 2]);
});

test("a run gives tasks and outputs, which its erasure takes back", async () => {
  const t = await withContext();
  await t.pre("a");
  await t.post("a");
  await t.drift("b");
  await t.pre("c");
  const { tasks, recent_outputs } = await t.context.save({ run_id: "run" });
  expect([tasks.map(({ status }) => status), recent_outputs]).toEqual([
    ["completed", "blocked", "in_progress"],
    ["Did a", "Did b"],
  ]);
  await t.context.save({ phase: "later" });
  await t.admin.post("/runs/run/erasures", { position: 1 });
  expect(JSON.stringify(await t.context.load())).not.toMatch(/Did a|Do a/);
});

test("an agent gets its secret back; a viewer, a diff and another project do not", async () => {
  const [t, other] = [await setUp(), await setUp()];
  for (const token of ["first-value", "second-value"])
    await t.agent.post("/contexts/app/snapshots", { variables: { token }, notes: `Using ${token}` });
  const viewer = await t.person("viewer");
  expect((await t.agent.get("/contexts/app/snapshots/latest")).variables.token).toBe("second-value");
  for (const path of ["snapshots/latest", "snapshots", "diff", "summary?level=FULL"])
    expect((await viewer.send("GET", `/contexts/app/${path}`)).text).toMatch(/^(?!.*-value).*\[masked\]/);
  expect((await other.agent.send("GET", "/contexts/app/snapshots/latest")).status).toBe(404);
});

test("the queue goes by priority, then age, and twenty concurrent pops of twenty return each once", async () => {
  const { queue } = (await withContext()).context;
  for (let index = 0; index < 20; index++) await queue.add(`Do ${index}`, { priority: index % 2 });
  const { items } = await queue.list();
  expect([items[0], items[1], items[10]].map(({ instruction }) => instruction)).toEqual(["Do 1", "Do 3", "Do 0"]);
  const popped = await Promise.all(items.map((_, index) => queue.pop({ request_id: `pop-${index}` })));
  expect(popped.map(({ id }) => id).sort()).toEqual(items.map(({ id }) => id).sort());
  expect([await queue.pop(), await queue.pop({ request_id: "pop-3" })]).toEqual([null, popped[3]]);
});

test("a leased instruction comes back when its holder goes silent, who then cannot renew it", async () => {
  const { queue } = (await withContext()).context;
  const { id } = await queue.add("Go");
  await queue.pop({ request_id: "first", lease_seconds: 60 });
  expect(await queue.pop()).toBeNull();
  await queue.renew(id, { request_id: "first", lease_seconds: 1 });
  await sleep(1_100);
  expect((await queue.pop({ lease_seconds: 60 })).id).toBe(id);
  await expect(queue.renew(id, { request_id: "first", lease_seconds: 60 })).rejects.toThrow("someone else");
});

test("MCP tools save, summarise and pop", async () => {
  const { call } = await mcpClient(await setUp());
  const context = "app";
  await call("save_snapshot", { context, tasks: [TASK] });
  await call("add_instruction", { context, instruction: "Go" });
  expect((await call("summarise_snapshot", { context })).text).toContain("Active task: Add the column");
  expect((await call("pop_instruction", { context })).item.instruction).toBe("Go");
});
