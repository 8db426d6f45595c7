import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { getRequestListener } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { admitPageBody } from "@/cli/host/page-bodies";
import { dump } from "@/db/dump";
import { readMigrations } from "@/db/migrate";
import { createApi } from "@/lib/api/app";
import { BodyBudget } from "@/lib/api/body-budget";
import { runtime } from "@/lib/server/runtime";
import { parseExact, stringifyExact } from "@/lib/text/json";
import { setUp } from "../support/api-server";
import { commitment, httpClient, newProject } from "../support/client";

const MIB = 1024 * 1024;
const large = (step) => commitment(step, { approach: "x".repeat(MIB / 2) });

/** The API with a budget of its own. Any other address stands for a server action. */
async function serveWith(limits) {
  await setUp();
  const bodies = new BodyBudget({ totalBytes: 2 * MIB, bytesForOneSender: MIB, waitMs: 200, ...limits });
  const api = getRequestListener(createApi(runtime(), bodies).fetch, { overrideGlobalObjects: false });
  const server = createServer(async (incoming, response) => {
    if (incoming.url.startsWith("/api")) api(incoming, response);
    else if (await admitPageBody({ services: runtime(), bodies }, incoming, response))
      incoming.resume().on("end", () => response.end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;

  /** Resolves once an upload of 1 MiB, which never ends, has its room. */
  async function stall(key, path = "/api/v1/runs/run/steps/pre") {
    const headers = { Authorization: `Bearer ${key}`, "Content-Length": MIB };
    const upload = request(url + path, { method: "POST", headers }).on("error", () => {});
    const { reserve } = bodies;
    await new Promise((resolve) => {
      bodies.reserve = (...args) => reserve.apply(bodies, args).finally(resolve);
      upload.write(" ".repeat(MIB / 2));
    });
    bodies.reserve = reserve;
    return upload;
  }
  return { url, stall };
}

test("a key whose uploads stall is refused more large ones, and holds up nothing else", async () => {
  const { url, stall } = await serveWith();
  const [hog, other] = [await newProject(url), await newProject(url)];
  const upload = await stall(hog.key);

  const refused = await hog.agent.send("POST", "/runs/run/steps/pre", large("a"));
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
  expect(refused.body.detail).toContain("too many large requests");
  expect((await hog.propose("git status")).route).toBe("allow");
  await other.agent.post("/runs/run/steps/pre", large("a"));

  upload.destroy();
  await expect.poll(async () => (await hog.agent.send("POST", "/runs/run/steps/pre", large("a"))).status).toBe(200);
});

test("when all the room is taken, a large body gets 503 and a small one passes, also in chunks", async () => {
  const { url, stall } = await serveWith();
  for (const _ of [1, 2]) await stall((await newProject(url)).key);
  const { agent } = await newProject(url);
  expect((await agent.send("POST", "/runs/run/steps/pre", large("a"))).body).toMatchObject({
    status: 503,
    code: "busy",
  });
  const chunked = { body: new Blob([JSON.stringify(commitment("a"))]).stream(), duplex: "half" };
  expect((await agent.send("POST", "/runs/run/steps/pre", undefined, chunked)).status).toBe(200);
});

test("an upload that falls silent gets 408, and gives up its room", async () => {
  const { url, stall } = await serveWith({ silenceMs: 1_000 });
  const { key, agent } = await newProject(url);
  const [response] = await once(await stall(key), "response");
  expect(JSON.parse(await text(response))).toMatchObject({ status: 408, code: "upload_stalled" });
  await agent.post("/runs/run/steps/pre", large("a"));
});

test("large bodies beyond a key's share wait, and all are stored whole", async () => {
  const { url } = await serveWith({ waitMs: 20_000 });
  const { agent } = await newProject(url);
  const steps = ["a", "b", "c", "d"];
  await Promise.all(steps.map((step) => agent.post("/runs/run/steps/pre", large(step))));
  const { items } = await agent.get("/runs/run/trail");
  expect(items.map(({ pre }) => pre.approach.length)).toEqual(steps.map(() => MIB / 2));
});

test("the bodies of server actions draw on the budget too", async () => {
  const { url, stall } = await serveWith();
  const act = async (bytes) => (await fetch(`${url}/page`, { method: "POST", body: "x".repeat(bytes) })).status;
  const upload = await stall("", "/page");
  expect([await act(MIB / 2), await act(100)]).toEqual([429, 200]);
  upload.destroy();
  await expect.poll(() => act(MIB / 2)).toBe(200);
});

test("senders take turns, one body at a time", async () => {
  const bodies = new BodyBudget();
  const happened = [];
  async function handle(sender) {
    const room = await bodies.reserve(sender, MIB);
    await room.takeTurn();
    happened.push(sender);
    await new Promise(setImmediate);
    happened.push("done");
    room.release();
  }
  await Promise.all(["hog", "hog", "hog", "other"].map(handle));
  expect(happened.join(" ")).toBe("hog done other done hog done hog done");
});

test("a body holds at most 250,000 values", async () => {
  const { url, key } = await setUp();
  const observe = (count) =>
    httpClient(url, key).send("POST", "/runs/run/observations", {
      call_id: `${count}`,
      tool: "Read",
      success: true,
      output: Array(count - 4).fill(0),
    });
  expect((await observe(250_000)).status).toBe(200);
  expect((await observe(250_001)).body).toMatchObject({ status: 413, detail: expect.stringContaining("250,000") });
});

test("a run of over 32 MiB is refused as one download", async () => {
  const { pre, agent } = await setUp();
  for (const step of ["a", "b", "c", "d", "e"]) await pre(step, { approach: "x".repeat(7 * MIB) });
  expect((await agent.send("GET", "/runs/run/export")).body).toMatchObject({
    status: 413,
    detail: expect.stringContaining("holdpoint export"),
  });
});

test("writes go on while a backup is written out, and are not in it", async () => {
  const { db, pre } = await setUp();
  await pre("made-before-backup");
  const seen = new Set();
  await dump(db, readMigrations("db/migrations"), undefined, async (lines) => {
    if (lines.startsWith('{"holdpoint_backup"')) await pre("made-during-backup");
    for (const [step] of lines.matchAll(/made-\w+-backup/g)) seen.add(step);
  });
  expect([...seen]).toEqual(["made-before-backup"]);
});

test("a bulky call is held, answered again and observed with its arguments whole", async () => {
  const { agent, admin } = await newProject((await serveWith()).url);
  const args = `{"id":9007199254740993,"text":"${"é😀".repeat(60_000)}"}`;
  const send = (kind, rest) => agent.send("POST", `/runs/run/${kind}`, Buffer.from(`{"call_id":"a",${rest}}`));
  for (const _ of ["first", "again"]) {
    const held = await send("proposals", `"tool":"pay","args":${args}`);
    expect([held.body.route, held.text.includes(`"args":${args}`)]).toEqual(["review", true]);
  }
  await send("observations", `"success":false,"output":${args}`);
  const { failure } = (await agent.get("/runs/run/recovery")).tasks.root;
  expect(failure).not.toHaveProperty("args");
  expect(failure.output_excerpt).toMatch(/^….{900,}é😀"\n\}$/u);
  for (const field of ["args", "output"]) {
    const { text } = await admin.send("GET", `/runs/run/calls/a/${field}`);
    expect(stringifyExact(parseExact(text)) === args, field).toBe(true);
  }
});
