// What the MCP proxy adds to a routine call: round trips to Holdpoint before the call is forwarded, and time.
import { realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { AGENT_KEY } from "../tests/support/client";
import { forward, localServer } from "../tests/support/local-server";
import { FILESYSTEM, proxyClient, stdioClient, textOf } from "../tests/support/mcp-proxy";
import { shop } from "../tests/support/mcp-shop.mjs";
import { startServer } from "../tests/support/server-process";
import { tempFolder } from "../tests/support/storage";
import { client, interleaved, show, timed } from "./measure";

const [COUNTED, WARM_UP, ROUNDS] = [20, 50, 200];
/** Holdpoint's replies are held back this long, so that each one that a call waits for shows in its time. */
const LATENCY_MS = 200;
const server = await startServer({ more: { HOLDPOINT_RATE_LIMIT: "0" } });

async function roundTrips() {
  const slow = await localServer((request, response) =>
    forward(server.url, request, (reply) =>
      setTimeout(() => reply.pipe(response.writeHead(reply.statusCode, reply.headers)), LATENCY_MS),
    ),
  );
  let arrivedAt = 0;
  const serve = getRequestListener(createMcpHandler(() => shop([])).fetch, { overrideGlobalObjects: false });
  const upstream = await localServer((request, response) => {
    arrivedAt = performance.now();
    return serve(request, response);
  });
  const proxy = await proxyClient({ url: slow.url, key: AGENT_KEY }, ["--url", upstream.url]);
  await proxy.client.listTools();
  // A model takes longer than this over its first call, and meanwhile the proxy asks what Holdpoint supports.
  await new Promise((resolve) => setTimeout(resolve, 1_000));
  const trips = { before: [], after: [] };
  for (let round = 0; round < COUNTED; round++) {
    const sentAt = performance.now();
    if ((await proxy.call("list_refunds", {})).isError) throw new Error("A routine call did not run.");
    trips.before.push(Math.floor((arrivedAt - sentAt) / LATENCY_MS));
    trips.after.push(Math.floor((performance.now() - arrivedAt) / LATENCY_MS));
  }
  const before = Math.max(...trips.before);
  console.log(`Round trips to Holdpoint, the most among a session's first ${COUNTED} routine calls`);
  show("Before the call is forwarded", String(before), "1", before <= 1);
  show("Before its result is returned", String(Math.max(...trips.after)));
  await proxy.client.close();
  slow.close();
  upstream.close();
}

async function timeAdded() {
  const cwd = realpathSync(tempFolder());
  writeFileSync(join(cwd, "a.txt"), "one");
  const direct = await stdioClient([...FILESYSTEM, cwd], { cwd });
  const proxy = await proxyClient({ url: server.url, key: AGENT_KEY }, ["--", ...FILESYSTEM, cwd], { cwd });
  const reading = (through) => () =>
    timed(async () => {
      const text = textOf(await through.call("read_text_file", { path: "a.txt" }));
      if (!text.startsWith("one")) throw new Error(text);
    });
  const send = client(server.url, AGENT_KEY);
  const proposal = { tool: "mcp__filesystem__read_text_file", args: { path: "a.txt" }, cwd };
  const contenders = {
    "Straight to the filesystem server": reading(direct),
    "Through the proxy": reading(proxy),
    "One proposal over bare HTTP": () =>
      timed(() => send("POST", "/runs/bare/proposals", { ...proposal, call_id: crypto.randomUUID() })),
  };
  await interleaved(contenders, WARM_UP);
  console.log(`Reading a file, medians of ${ROUNDS}`);
  for (const [name, ms] of Object.entries(await interleaved(contenders, ROUNDS))) show(name, `${ms.toFixed(1)} ms`);
  await Promise.all([direct.client.close(), proxy.client.close()]);
}

try {
  await roundTrips();
  await timeAdded();
} finally {
  await server.stop();
}
