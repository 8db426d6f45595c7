import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { clients } from "@/db/schema";
import { MAX_CLIENTS_PER_KEY } from "@/lib/contract/agents";
import { removeOldClients, storeClients } from "@/lib/server/agents/store-clients";
import { createCallers } from "@/lib/server/base/callers";
import { runtime } from "@/lib/server/runtime";
import manifest from "@/package.json";
import { Holdpoint } from "@/sdk";
import { setUp } from "../support/api-server";
import { callAs } from "../support/client";

const list = async (client, query = "") => (await client.get(`/agents?${query}`)).items;
const listed = (client, expected) => expect.poll(() => list(client), { timeout: 15_000 }).toMatchObject(expected);

/** Stores calls as another replica would, and has finished when it resolves. */
function storeOnReplica(t, headers, keyId = t.keyId) {
  const callers = createCallers();
  for (const header of headers) callers.note({ keyId, projectPk: t.projectPk, header });
  return storeClients({ ...runtime(), callers });
}

test("the SDK's first call lists it with its owner, machine, version and mode, and the stream is told", async () => {
  const t = await setUp();
  const owner = await t.owner();
  await listed(t.admin, [{ client: null, key: { last_used_at: null } }, { client: null }]);
  await new Holdpoint({ url: t.url, key: owner.key }).run("first", { goal: "Say hello", mode: "human" });
  await listed(t.admin, [
    {
      key: { id: owner.keyId, name: "laptop" },
      owner: { name: owner.name },
      client: { harness: "typescript", machine: hostname(), version: manifest.version },
      run: { id: "first", title: "Say hello", mode: "human" },
    },
    { key: { id: t.keyId }, client: null },
  ]);

  const news = [];
  const unsubscribe = runtime().bus.subscribe((change) => news.push(change));
  await storeOnReplica(t, ["harness=codex"]);
  unsubscribe();
  expect(news).toContainEqual({ project: t.projectPk });
});

test("an upgraded client keeps its row, and one that sends no header has its own", async () => {
  const t = await setUp();
  await callAs(t, "harness=codex&machine=laptop&version=0.0.9", "one");
  await listed(t.admin, [{ client: { version: "0.0.9" }, run: { id: "one" } }]);
  const [{ client }] = await list(t.admin);
  await callAs(t, "version=0.1.0&machine=laptop&harness=codex", "two");
  await t.propose("ls");
  await listed(t.admin, [
    { client: { harness: null, machine: null, version: null }, run: { id: "run" } },
    { client: { id: client.id, version: "0.1.0", first_seen_at: client.first_seen_at }, run: { id: "two" } },
  ]);
});

test("reads, refused writes and the doctor's test call are no agent's call", async () => {
  const t = await setUp();
  const run = `doctor-${randomUUID()}`;
  await t.agent.get("/projects");
  await t.agent.send("POST", "/runs/run/proposals", {});
  const { review } = await t.propose("git push", { run });
  await t.agent.post(`/reviews/${review.id}/withdraw`);
  expect((await t.admin.get("/overview")).last_report_at).toBeNull();
  // Once a later call is listed, the earlier ones would have been.
  await callAs(await t.owner().then(({ key }) => ({ ...t, key })), "harness=codex");
  await listed(t.admin, [
    { client: { harness: "codex" } },
    { client: null, key: { last_used_at: expect.any(String) } },
  ]);
});

test("a header of control characters and great length is cleaned, and the call goes through", async () => {
  const t = await setUp();
  await callAs(t, `harness=%00%1B[31mred%0Aline&version=%ED%A0%80%&machine=${"m".repeat(8_000)}`);
  await listed(t.admin, [{ client: { harness: "red line", machine: `${"m".repeat(99)}…` } }]);
});

test("replicas share one row for a client, and a key keeps only those seen last", async () => {
  const t = await setUp();
  const pods = Array.from({ length: MAX_CLIENTS_PER_KEY }, (_, index) => `harness=python&machine=pod-${index}`);
  await Promise.all([storeOnReplica(t, pods), storeOnReplica(t, pods.toReversed())]);
  const machines = async () => (await list(t.admin, "limit=100")).map(({ client }) => client.machine);
  expect(new Set(await machines()).size).toBe(MAX_CLIENTS_PER_KEY);

  await t.db.update(clients).set({ lastSeenAt: sql`now() - interval '1 hour'` }).where(eq(clients.keyId, t.keyId));
  await storeOnReplica(t, [...pods.slice(1), "harness=python&machine=new"]);
  expect((await machines()).sort()).toEqual(["new", ...pods.slice(1).map((pod) => pod.split("=")[2])].sort());

  const first = await t.admin.get("/agents?limit=30");
  const second = await t.admin.get(`/agents?limit=30&cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items].map(({ client }) => client.machine)).toEqual(await machines());
  expect(second.next_cursor).toBeNull();
});

test("a member finds agents by owner or by words, sees a brake and a revocation, and lists a key's runs", async () => {
  const t = await setUp();
  const [owner, viewer] = [await t.owner(), await t.person("viewer")];
  await storeOnReplica(t, ["harness=gemini&machine=build-box"]);
  await storeOnReplica(t, ["harness=claude-code&machine=desk"], owner.keyId);
  expect(await list(owner, "owner=me")).toMatchObject([{ client: { machine: "desk" } }]);
  expect(await list(viewer, "q=Gemini+build")).toMatchObject([{ client: { machine: "build-box" } }]);

  await t.admin.put("/runs/admins", {});
  await owner.agent.put("/runs/theirs", {});
  expect((await viewer.get(`/runs?key=${owner.keyId}`)).items).toMatchObject([{ id: "theirs" }]);

  await t.admin.post(`/projects/${t.slug}/keys/${t.keyId}/pause`);
  await owner.delete(`/keys/${owner.keyId}`);
  const [braked, revoked] = await list(viewer);
  expect([braked, revoked]).toMatchObject([{ braked: true }, { key: { revoked: true } }]);
});

test("its owner or an admin can forget an agent, and retention removes one that has long been away", async () => {
  const t = await setUp();
  const [owner, colleague] = [await t.owner(), await t.person("supervisor")];
  await storeOnReplica(t, ["machine=leaked", "machine=retired", "machine=recent"], owner.keyId);
  const [{ client }] = await list(owner, "q=leaked");
  expect((await colleague.send("DELETE", `/agents/${client.id}`)).status).toBe(404);
  await owner.delete(`/agents/${client.id}`);
  expect(await t.events("agent.forgotten")).toMatchObject([{ data: { id: client.id, key_id: owner.keyId } }]);

  const [{ client: old }] = await list(owner, "owner=me&q=retired");
  await t.db.update(clients).set({ lastSeenAt: sql`now() - interval '20001 days'` }).where(eq(clients.id, old.id));
  await removeOldClients(runtime(), 20_000);
  expect(await list(owner, "owner=me")).toMatchObject([{ client: { machine: "recent" } }]);
});
