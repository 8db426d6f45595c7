import { interrupt } from "@langchain/langgraph";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { Holdpoint } from "@/sdk";
import { invokeWithReviews } from "@/sdk/langgraph";
import { setUp } from "../support/api-server";
import { ADAPTERS, ALLOW_ALL, graphOf, startAgent, THREAD } from "../support/frameworks";
import { mcpClient } from "../support/mcp";

const TEXT = "Leave the database alone";
const PATH = "/runs/run/messages";

async function withRun() {
  const t = await setUp();
  await t.agent.put("/runs/run", {});
  return {
    ...t,
    tell: (text = TEXT, more = {}) => t.admin.post(PATH, { text, ...more }),
    statuses: async () => (await t.admin.get(PATH)).items.map(({ status }) => status).reverse(),
  };
}

test("of parallel observations one carries a message, and only its retry gets it again, until it is confirmed", async () => {
  const t = await withRun();
  const calls = await Promise.all(["a", "b", "c", "d"].map((name) => t.propose(`ls ${name}`)));
  const { id } = await t.tell();
  const observeAll = () => Promise.all(calls.map((call) => t.observe(call, true)));
  const replies = await observeAll();
  expect(replies.flatMap(({ guidance }) => guidance ?? [])).toEqual([expect.stringContaining(TEXT)]);
  expect(await observeAll()).toEqual(replies);
  expect((await t.pre("a")).messages).toBeUndefined();
  expect(await t.statuses()).toEqual(["handed_over"]);

  await t.agent.post("/runs/run/receipts", { ids: [id] });
  expect(await t.statuses()).toEqual(["delivered"]);
  expect(JSON.stringify(await observeAll())).not.toContain(TEXT);
  expect((await t.admin.get("/runs/run/conversation")).entries).toContainEqual(
    expect.objectContaining({ moment: expect.objectContaining({ message: expect.objectContaining({ text: TEXT }) }) }),
  );
});

test("a message passes over interrupted calls, sub-agents and a plan that still waits", async () => {
  const t = await withRun();
  const { id } = await t.tell();
  await t.observe(await t.propose("ls"), false, { cancelled: true });
  await t.ran("ls", true, { task_id: "a1", source_agent: "Explore" });
  const { review } = await t.pre("a", { hold: true });
  await t.agent.post("/runs/run/receipts", { ids: [id] });
  expect(await t.statuses()).toEqual(["waiting"]);
  await t.decide(review, "continue");
  expect((await t.pre("a", { hold: true })).messages).toMatchObject([{ id, text: TEXT }]);
});

test("messages go in order, a few at a time, and only so many may wait", async () => {
  const t = await withRun();
  for (let index = 0; index < 20; index++) await t.tell(String(index));
  await expect(t.tell()).rejects.toThrow(/20 messages already wait/);
  const textsOf = async (step) => (await t.pre(step)).messages.map(({ text }) => text).join("");
  expect([await textsOf("a"), await textsOf("b"), await textsOf("a")]).toEqual(["0123", "4567", "0123"]);
});

test("a message is sent once, can be withdrawn while it waits, and says when the run ended first", async () => {
  const t = await withRun();
  await expect(t.tell(" ")).rejects.toThrow(/needs text/);
  const first = await t.tell(TEXT, { request_id: "r" });
  expect(await t.tell(TEXT, { request_id: "r" })).toEqual(first);
  await t.admin.delete(`${PATH}/${first.id}`);
  expect((await t.ran("ls", true)).guidance).toBeNull();
  for (const path of [PATH, "/runs/run/outline", "/runs/run/conversation"])
    expect(JSON.stringify(await t.agent.get(path))).not.toContain(TEXT);

  const second = await t.tell();
  const call = await t.propose("ls");
  await t.agent.post("/runs/run/end", { status: "completed" });
  expect((await t.observe(call, true)).guidance).toBeNull();
  expect(await t.statuses()).toEqual(["withdrawn", "run_ended"]);
  await expect(t.tell()).rejects.toThrow(/run_ended/);

  await t.agent.put("/runs/run", {});
  expect((await t.ran("ls", true)).guidance).toContain(TEXT);
  await expect(t.admin.delete(`${PATH}/${second.id}`)).rejects.toThrow(/already handed/);
});

test("a message is exported, is audited without its text, and once erased goes to nobody", async () => {
  const t = await withRun();
  const { id } = await t.tell();
  await t.pre("a");
  await t.tell();
  const zip = await fetch(`${t.url}/api/v1/runs/run/export`, { headers: { Authorization: `Bearer ${t.key}` } });
  expect(strFromU8(unzipSync(new Uint8Array(await zip.arrayBuffer()))["messages/run.ndjson"])).toContain(TEXT);
  const audit = JSON.stringify(await t.admin.get("/audit?topic=all"));
  expect(audit).toMatch(/message\.handed_over.*message\.sent/);
  expect(audit).not.toContain(TEXT);

  await t.admin.post("/runs/run/erasures", { message_id: id });
  expect((await t.pre("a")).messages).toBeUndefined();
  await t.admin.post("/runs/run/erasures", { everything: true });
  expect(JSON.stringify([await t.admin.get(PATH), await t.pre("b")])).not.toContain(TEXT);
  expect(await t.statuses()).toEqual(["handed_over", "withdrawn"]);
});

const WITHOUT_TOOL_MESSAGES = ["run.guard", "LangGraph, Agent Inbox"];

test.each(Object.keys(ADAPTERS).filter((name) => !WITHOUT_TOOL_MESSAGES.includes(name)))(
  "%s tells the model once, and confirms it",
  async (name) => {
    const t = await withRun();
    await t.tell();
    const agent = await startAgent(t, name, { options: { hold: true }, calls: ['{"amount": 1}', '{"amount": 2}'] });
    for (const card of [await agent.nextCard(), await agent.nextCard()]) await t.decide(card, "continue");
    expect((await agent.told).join().split(TEXT)).toHaveLength(2);
    await expect.poll(t.statuses).toEqual(["delivered"]);
  },
);

test("a graph without tool messages gets a message with its next approval", async () => {
  const t = await withRun();
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  await t.tell();
  const request = { action_request: { action: "pay", args: {} }, config: ALLOW_ALL };
  const other = { configurable: { thread_id: "other" } };
  const approve = async (config) => {
    const once = graphOf({ pay: () => interrupt([request])[0].remark ?? null });
    const done = invokeWithReviews(run, once, { said: [] }, config);
    await t.decide(await t.nextReview(), "continue");
    return (await done).said;
  };
  expect([await approve(THREAD), await approve(other)]).toEqual([[null], [expect.stringContaining(TEXT)]]);
  expect(await t.statuses()).toEqual(["handed_over"]);
});

test("the SDK keeps a message that has no way to the model yet, and confirms nothing by itself", async () => {
  const t = await withRun();
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  await t.tell("First");
  await run.step({ step_id: "a", instruction: "Look", interpretation: "Look" }, async () => {
    await t.tell("Second");
    await run.guard("Read", { file_path: "a" }, () => "");
    return { actual_output: "", met_commitment: true };
  });
  const { text, confirm } = run.inbox.take();
  expect([text, run.inbox.take().text]).toEqual([expect.stringMatching(/First.*Second/s), ""]);
  expect(await t.statuses()).toEqual(["handed_over", "handed_over"]);
  await confirm();
  expect(await t.statuses()).toEqual(["delivered", "delivered"]);
});

test("over MCP, a step brings the message and the model confirms it", async () => {
  const t = await withRun();
  const { call } = await mcpClient(t);
  const { id } = await t.tell();
  const commit = (step_id) => call("commit_step", { run_id: "run", step_id, instruction: "Go", interpretation: "Go" });
  expect((await commit("a")).messages).toMatchObject([{ id, text: TEXT }]);
  await call("confirm_messages", { run_id: "run", ids: [id] });
  expect([(await commit("b")).messages, await t.statuses()]).toEqual([undefined, ["delivered"]]);
});
