import { eq, sql } from "drizzle-orm";
import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test } from "vitest";
import { channels, deliveries, runs } from "@/db/schema";
import { encrypt } from "@/lib/server/base/secrets";
import { transact } from "@/lib/server/base/transaction";
import { announceUnpermittedCall } from "@/lib/server/outbox/announce";
import { runtime } from "@/lib/server/runtime";
import { CHANNEL_TYPES } from "@/lib/services/channels";
import { setUp } from "../support/api-server";
import { unique } from "../support/client";
import { localServer } from "../support/local-server";
import { mailServer, receiver } from "../support/receivers";

// Shorter than a send's timeout, so that no test passes by outwaiting a channel that hangs.
const until = (read) => expect.poll(read, { timeout: 10_000 });

async function scene() {
  const t = await setUp();
  const { settings } = runtime();
  settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = true;
  const outside = await receiver();
  const base = `/projects/${t.slug}/channels`;
  onTestFinished(async () => {
    await t.db.delete(channels).where(eq(channels.projectPk, t.projectPk));
    settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = false;
    outside.close();
  });
  const tryAdd = (destination, more = {}) => t.admin.send("POST", base, { name: "On call", destination, ...more });
  return {
    ...t,
    outside,
    hook: { type: "webhook", url: `${outside.url}/hook` },
    tryAdd,
    add: (destination, more = {}) => t.admin.post(base, { name: "On call", destination, ...more }),
    edit: async ({ id }, change) => (await t.admin.send("PATCH", `${base}/${id}`, change)).body,
    sendTest: ({ id }) => t.admin.post(`${base}/${id}/test`),
    listed: async () => (await t.admin.get(base)).items,
    lastResult: async () => (await t.admin.get(base)).items[0].last_result,
    failed: async () => (await t.admin.get(`/projects/${t.slug}/deliveries`)).items,
    /** Writes a channel's row as earlier releases did. */
    async store(destination) {
      const id = unique("chan");
      const row = {
        id,
        name: "Old",
        type: destination.type,
        leadsTo: "",
        encrypted: encrypt(runtime(), destination, id),
      };
      await t.db
        .insert(channels)
        .values({ ...row, projectPk: t.projectPk, filter: { kinds: [], least_risk: "low" }, escalation: false });
      return { id };
    },
  };
}

async function withMail(password?) {
  const mail = await mailServer(password);
  onTestFinished(mail.close);
  const { url: _url, ...rest } = mail.destination;
  return {
    ...mail,
    fields: { ...rest, host: "127.0.0.1", port: mail.port, username: "u", password: password ?? "p@ss" },
  };
}

test.each(Object.entries(CHANNEL_TYPES))(
  "the type %s takes its own name, and its form asks only for its fields",
  (name, { schema, form }) => {
    expect(schema.shape.type.value).toBe(name);
    expect(Object.keys(schema.shape)).toEqual(expect.arrayContaining(form.map((field) => field.name)));
  },
);

describe("a channel's last result", () => {
  test("replaces an earlier test's, and outlasts the review that it was about", async () => {
    const t = await scene();
    await t.sendTest(await t.add(t.hook));
    expect(await t.lastResult()).toMatchObject({ status: "sent", test: true, error: null });
    t.outside.faults.push((response) => response.writeHead(500).end());
    const review = await t.drift("a");
    await until(t.failed).toHaveLength(1);
    await t.decide(review, "continue");
    await t.db.update(deliveries).set({ dueAt: sql`now()` });
    await until(t.failed).toEqual([]);
    expect(await t.lastResult()).toMatchObject({
      status: "failed",
      test: false,
      error: expect.stringContaining("500"),
    });
  });

  test("names a refused recipient, and a retry mails only that one", async () => {
    const [t, mail] = [await scene(), await withMail()];
    mail.refusals["gone@example.com"] = 550;
    const channel = await t.add({ ...mail.fields, to: ["here@example.com", "gone@example.com"] });
    const error = expect.stringMatching(/1 of 2 recipients.*gone@example.com \(550/);
    expect(await t.sendTest(channel)).toEqual({ sent: false, error });
    await t.drift("a");
    await until(t.failed).toMatchObject([{ status: "failed", error }]);
    expect(await t.lastResult()).toMatchObject({ status: "partly_sent", test: false, error });

    delete mail.refusals["gone@example.com"];
    await t.admin.post(`/projects/${t.slug}/deliveries/${(await t.failed())[0].id}/retry`);
    await until(t.lastResult).toMatchObject({ status: "sent" });
    expect(mail.mails.slice(1).map(({ recipients }) => recipients)).toEqual([
      ["here@example.com"],
      ["gone@example.com"],
    ]);
  });

  test("holds none of an agent's words, although the servers quote them", async () => {
    const [t, mail] = [await scene(), await withMail()];
    await t.add(mail.fields);
    await t.add(t.hook);
    t.outside.faults.push((response) => response.writeHead(400).end("spam_marker"));
    await t.drift("a", { pre: { instruction: "spam_marker" } });
    await until(t.failed).toHaveLength(2);
    const said = JSON.stringify([await t.failed(), await t.listed()]);
    expect(said).toContain("554 5.7.1");
    expect(said).not.toContain("marker");
  });

  test("is not that of a send to the destination from before an edit", async () => {
    const t = await scene();
    const channel = await t.add(t.hook);
    t.outside.faults.push(async (response) => {
      await t.edit(channel, { destination: { url: `${t.outside.url}/new` } });
      response.writeHead(410).end();
    });
    expect((await t.sendTest(channel)).sent).toBe(false);
    expect(await t.listed()).toMatchObject([{ last_result: null, disabled: false }]);
  });
});

describe("editing", () => {
  test("keeps what is not sent, the signing secret too, and logs only a real change", async () => {
    const t = await scene();
    const channel = await t.add(t.hook, { kinds: ["gate"], least_risk: "high", escalation: true });
    const { signing_secret, ...shown } = channel;
    expect(await t.edit(channel, { name: "Day" })).toEqual({ ...shown, name: "Day" });
    await t.edit(channel, { name: "Day", destination: t.hook });
    await t.edit(channel, { destination: { url: `${t.outside.url}/new` } });
    await t.sendTest(channel);
    const [{ path, text, headers }] = t.outside.requests;
    expect([path, new Webhook(signing_secret).verify(text, headers).type]).toEqual(["/new", "test"]);
    expect((await t.events("channel.changed")).map(({ data }) => data.changed)).toEqual([["name"], ["destination"]]);
  });

  test("checks the result as a whole, and never sends a stored password to another server", async () => {
    const [t, mail] = [await scene(), await withMail()];
    const channel = await t.add(mail.fields);
    const refusedAt = async (destination) => (await t.edit(channel, { destination })).errors?.[0].path;
    expect(await refusedAt({ type: "webhook" })).toBe("destination.type");
    expect(await refusedAt({ to: [] })).toBe("destination.to");
    expect(await refusedAt({ signingSecret: "mine" })).toBe("destination.signingSecret");
    expect(await refusedAt({ host: "localhost" })).toBe("destination.password");
    expect(await refusedAt({ to: ["day@example.com"] })).toBeUndefined();
    expect((await t.sendTest(channel)).sent).toBe(true);
    expect(JSON.stringify(await t.listed())).not.toContain("p@ss");
    expect((await t.edit(channel, { destination: { username: null, password: null } })).stored_secrets).toEqual([]);
  });

  test("mends a channel that was stored under another secret", async () => {
    const t = await scene();
    const channel = await t.add(t.hook);
    await t.db.update(channels).set({ encrypted: "unreadable" }).where(eq(channels.id, channel.id));
    expect((await t.sendTest(channel)).error).toContain("HOLDPOINT_SECRET");
    expect((await t.edit(channel, { destination: t.hook })).signing_secret).toMatch(/^whsec_/);
    expect((await t.sendTest(channel)).sent).toBe(true);
  });
});

describe("duplicates", () => {
  test("are refused, also at the same moment or by an edit, unless they get different messages", async () => {
    const t = await scene();
    const replies = await Promise.all([1, 2, 3].map(() => t.tryAdd(t.hook, { kinds: ["gate"] })));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
    expect((await t.tryAdd({ ...t.hook, url: t.hook.url.replace("http", "HTTP") })).status).toBe(409);
    await t.add(t.hook, { escalation: true });
    const forTools = await t.add(t.hook, { kinds: ["tool"] });
    expect((await t.edit(forTools, { kinds: [] })).code).toBe("conflict");
  });

  test("that are stored still load, and can be renamed", async () => {
    const t = await scene();
    const [first] = [await t.store(t.hook), await t.store(t.hook)];
    expect((await t.edit(first, { name: "First" })).name).toBe("First");
    expect(await t.listed()).toHaveLength(2);
  });
});

describe("SMTP", () => {
  test("takes a password of any characters", async () => {
    const [t, mail] = [await scene(), await withMail(" a#b/c%d?@: ")];
    expect(await t.sendTest(await t.add(mail.fields))).toEqual({ sent: true, error: null });
  });

  test("a stored address works, even with a bare % in its password, and is edited as separate fields", async () => {
    const [t, mail] = [await scene(), await withMail("50%off")];
    const channel = await t.store({ ...mail.destination, url: `smtp://u:50%off@127.0.0.1:${mail.port}` });
    expect((await t.sendTest(channel)).sent).toBe(true);
    expect((await t.tryAdd({ ...mail.fields, to: ["OnCall@example.com"] })).status).toBe(409);
    const edited = await t.edit(channel, { destination: { from: "other@example.com" } });
    expect(edited.settings).toMatchObject({ host: "127.0.0.1", port: mail.port });
    expect((await t.sendTest(channel)).sent).toBe(true);
  });

  test("an address is read as it was meant, or refused", () => {
    const { schema, upgrade } = CHANNEL_TYPES.email;
    const read = (password) => {
      const given = {
        type: "email",
        url: `smtp://u:${password}@127.0.0.1:25`,
        from: "a@example.com",
        to: ["b@example.com"],
      };
      const { data } = schema.safeParse(given);
      return data && upgrade(data);
    };
    fc.assert(
      fc.property(fc.string({ minLength: 1, unit: fc.constantFrom(..."1a#/?@:%x ") }), (password) => {
        expect(read(encodeURIComponent(password))).toMatchObject({ host: "127.0.0.1", password });
        expect(read(password)?.host ?? "127.0.0.1").toBe("127.0.0.1");
      }),
    );
  });
});

test("a webhook that never answers delays no other channel", async () => {
  const t = await scene();
  let hanging = 0;
  const silent = await localServer(() => hanging++);
  onTestFinished(silent.close);
  for (const path of "abc") await t.add({ type: "webhook", url: `${silent.url}/${path}` });
  for (const run of "abcde") await t.drift("a", { run });
  await until(() => hanging).toBe(12);
  await t.add(t.hook);
  await t.drift("a");
  await until(() => t.outside.requests.length).toBe(1);
  expect(hanging).toBe(12);
});

test("a burst of calls that ran without permission makes one message, with the run's link", async () => {
  const t = await scene();
  await t.add(t.hook);
  await t.add(t.hook, { escalation: true });
  await t.agent.put("/runs/run", { goal: "Tidy up" });
  const [run] = await t.db.select().from(runs).where(eq(runs.projectPk, t.projectPk));
  for (const _ of [1, 2]) await transact(runtime(), (tx) => announceUnpermittedCall(tx, run));
  expect(await t.db.$count(deliveries, eq(deliveries.runPk, run.pk))).toBe(1);
  await until(() => t.outside.requests[0]?.body).toMatchObject({
    type: "call.unpermitted",
    data: { title: "Tidy up", run_id: "run", url: `${t.url}/p/${t.slug}/runs/run` },
  });
});
