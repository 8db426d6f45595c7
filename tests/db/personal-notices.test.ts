import { and, eq, inArray, sql } from "drizzle-orm";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { channels, deliveries, members, people, pushKeys, reviews, sessions } from "@/db/schema";
import { sha256 } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";
import { chooseNotice } from "@/lib/server/notifications/choices";
import { addDevice, keepDevice, removeDevice, testDevice } from "@/lib/server/notifications/devices";
import { loadPushKeys } from "@/lib/server/notifications/push-keys";
import { notifyPeople } from "@/lib/server/outbox/announce";
import { endOwnSessions, endSession, findSession, startSession } from "@/lib/server/people/sessions";
import { runtime } from "@/lib/server/runtime";
import { pushPayload } from "@/lib/services/channels/push";
import { testNotice } from "@/lib/wording/notice";
import { setUp } from "../support/api-server";
import { httpClient } from "../support/client";
import { browserKeys, pushService } from "../support/push-service";
import { mailServer } from "../support/receivers";

const until = (read) => expect.poll(read, { timeout: 10_000 });
const headings = ({ messages }) => messages.map(({ body }) => body.split(" · ")[0]);

async function scene() {
  const [t, service] = [await setUp(), await pushService()];
  const { settings } = runtime();
  settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = true;
  onTestFinished(async () => {
    await t.db.delete(channels);
    settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = false;
    service.close();
  });
  async function signIn(personId) {
    const { token } = await transact(runtime(), (tx) => startSession(tx, { personId, method: "link" }));
    const { person } = await findSession(runtime(), token);
    return { session: token, ctx: { ...runtime(), actor: { ...person, project: { name: "Test", slug: t.slug } } } };
  }
  return {
    ...t,
    signIn,
    /** A member who is signed in on a phone with push. */
    async withPhone(role = "supervisor", name = undefined) {
      const person = await t.person(role, name);
      const { ctx, session } = await signIn(person.id);
      const read = () => person.get(`/projects/${t.slug}/my-notifications`);
      const phone = service.subscribe((await read()).push_key);
      const device = await addDevice(ctx, { user_agent: "", subscription: phone.subscription });
      const choose = (place, cause, wanted) => chooseNotice(ctx, { place, cause, wanted });
      return { ...person, ctx, session, phone, device, read, choose, devices: async () => (await read()).devices };
    },
    notify: ({ id }, notice) =>
      transact(runtime(), async (tx) => {
        const [review] = await tx.db.select().from(reviews).where(eq(reviews.id, id));
        await notifyPeople(tx, review, notice);
      }),
    /** Waits until the outbox has dealt with all that is queued. */
    async drained() {
      const waiting = eq(deliveries.status, "pending");
      await t.db
        .update(deliveries)
        .set({ dueAt: sql`now()` })
        .where(and(waiting, eq(deliveries.attempts, 0)));
      await until(() => t.db.$count(deliveries, waiting)).toBe(0);
    },
  };
}

describe("push", () => {
  test("ends with a removal from the last project, and a new role does not bring it back", async () => {
    const t = await scene();
    const { id, devices, ctx } = await t.withPhone();
    expect(await devices()).toHaveLength(1);
    await t.admin.delete(`/projects/${t.slug}/members/${id}`);
    await t.admin.put(`/projects/${t.slug}/members/${id}`, { role: "viewer" });
    expect(await ctx.db.$count(channels, eq(channels.personId, id))).toBe(0);
  });

  test("a card arrives signed and encrypted, with its link, and is kept until its deadline", async () => {
    const t = await scene();
    const { phone, devices } = await t.withPhone();
    const { review } = await t.propose("git push origin fix");
    await t.drained();
    expect(phone.messages).toMatchObject([{ title: expect.stringContaining("git push"), url: review.url }]);
    expect(headings(phone)).toEqual(["Needs you"]);
    expect(Math.abs(phone.messages[0].ttl - (Date.parse(review.deadline) - Date.now()) / 1_000)).toBeLessThan(60);
    expect(await devices()).toMatchObject([{ last_result: { status: "sent", test: false } }]);
    expect((await t.admin.get(`/projects/${t.slug}/channels`)).items).toEqual([]);
  });

  test("no text makes a message too large for a push service", () => {
    const text = fc.oneof(fc.string({ unit: "binary", size: "large" }), fc.constant("語".repeat(900)));
    const notice = testNotice("", `https://${"h".repeat(253)}/reviews/${"r".repeat(40)}`);
    const fits = (words) => {
      const filled = { heading: words, title: words, agent: words, reason: words, waits_for: words, more: ["r"] };
      return Buffer.byteLength(pushPayload({ ...notice, ...filled })) <= 3_993;
    };
    fc.assert(fc.property(text, fits), { seed: 17 });
  });

  test.each([404, 410])("%i removes the device, and a passing fault does not", async (status) => {
    const t = await scene();
    const { ctx, device, phone, devices } = await t.withPhone();
    phone.faults.push(503, status);
    expect(await testDevice(ctx, device.id)).toMatchObject({ sent: false, error: expect.stringContaining("503") });
    expect(await devices()).toHaveLength(1);
    await t.drift("a");
    await until(devices).toEqual([]);
  });

  test("a private address is refused on adding and on sending, as is a key that is no point", async () => {
    const t = await scene();
    const { ctx, device, phone } = await t.withPhone();
    const { subscription } = phone;
    const keys = { ...subscription.keys, p256dh: "B".repeat(87) };
    await expect(addDevice(ctx, { user_agent: "", subscription: { ...subscription, keys } })).rejects.toThrow("P-256");
    runtime().settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = false;
    await expect(addDevice(ctx, { user_agent: "", subscription })).rejects.toThrow("private or local");
    expect((await testDevice(ctx, device.id)).error).toContain("private or local");
    expect(phone.messages).toEqual([]);
  });

  test("a browser is listed once, for its last user, and a person has at most ten", async () => {
    const t = await scene();
    const [ana, ben] = [await t.withPhone(), await t.withPhone()];
    const add = ({ ctx }, { subscription }) => addDevice(ctx, { user_agent: "", subscription });
    await Promise.all([add(ana, ana.phone), add(ana, ana.phone), removeDevice(ben.ctx, ana.device.id)]);
    expect((await testDevice(ben.ctx, ana.device.id)).sent).toBe(false);
    expect(await ana.devices()).toHaveLength(1);
    expect(await keepDevice(ben.ctx, ana.device.id)).toBe(false);
    expect(await ana.devices()).toEqual([]);
    for (let n = 1; n < 10; n++) await add(ben, browserKeys(`http://127.0.0.1:1/${n}`));
    await expect(add(ben, ana.phone)).rejects.toThrow("Remove one first");
  });

  test("a device outlasts its session's expiry, and ends with a sign-out", async () => {
    const t = await scene();
    const [ana, ben] = [await t.withPhone(), await t.withPhone()];
    const theirs = inArray(sessions.hash, [ana.session, ben.session].map(sha256));
    await t.db.update(sessions).set({ expiresAt: sql`now() - interval '1 second'` }).where(theirs);
    const again = await t.signIn(ana.id);
    expect(await keepDevice(again.ctx, ana.device.id)).toBe(true);
    await endSession(runtime(), again.session);
    expect(await ana.devices()).toEqual([]);

    expect(await ben.devices()).toHaveLength(1);
    await endOwnSessions((await t.signIn(ben.id)).ctx);
    expect(await ben.devices()).toEqual([]);
  });

  test("replicas agree on one sealed pair, and a new secret replaces it and its devices", async () => {
    const t = await scene();
    await t.db.delete(pushKeys);
    const [one, other] = await Promise.all([loadPushKeys(runtime()), loadPushKeys(runtime())]);
    expect(other).toEqual(one);
    expect(JSON.stringify(await t.db.select().from(pushKeys))).not.toContain(one.privateKey);
    await t.withPhone();
    expect(await loadPushKeys({ ...runtime(), secret: "n".repeat(32) })).not.toEqual(one);
    expect(await t.db.$count(channels)).toBe(0);
  });
});

describe("who hears", () => {
  test("each hears once, and only what they chose", async () => {
    const t = await scene();
    const [both, neither] = [await t.withPhone(), await t.withPhone()];
    const [viewer, curious] = [await t.withPhone("viewer"), await t.withPhone("viewer")];
    await both.choose("push", "every", true);
    await neither.choose("push", "for_me", false);
    await curious.choose("push", "every", true);
    await t.drift("a");
    await t.drained();
    const heard = [both, neither, viewer, curious].map(({ phone }) => headings(phone));
    expect(heard).toEqual([["Needs you"], [], [], ["New card"]]);
  });

  test("a card of an owner's agent is pushed to that owner alone", async () => {
    const t = await scene();
    const [ana, ben] = [await t.withPhone(), await t.withPhone()];
    const agent = httpClient(t.url, (await ana.post("/keys", { name: "laptop" })).key);
    await agent.post("/runs/own/proposals", { call_id: "c", tool: "Bash", args: { command: "git push origin fix" } });
    await t.drained();
    expect([headings(ana.phone), headings(ben.phone)]).toEqual([["Needs you"], []]);
  });

  test("a handover with a comment is one message, and none for its author", async () => {
    const t = await scene();
    const review = await t.drift("a");
    const [ana, ben] = [await t.withPhone("supervisor", "Ana"), await t.withPhone("supervisor", "Ben")];
    await ana.put(`/reviews/${review.id}/assignee`, { person_id: ben.id });
    const { mentions } = await ana.post(`/reviews/${review.id}/comments`, { text: "@Ben, yours. Ask @Ana if unsure." });
    expect(mentions).toContainEqual(expect.objectContaining({ id: ben.id }));
    await t.drained();
    expect([headings(ana.phone), headings(ben.phone)]).toEqual([[], ["Ana assigned this to you"]]);
  });

  test("of a closed card, only a mention is sent", async () => {
    const t = await scene();
    const review = await t.drift("a");
    const [ana, ben] = [await t.person("supervisor", "Ana"), await t.withPhone()];
    await t.decide(review, "continue");
    await t.notify(review, { cause: "passed_on", personIds: [ben.id] });
    await t.notify(review, { cause: "mentioned", personIds: [ben.id], byId: ana.id });
    await t.drained();
    expect(headings(ben.phone)).toEqual(["Ana mentioned you"]);
  });

  test("someone who has left hears nothing, even of what was queued for them", async () => {
    const t = await scene();
    const { id, phone } = await t.withPhone();
    phone.faults.push(503);
    await t.drift("a");
    await until(() => t.db.$count(deliveries, sql`person_id = ${id} and error is not null`)).toBe(1);
    await t.db.delete(members).where(eq(members.personId, id));
    await t.db.update(deliveries).set({ dueAt: sql`now()` });
    await t.drift("b", { run: "other" });
    await t.drained();
    expect(phone.messages).toEqual([]);
  });

  test("a flood ends in summaries", async () => {
    const t = await scene();
    const { id } = await t.withPhone();
    for (let n = 0; n < 24; n++) await t.propose("git push origin fix", { run: `run-${n}` });
    const queued = (type) => t.db.$count(deliveries, and(eq(deliveries.personId, id), eq(deliveries.type, type)));
    expect(await queued("review.opened")).toBe(20);
    expect([2, 3]).toContain(await queued("key.flood"));
  });

  test("mail goes to the person alone, unless the project's own mail reaches them", async () => {
    const [t, mail] = [await scene(), await mailServer()];
    onTestFinished(mail.close);
    const [ana, onCall] = [await t.withPhone(), await t.withPhone()];
    const mailLacks = async () => (await ana.read()).places.find(({ place }) => place === "mail").lacks;
    expect(await mailLacks()).toBe("channel");
    await t.admin.post(`/projects/${t.slug}/channels`, { name: "Mail", destination: mail.destination });
    expect(await mailLacks()).toBe("address");
    for (const [person, email] of [
      [ana, "ana@example.com"],
      [onCall, "OnCall@example.com"],
    ]) {
      await t.db.update(people).set({ email }).where(eq(people.id, person.id));
      await person.choose("mail", "for_me", true);
    }
    await t.drift("a");
    await t.drained();
    expect(mail.mails.map(({ recipients }) => recipients).sort()).toEqual([
      ["ana@example.com"],
      ["oncall@example.com"],
    ]);
  });
});
