import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { commitment, newProject } from "../support/client";
import { ownPostgres } from "../support/postgres";
import { restarted, started, underLoad } from "../support/started";
import { freshStorage } from "../support/storage";
import { tcpProxy } from "../support/tcp-proxy";

test.each(["SIGKILL", "SIGTERM"])("under load, %s loses nothing that was acknowledged", async (signal) => {
  const server = await started();
  const load = await underLoad(await newProject(server.url));
  await server.stop(signal);
  await restarted(server);
  await load.advances();
  await load.expectAllKept();
});

test("SIGTERM finishes the requests under way, and sends waiting agents back to ask again", async () => {
  const server = await started();
  const t = await newProject(server.url);
  const waiting = t.agent.get(`/reviews/${(await t.drift("a")).id}?wait=55`);
  const headers = { Authorization: `Bearer ${t.key}`, Expect: "100-continue" };
  const halfSent = request(`${t.url}/api/v1/runs/run/steps/pre`, { method: "POST", headers });
  await once(halfSent, "continue");
  await t.agent.get("/runs/run");

  const stopped = server.stop("SIGTERM");
  expect((await waiting).status).toBe("pending");
  const [reply] = await once(halfSent.end(JSON.stringify(commitment("b"))), "response");
  expect(reply.resume().statusCode).toBe(200);
  expect((await stopped).code).toBe(0);
});

test.runIf(process.env.TEST_DATABASE_URL)(
  "while Postgres is down the server says so, and afterwards goes on with nothing lost",
  async () => {
    const database = await ownPostgres();
    onTestFinished(database.remove);
    const server = await started({ more: { DATABASE_URL: database.url } });
    const t = await newProject(server.url);
    const load = await underLoad(t);
    const statuses = () =>
      Promise.all(["healthz", "readyz"].map(async (path) => (await fetch(`${t.url}/${path}`)).status));

    await database.crash();
    expect(await statuses()).toEqual([200, 503]);
    const refused = await t.agent.send("POST", "/runs/other/steps/pre", commitment("a"));
    expect([refused.body.code, refused.headers.get("retry-after")]).toEqual(["database_away", "1"]);
    await database.start();
    await load.advances();
    expect(await statuses()).toEqual([200, 200]);
    await load.expectAllKept();
  },
);

test.runIf(process.env.TEST_DATABASE_URL)(
  "connections that die without a word are given up, with their locks",
  async () => {
    const proxy = await tcpProxy((await freshStorage()).DATABASE_URL);
    onTestFinished(proxy.close);
    const DATABASE_URL = `${proxy.url}?query_timeout=2&cancel_timeout=1&idle_in_transaction_session_timeout=3000`;
    const load = await underLoad(await newProject((await started({ more: { DATABASE_URL } })).url));
    proxy.silence();
    await load.advances();
    await load.expectAllKept();
  },
);

test("one key's flood gets 429, and another key is served meanwhile", async () => {
  const server = await started({ more: { HOLDPOINT_RATE_LIMIT: "20" } });
  const [flooder, other] = [await newProject(server.url), await newProject(server.url)];
  const refusals = [];
  let flooding = true;
  const flood = Array.from({ length: 64 }, async () => {
    while (flooding) {
      const { status, headers } = await flooder.agent.send("POST", "/runs/run/steps/pre", commitment("a"));
      if (status !== 200) refusals.push(`${status}, retry after ${headers.get("retry-after")}`);
    }
  });
  await expect.poll(() => refusals.length, { timeout: 20_000 }).toBeGreaterThan(100);
  for (let step = 0; step < 10; step++) await Promise.all([other.pre(`s${step}`), sleep(20)]);
  flooding = false;
  await Promise.all(flood);
  expect([...new Set(refusals)]).toEqual(["429, retry after 1"]);
  expect((await other.agent.get("/runs/run/trail")).items).toHaveLength(10);
});

test("an endless body is refused while it is still being sent", async () => {
  const t = await newProject((await started()).url);
  const endless = request(`${t.url}/api/v1/imports`, { method: "POST", headers: { Authorization: `Bearer ${t.key}` } });
  let [status, mebibytes] = [undefined, 0];
  endless.on("error", () => {}).on("response", (reply) => (status = reply.statusCode));
  while (!status && mebibytes++ < 256) await new Promise((sent) => endless.write(Buffer.alloc(1 << 20, " "), sent));
  endless.destroy();
  expect(status).toBe(413);
  expect((await t.pre("a")).step_id).toBe("a");
});
