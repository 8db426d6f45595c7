import { and, eq } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { channels, deliveries, people } from "@/db/schema";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { httpClient, unique } from "../support/client";
import { mailServer, receiver } from "../support/receivers";

const ask = (agent, run) =>
  agent.post(`/runs/${run}/questions`, { request_id: unique("q"), questions: [{ text: run }] });

async function otherAgent(t) {
  const { key } = await t.admin.post(`/projects/${t.slug}/keys`, { name: "Other" });
  return httpClient(t.url, key);
}

test("floods of a run and of a key are groups that open to exactly their reviews", async () => {
  const t = await setUp();
  const queue = (query = "") => t.admin.get(`/queue?status=pending&grouped=true${query}`);
  for (let count = 0; count < 31; count++) await ask(t.agent, "loop");
  expect(await queue()).toMatchObject({ items: { length: 31 }, groups: [] });

  const calm = [await ask(t.agent, "calm"), await ask(t.agent, "quiet")];
  const spawner = await otherAgent(t);
  for (let count = 0; count < 51; count++) await ask(spawner, `spawn-${count}`);
  const first = await queue("&limit=1");
  const second = await queue(`&limit=1&cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(calm.map(({ id }) => id));
  expect(second.next_cursor).toBeNull();
  expect(first.groups.map(({ run, count }) => [count, run]).sort()).toEqual([
    [31, "loop"],
    [51, null],
  ]);
  for (const { key, agent, run, count } of first.groups)
    expect(await queue(`&${new URLSearchParams(run ? { run } : { key, agent })}`)).toMatchObject({
      items: { length: count },
      groups: [],
    });
  expect((await t.admin.get("/reviews?status=pending")).items).toHaveLength(84);
});

test("a key with a new run for each review sends twenty messages and then a count, and silences no other key", async () => {
  const t = await setUp();
  const outside = await receiver();
  runtime().settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = true;
  onTestFinished(async () => {
    await t.db.delete(channels).where(eq(channels.projectPk, t.projectPk));
    runtime().settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = false;
    outside.close();
  });
  await t.admin.post(`/projects/${t.slug}/channels`, {
    name: "On call",
    destination: { type: "webhook", url: `${outside.url}/hook` },
  });
  const [channel] = await t.db.select().from(channels).where(eq(channels.projectPk, t.projectPk));
  const queued = (type) => and(eq(deliveries.channelPk, channel.pk), eq(deliveries.type, type));
  for (let count = 0; count < 20; count++) await ask(t.agent, `early-${count}`);
  await Promise.all(Array.from({ length: 15 }, (_, count) => ask(t.agent, `late-${count}`)));
  expect(await t.db.$count(deliveries, queued("review.opened"))).toBe(20);
  // A third is queued if the test crosses from one five minutes into the next.
  expect([2, 3]).toContain(await t.db.$count(deliveries, queued("key.flood")));

  await t.db
    .update(deliveries)
    .set({ dueAt: new Date(0) })
    .where(queued("key.flood"));
  const calm = await ask(await otherAgent(t), "calm");
  const sent = (holds) =>
    expect.poll(() => outside.requests.map(({ body }) => body).findLast(holds), { timeout: 10_000 });
  await sent(({ data }) => data.id === calm.id).toMatchObject({ type: "review.opened" });
  await sent(({ type }) => type === "key.flood").toMatchObject({
    data: { waiting: 35, title: "35 reviews are waiting", url: expect.stringContaining("/reviews?key=") },
  });
});

test("a team's summary counts only what waits for the team, and is mailed to its members", async () => {
  const t = await setUp();
  const mail = await mailServer();
  runtime().settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = true;
  onTestFinished(async () => {
    await t.db.delete(channels).where(eq(channels.projectPk, t.projectPk));
    runtime().settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = false;
    await mail.close();
  });
  const at = (path) => `/projects/${t.slug}/${path}`;
  const [cfo, email] = [await t.person("supervisor"), `${unique("cfo")}@example.com`];
  await t.db.update(people).set({ email }).where(eq(people.id, cfo.id));
  await t.admin.put(at("teams/finance"), { members: [cfo.id] });
  await t.admin.put(at("policy"), { rules: [{ effect: "ask", tool: "refund", approvers: ["finance"] }] });
  await t.propose("", { tool: "refund", args: {} });
  await ask(t.agent, "other");
  await t.admin.post(at("channels"), { name: "Finance", team: "finance", destination: mail.destination });
  const [{ pk: channelPk }] = await t.db.select().from(channels).where(eq(channels.projectPk, t.projectPk));
  const summary = { id: unique("msg"), channelPk, keyId: t.keyId, type: "key.flood" as const, reviewIds: [] };
  await t.db.insert(deliveries).values(summary);
  await expect.poll(() => mail.mails.length, { timeout: 10_000 }).toBe(1);
  expect(mail.mails[0].text).toContain("1 review is waiting");
  expect(mail.mails[0].recipients).toContain(email);
});
