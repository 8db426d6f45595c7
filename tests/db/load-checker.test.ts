// The fault tests pass when their checker finds nothing. These plant a fault, to show that it would be found.
// Each load is checked at once, so every agent does one turn, with a routine call and a risky one.
import { json } from "node:stream/consumers";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { events } from "@/db/schema";
import { setUp } from "../support/api-server";
import { startLoad } from "../support/load";
import { localServer } from "../support/local-server";

/** Load through a proxy that, for the first request that `applies` to, gives the reply of `instead`. */
async function loadWithLie(t, { applies, instead }) {
  let lied = false;
  const proxy = await localServer(async (request, response) => {
    const body = request.method === "POST" ? await json(request) : undefined;
    const { host: _host, connection: _connection, "content-length": _length, ...headers } = request.headers;
    const pass = () => fetch(t.url + request.url, { method: request.method, headers, body: JSON.stringify(body) });
    const lies = !lied && applies(request.url, body);
    lied ||= lies;
    const reply = lies ? Response.json(await instead(async () => (await pass()).json())) : await pass();
    response.writeHead(reply.status, { "content-type": "application/json" }).end(await reply.text());
  });
  onTestFinished(proxy.close);
  return startLoad(t, [proxy.url]);
}

// A turn is over a hundred requests, which a busy machine takes its time over.
vi.setConfig({ testTimeout: 90_000 });

// The server's start must not count against the first test's time.
beforeAll(setUp);

let timesProposed = 0;

test.each([
  {
    fault: "a write that was acknowledged and lost",
    applies: (path, body) => path.endsWith("/proposals") && body.call_id === "c0",
    instead: () => ({ route: "allow" }),
    found: "stored calls",
  },
  {
    fault: "an agent that heard a second decision",
    applies: (path) => path.includes("?wait="),
    instead: async (pass) => ({ ...(await pass()), decision: { note: "Another person's" } }),
    found: "decisions that agents heard",
  },
  {
    fault: "a call that ran although a person refused it",
    // The second proposal is the one after the decision.
    applies: (path, body) => path.endsWith("/run-1/proposals") && body.call_id === "push0" && ++timesProposed === 2,
    instead: async (pass) => ({ ...(await pass()), route: "allow" }),
    found: "released calls",
  },
])("the checker finds $fault", async ({ found, ...lie }) => {
  const t = await setUp();
  const load = await loadWithLie(t, lie);
  await expect(load.expectAllKept(t.url)).rejects.toThrow(found);
});

test("the checker passes honest work, and then finds a decision that was recorded twice", async () => {
  const t = await setUp();
  const load = startLoad(t);
  await load.expectAllKept();
  const [{ pk: _pk, seq: _seq, ...decided }] = await t.events("review.decided");
  await t.db.insert(events).values(decided);
  await expect(load.expectAllKept()).rejects.toThrow("events in the log");
});
