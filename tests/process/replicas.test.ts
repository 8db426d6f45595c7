import postgres from "postgres";
import { describe, expect, onTestFinished, test } from "vitest";
import { readMigrations } from "@/db/migrate";
import { ADMIN_TOKEN, httpClient, newProject } from "../support/client";
import { receiver } from "../support/receivers";
import { started, underLoad } from "../support/started";
import { freshStorage } from "../support/storage";
import { tcpProxy } from "../support/tcp-proxy";

const until = (read) => expect.poll(read, { timeout: 60_000 });

/** Two servers that start at the same moment on one empty database. */
async function twoReplicas(onlyFirst = async (_databaseUrl) => ({})) {
  const { DATABASE_URL } = await freshStorage();
  const env = {
    DATABASE_URL,
    HOLDPOINT_SECRET: "s".repeat(32),
    HOLDPOINT_INIT_ADMIN_TOKEN: ADMIN_TOKEN,
    HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS: "true",
  };
  const own = await onlyFirst(DATABASE_URL);
  const [first, second] = await Promise.all([started({ env: { ...env, ...own } }), started({ env })]);
  const t = await newProject(first.url);
  const sql = postgres(DATABASE_URL, { max: 1 });
  onTestFinished(() => sql.end());
  return { first, second, t, sql, onSecond: (bearer) => httpClient(second.url, bearer, t.slug) };
}

async function withWebhook(t) {
  const outside = await receiver();
  onTestFinished(outside.close);
  const destination = { type: "webhook", url: `${outside.url}/hook` };
  await t.admin.post(`/projects/${t.slug}/channels`, { name: "On call", destination });
  const opened = () => outside.requests.filter(({ body }) => body.type === "review.opened");
  return { faults: outside.faults, ids: () => opened().map(({ headers }) => headers["webhook-id"]) };
}

/** The text that a replica's live stream has sent so far. */
async function follow(url) {
  const { body } = await fetch(`${url}/api/v1/stream`, { headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  const heard = [];
  const write = (text) => void heard.push(text);
  body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write }))
    .catch(() => {});
  return () => heard.join("");
}

describe.runIf(process.env.TEST_DATABASE_URL)("two replicas", () => {
  test("migrate once, share a load, and lose nothing when one is killed", async () => {
    const { first, second, t, sql } = await twoReplicas();
    expect(await sql`select from migrations`).toHaveLength(readMigrations("db/migrations").length);
    expect(await sql`select from people`).toHaveLength(1);
    const load = await underLoad(t, [first.url, second.url]);
    await first.stop("SIGKILL");
    await load.advances();
    await load.expectAllKept(second.url);
  });

  test("wake an agent on one for a decision on the other, even while its listener is silently dead", async () => {
    let proxy;
    const { first, t, onSecond } = await twoReplicas(async (url) => {
      proxy = await tcpProxy(url);
      onTestFinished(proxy.close);
      return { DATABASE_LISTEN_URL: proxy.url };
    });
    const heard = await follow(first.url);
    async function decideOnSecond(step) {
      const { id } = await t.drift(step);
      const waiting = t.agent.get(`/reviews/${id}?wait=55`);
      await t.agent.get("/runs/run");
      await onSecond(ADMIN_TOKEN).post(`/reviews/${id}/decision`, { action: "continue", note: step });
      expect((await waiting).decision.note).toBe(step);
    }

    await decideOnSecond("heard");
    proxy.silence();
    await decideOnSecond("not heard");
    await until(proxy.connections).toBe(2);
    // Only a NOTIFY carries the run's id from one replica to the other's stream.
    await until(async () => {
      await onSecond(t.key).put("/runs/after-reconnecting", { goal: String(Math.random()) });
      return heard();
    }).toContain("after-reconnecting");
  });

  test("send each notification once", async () => {
    const { t, sql } = await twoReplicas();
    const webhook = await withWebhook(t);
    // Thirty from one key would be a flood, which gets a summary.
    const keys = await Promise.all([..."abc"].map((name) => t.admin.post(`/projects/${t.slug}/keys`, { name })));
    const ask = (_, run) =>
      httpClient(t.url, keys[run % 3].key).post(`/runs/${run}/questions`, {
        request_id: "q",
        questions: [{ text: "Go on?" }],
      });
    await Promise.all(Array.from({ length: 30 }, ask));
    await until(() => sql`select from deliveries where status = 'sent'`).toHaveLength(30);
    expect([webhook.ids().length, new Set(webhook.ids()).size]).toEqual([30, 30]);
  });

  test("send again, under the same id, what the other was delivering when it died", async () => {
    const { first, second, t, sql } = await twoReplicas();
    const webhook = await withWebhook(t);
    // Frozen, so that it is the first that claims the delivery.
    process.kill(second.pid, "SIGSTOP");
    webhook.faults.push(() => {});
    await t.drift("a");
    await until(webhook.ids).toHaveLength(1);
    await first.stop("SIGKILL");
    process.kill(second.pid, "SIGCONT");
    await until(() => sql`select from deliveries where status = 'sent'`).toHaveLength(1);
    expect(webhook.ids()).toEqual([webhook.ids()[0], webhook.ids()[0]]);
  });
});
