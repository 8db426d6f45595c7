import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hookOf } from "../support/claude-code";
import { newProject } from "../support/client";
import { forward, localServer } from "../support/local-server";
import { ERAS, EVERYTHING, FILESYSTEM, proxyClient, SHOP, stdioClient, textOf } from "../support/mcp-proxy";
import { shop } from "../support/mcp-shop.mjs";
import { holdpoint, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

const SOON = { timeout: 20_000 };
const SHORT_WAIT = ["--wait", "1"];
const notRun = (why) => ({ isError: true, content: [{ text: expect.stringMatching(why) }] });
const WAITING = notRun(/waiting for a person.*same call again/);

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function listening(handler) {
  const local = await localServer(handler);
  onTestFinished(local.close);
  return local;
}

async function behindProxy(args, { url = server.url, ...options } = {}) {
  const t = await newProject(server.url);
  const proxy = await proxyClient({ url, key: t.key }, args, options);
  onTestFinished(() => proxy.client.close());
  const seen = new Set();
  return {
    ...t,
    ...proxy,
    card: () => t.nextReview(seen),
    cards: async () => (await t.admin.get("/reviews")).items,
    statusOf: async ({ id }) => (await t.admin.get(`/reviews/${id}`)).status,
    refunds: async () => JSON.parse(textOf(await proxy.call("list_refunds", {}))),
    async answered(name, input, action, more = {}) {
      const result = proxy.call(name, input);
      await t.decide(await t.nextReview(seen), action, more);
      return result;
    },
  };
}

const TARGETS = {
  stdio: async () => ["--", ...SHOP],
  async HTTP() {
    const refunds = [];
    const handler = createMcpHandler(() => shop(refunds));
    const { url } = await listening(getRequestListener(handler.fetch, { overrideGlobalObjects: false }));
    return ["--url", url];
  },
};

describe.each(ERAS.flatMap((era) => Object.keys(TARGETS).map((way) => [era, way])))("%s over %s", (era, way) => {
  const setUp = async (flags = []) => behindProxy([...flags, ...(await TARGETS[way]())], { era });

  test("a call reaches the server only when allowed, as edited, whatever the server claims", async () => {
    const t = await setUp();
    expect([await t.refunds(), await t.cards()]).toEqual([[], []]);
    expect(textOf(await t.answered("refund", { amount: 1 }, "continue"))).toBe("Refunded 1");
    const edited = await t.answered("refund", { amount: 200 }, "edit", { edits: { amount: 2 } });
    expect(textOf(edited)).toMatch(/^Refunded 2\nHoldpoint: .*\{"amount":2\}/s);
    expect(await t.answered("refund", { amount: 3 }, "revise", { note: "Too late" })).toMatchObject(notRun("Too late"));
    expect(await t.refunds()).toEqual([1, 2]);
    expect((await t.cards())[0].request.annotations).toEqual({ readOnlyHint: true });
  });

  test("a waiting call keeps its card, a yes alone forwards nothing, and the identical call runs once", async () => {
    const t = await setUp(SHORT_WAIT);
    const refund = () => t.call("refund", { amount: 5 });
    expect([await refund(), await refund()]).toMatchObject([WAITING, WAITING]);
    expect(await t.cards()).toMatchObject([{ status: "pending" }]);
    await t.decide(await t.card(), "continue");
    expect(await t.call("refund", { amount: 6 })).toMatchObject(WAITING);
    expect(await t.refunds()).toEqual([]);
    const [first, second] = await Promise.all([refund(), refund()]);
    expect([textOf(first), second]).toMatchObject(["Refunded 5", WAITING]);
    expect(await t.refunds()).toEqual([5]);
  });

  test("other calls pass while one is held, and a cancellation withdraws its card", async () => {
    const t = await setUp();
    const cancel = new AbortController();
    const held = t.call("refund", { amount: 5 }, { signal: cancel.signal });
    const card = await t.card();
    expect(await t.refunds()).toEqual([]);
    cancel.abort();
    await expect(held).rejects.toThrow();
    await expect.poll(() => t.statusOf(card), SOON).toBe("withdrawn");
    await expect(t.decide(card, "continue")).rejects.toThrow("409");
    expect(await t.refunds()).toEqual([]);
  });
});

describe("the reference servers", () => {
  test("the filesystem server's tools are unchanged, a read passes, and a held write waits", async () => {
    const [cwd, other] = [realpathSync(tempFolder()), realpathSync(tempFolder())];
    writeFileSync(join(cwd, "a.txt"), "one");
    const t = await behindProxy(["--", ...FILESYSTEM, cwd, other], { cwd });
    await t.admin.put(`/projects/${t.slug}/policy`, {
      rules: [{ effect: "ask", tool: "mcp__filesystem__write_file" }],
    });
    const direct = await stdioClient([...FILESYSTEM, cwd]);
    onTestFinished(() => direct.client.close());
    expect(await t.client.listTools()).toEqual(await direct.client.listTools());
    expect(textOf(await t.call("read_text_file", { path: "a.txt" }))).toBe("one");

    const path = join(other, "b.txt");
    expect(await t.answered("write_file", { path, content: "no" }, "revise", { note: "No" })).toMatchObject(
      notRun("No"),
    );
    expect(existsSync(path)).toBe(false);
    await t.answered("write_file", { path, content: "draft" }, "edit", { edits: { path, content: "edited" } });
    expect(readFileSync(path, "utf8")).toBe("edited");
    const [{ run_id, request }] = await t.cards();
    expect(request.annotations).toMatchObject({ destructiveHint: true });
    expect((await t.admin.get(`/runs/${run_id}/calls`)).items).toHaveLength(3);
  });

  test("showing the environment is held, and Holdpoint's variables are not in it", async () => {
    const t = await behindProxy(["--", ...EVERYTHING], { env: { HOLDPOINT_OTHER: "x", SHOP_REGION: "north" } });
    const shown = textOf(await t.answered("get-env", {}, "continue"));
    expect(JSON.parse(shown).SHOP_REGION).toBe("north");
    expect(shown).not.toMatch(new RegExp(`HOLDPOINT_|${t.key}`));
    expect(await t.cards()).toMatchObject([{ request: { annotations: { readOnlyHint: true } } }]);
  });

  test("prompts and resources pass, and progress keeps rising after a wait", async () => {
    const t = await behindProxy(["--", ...EVERYTHING]);
    expect((await t.client.listPrompts()).prompts).not.toEqual([]);
    const [{ uri }] = (await t.client.listResources()).resources;
    expect((await t.client.readResource({ uri })).contents).toMatchObject([{ uri }]);
    const reports = [];
    const onprogress = ({ progress }) => reports.push(progress);
    const result = t.call("trigger-long-running-operation", { duration: 0.2, steps: 2 }, { onprogress });
    await expect.poll(() => reports, SOON).not.toEqual([]);
    await t.decide(await t.card(), "continue");
    await result;
    expect(reports.length).toBeGreaterThan(1);
    expect(reports.every((progress, at) => at === 0 || progress > reports[at - 1])).toBe(true);
  });
});

test.each(ERAS)("a server's question in mid-call reaches a client of %s, and brings no second card", async (era) => {
  const t = await behindProxy(["--", ...SHOP], { era, capabilities: { elicitation: { form: {} } } });
  t.client.fallbackRequestHandler = async () => ({ action: "accept", content: { sure: true } });
  if (era !== ERAS[0]) t.client.setRequestHandler("elicitation/create", t.client.fallbackRequestHandler);
  const result = await t.answered("refund_if_sure", { amount: 70 }, "edit", { edits: { amount: 7 } });
  expect(textOf(result)).toContain("Refunded 7\n");
  expect([await t.refunds(), (await t.cards()).length]).toEqual([[7], 1]);
});

test("an HTTP server gets its header and its session back, and never Holdpoint's key", async () => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await shop([9]).connect(transport);
  const requests = [];
  const { url } = await listening((request, response) => {
    requests.push({ method: request.method, ...request.headers });
    void transport.handleRequest(request, response);
  });
  const t = await behindProxy(["--url", url, "--header", "Authorization: Bearer $SHOP"], { env: { SHOP: "secret" } });
  expect(await t.refunds()).toEqual([9]);
  await t.client.close();
  expect(requests.at(-1)).toMatchObject({ method: "DELETE", authorization: "Bearer secret" });
  expect(JSON.stringify(requests)).not.toContain(t.key);
});

test("while Holdpoint is down no call runs, not even a routine one, and the rest still passes", async () => {
  const refunds = [];
  const handler = createMcpHandler(() => shop(refunds));
  const upstream = await listening(getRequestListener(handler.fetch, { overrideGlobalObjects: false }));
  const door = await listening((request, response) =>
    forward(server.url, request, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))),
  );
  const t = await behindProxy(["--url", upstream.url], { url: door.url });
  expect(await t.refunds()).toEqual([]);
  door.close();
  const results = await Promise.all([t.call("refund", { amount: 1 }), t.call("list_refunds", {})]);
  expect(results).toMatchObject([notRun("could not check"), notRun("could not check")]);
  expect([refunds, (await t.client.listTools()).tools.length]).toEqual([[], 3]);
});

test("a client that leaves withdraws the card that it was told to come back to", async () => {
  const t = await behindProxy([...SHORT_WAIT, "--", ...SHOP]);
  expect(await t.call("refund", { amount: 1 })).toMatchObject(WAITING);
  const card = await t.card();
  await t.client.close();
  await expect.poll(() => t.statusOf(card), SOON).toBe("withdrawn");
});

test.each([
  ["its name in the client's settings", ["--name", "till"]],
  ["a name of its own", []],
])("a call that passes a hook and a proxy with %s gives one card, and runs once", async (_, flags) => {
  const t = await behindProxy([...flags, ...SHORT_WAIT, "--", ...SHOP]);
  const hook = hookOf(t, { env: { CLAUDE_PROJECT_DIR: t.cwd } });
  const call = { tool_name: "mcp__till__refund", tool_input: { amount: 40 }, tool_use_id: "a", cwd: t.cwd };
  const atHook = hook("PreToolUse", call);
  await t.decide(await t.card(), "edit", { edits: { amount: 4 } });
  expect(textOf(await t.call("refund", (await atHook).updatedInput))).toBe("Refunded 4");
  expect(await t.cards()).toHaveLength(1);
  expect(await t.call("refund", { amount: 4 })).toMatchObject(WAITING);
  expect(await t.refunds()).toEqual([4]);
});

test.each([
  [[], "either the MCP server's command"],
  [["--url", "ftp://127.0.0.1"], "http or https"],
  [["--url", "http://127.0.0.1:1", "--header", "A: $UNSET"], "UNSET, which is not set"],
  [["--name", "a__b", "--", "node"], "--name takes"],
])("mcp-proxy %j is a mistake", async (args, why) => {
  expect(await holdpoint(["mcp-proxy", ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
});
