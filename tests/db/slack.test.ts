import { eq, sql } from "drizzle-orm";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { slackLinkCodes } from "@/db/schema";
import { runtime } from "@/lib/server/runtime";
import { beginSlackLink, confirmSlackLink } from "@/lib/server/slack/links";
import { startSlack } from "@/lib/server/slack/start";
import { setUp } from "../support/api-server";
import { httpClient, unique } from "../support/client";
import { buttonsOf, SLACK_TOKENS, slackStandIn, wordsOf } from "../support/slack";

const until = (read) => expect.poll(read, { timeout: 15_000, interval: 25 });
const closing = new AbortController();
let slack;
let handling;

beforeAll(async () => {
  [slack] = await Promise.all([slackStandIn(), setUp()]);
  const settings = { ...runtime().settings, HOLDPOINT_SLACK_API_URL: slack.url };
  const services = { ...runtime(), settings, closing: closing.signal };
  handling = startSlack(services, SLACK_TOKENS);
  runtime().slack = services.slack;
  await vi.waitUntil(() => services.slack.connection().state === "connected", 30_000);
});

afterAll(() => {
  runtime().slack = undefined;
  closing.abort();
  slack.close();
});

const as = ({ id, name }) => ({ ...runtime(), actor: { type: "person", via: "session", id, name, isAdmin: false } });
const labelsOf = (message) => buttonsOf(message).map(({ text }) => text.text);

async function scene({ decide = true, policy = {} } = {}) {
  const t = await setUp();
  const base = `/projects/${t.slug}`;
  await t.admin.put(`${base}/policy`, policy);
  const destination = { type: "slack_app", channel: `#${t.slug}`, decide };
  const channel = await t.admin.post(`${base}/channels`, { name: "Agents", destination });
  const shown = ({ id }, place = `C-${t.slug}`) =>
    slack.messages.find((message) => message.channel === place && message.text.includes(id));
  async function posted(review) {
    await until(() => shown(review)).toBeDefined();
    return {
      review,
      message: shown(review),
      now: () => shown(review),
      read: () => t.admin.get(`/reviews/${review.id}`),
    };
  }
  return {
    ...{ ...t, base, channel, shown, posted },
    async member(role = "supervisor") {
      const [person, user] = [await t.person(role), unique("U")];
      await slack.command(user, (await beginSlackLink(as(person))).command);
      await confirmSlackLink(as(person), user);
      return { ...person, user };
    },
    card: async (args = { order: "A-3", amount: 40 }, more = {}) =>
      posted((await t.propose("", { tool: "tune_widget", args, run: unique("run"), ...more })).review),
  };
}

/** Clicks, and returns what the person is told. */
async function click({ user }, message, label = "Allow once", options = {}) {
  const before = slack.told.length;
  await slack.click(user, message, label, options);
  await handling.idle();
  return slack.told.slice(before).find((reply) => reply.user === user)?.words;
}

describe("a click", () => {
  test("is a decision by the linked member, recorded as made in Slack, and a repeat is told so", async () => {
    const t = await scene();
    const [ana, card] = [await t.member(), await t.card({ note: "<!channel> *x*", amount: 40 })];
    expect(wordsOf(card.message)).toContain('"note": "<!channel> *x*",\n  "amount": 40');
    expect(card.message.text).not.toContain("channel");
    expect(labelsOf(card.message)).toEqual(["Allow once", "Try another way…", "Stop the run…"]);
    expect(await click(ana, card.message)).toBeUndefined();
    expect(await card.read()).toMatchObject({
      outcome: "proceed",
      decision: { decided_by: { type: "person", name: ana.name, via: "slack" } },
    });
    expect(await click(ana, card.message)).toContain(`already closed: Approved by ${ana.name} in Slack`);
    expect(await t.events("review.decided")).toMatchObject([{ actorId: ana.id, data: { via: "slack" } }]);
    await until(() => card.now().text).toContain(`Approved by ${ana.name} in Slack`);
    expect(labelsOf(card.now())).toEqual([]);
  });

  test("twice at once decides once", async () => {
    const t = await scene();
    const [ana, card] = [await t.member(), await t.card()];
    await Promise.all([click(ana, card.message), click(ana, card.message)]);
    expect(await t.events("review.decided")).toHaveLength(1);
    expect(slack.told.filter(({ user }) => user === ana.user)).toHaveLength(1);
  });

  test("by a stranger, a viewer or a removed member decides nothing, and each is told why", async () => {
    const t = await scene();
    const [viewer, removed, ana, card] = [await t.member("viewer"), await t.member(), await t.member(), await t.card()];
    const elsewhere = await (await scene()).member();
    await t.admin.delete(`${t.base}/members/${removed.id}`);
    for (const label of ["Allow once", "Stop the run"]) {
      expect(await click({ user: "U-unknown" }, card.message, label)).toContain("not linked");
      expect(await click(ana, card.message, label, { team_id: "T2" })).toContain("Only people of the Slack workspace");
      expect(await click(viewer, card.message, label)).toContain("needs the role supervisor");
      expect(await click(removed, card.message, label)).toMatch(/not linked|not a member/);
      expect(await click(elsewhere, card.message, label)).toContain("not a member");
    }
    expect((await card.read()).status).toBe("pending");
  });

  test("after the dashboard's answer or the deadline is late, and the message says what happened", async () => {
    const t = await scene();
    const [ana, answered, expired] = [await t.member(), await t.card(), await t.card()];
    await t.decide(answered.review, "revise");
    await t.lapse(expired.review);
    expect(await click(ana, answered.message)).toContain("Sent back by Admin");
    expect(await click(ana, expired.message)).toContain("Expired");
    await until(() => [answered.now().text, expired.now().text].join()).toMatch(/Sent back by Admin.*Expired/);
  });

  test("is one of two approvals, and the rewrites arrive in order", async () => {
    const t = await scene({ policy: { two_person: "always" } });
    const [ana, ben, card] = [await t.member(), await t.member(), await t.card()];
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const waiting = [];
    // An earlier test's rewrite may still be on its way, so only this card's is held.
    slack.faults["chat.update"] = ({ ts }) => ts === card.message.ts && waiting.push(ts) && held;
    await click(ana, card.message);
    expect(await click(ana, card.message)).toContain("You have approved this already");
    await until(() => waiting.length).toBeGreaterThan(0);
    delete slack.faults["chat.update"];
    await click(ben, card.message);
    await until(async () => (await card.read()).outcome).toBe("proceed");
    // Another card's message shows that the outbox has had its turn.
    await t.card();
    expect(labelsOf(card.now())).toContain("Allow once");
    release();
    await until(() => card.now().text).toContain(`${ana.name} in Slack and ${ben.name} in Slack`);
  });

  test("is bound by a rule's approvers, and by a rule that has since raised the risk", async () => {
    const rule = { effect: "ask", tool: "tune_widget" };
    const t = await scene({ policy: { rules: [{ ...rule, approvers: ["finance"] }] } });
    const [ana, card] = [await t.member(), await t.card()];
    expect(await click(ana, card.message)).toContain("only members of finance");
    const { version } = await t.admin.get(`${t.base}/policy`);
    await t.admin.put(`${t.base}/policy`, { version, rules: [{ ...rule, risk: "high" }] });
    expect(await click(ana, card.message)).toContain("high-risk");
    expect((await card.read()).votes).toEqual([]);
  });

  test.each([
    [{ bar_on_behalf_of: true }, "someone else must approve", "colleague"],
    [{ reviewers: "owner" }, "Only the run's owner or an admin", "owner"],
  ])("is bound by the policy %o", async (policy, why, approver) => {
    const t = await scene({ policy });
    const people = { owner: await t.member(), colleague: await t.member() };
    const { key } = await people.owner.post("/keys", { name: "laptop" });
    const call = { call_id: "a", tool: "tune_widget", args: { amount: 40 } };
    const card = await t.posted((await httpClient(t.url, key).post("/runs/owned/proposals", call)).review);
    expect(await click(approver === "owner" ? people.colleague : people.owner, card.message)).toContain(why);
    expect(await card.read()).toMatchObject({ status: "pending", votes: [] });
    expect(await click(people[approver], card.message)).toBeUndefined();
    expect((await card.read()).outcome).toBe("proceed");
  });

  test("approves nothing once the card has an edit or a preview that the message did not show", async () => {
    const t = await scene({ policy: { two_person: "always" } });
    const [ana, edited, previewed] = [await t.member(), await t.card(undefined, { editable: true }), await t.card()];
    await t.decide(edited.review, "edit", { edits: { order: "A-3", amount: 4000 } });
    await t.agent.put(`/reviews/${previewed.review.id}/preview`, { kind: "loss", unrecoverable: ["notes.txt"] });
    for (const card of [edited, previewed]) {
      await until(() => labelsOf(card.now())).toEqual(["Try another way…", "Stop the run…"]);
      expect(await click(ana, card.message)).toContain("has changed");
    }
    expect(wordsOf(edited.now())).toContain("1 of 2 approvals: Admin");
  });

  test("decides nothing once an admin has turned deciding off, or removed the channel", async () => {
    const t = await scene();
    const [ana, card] = [await t.member(), await t.card()];
    await t.admin.send("PATCH", `${t.base}/channels/${t.channel.id}`, { destination: { decide: false } });
    expect(await click(ana, card.message)).toContain("turned off");
    await until(() => labelsOf(card.now())).toEqual([]);
    await t.admin.delete(`${t.base}/channels/${t.channel.id}`);
    expect(await click(ana, card.message)).toContain("no longer knows");
    expect((await card.read()).status).toBe("pending");
  });
});

test("turning deciding off takes the arguments out of waiting messages, and turning it on puts them in", async () => {
  const t = await scene();
  const card = await t.card();
  const setDeciding = (decide) =>
    t.admin.send("PATCH", `${t.base}/channels/${t.channel.id}`, { destination: { decide } });
  await setDeciding(false);
  await until(() => wordsOf(card.now())).not.toContain("Arguments");
  await setDeciding(true);
  await until(() => labelsOf(card.now())).toContain("Allow once");
});

test("deciding in another Slack channel puts no arguments into the messages of the former one", async () => {
  const t = await scene({ decide: false, policy: { two_person: "always" } });
  const card = await t.card();
  const destination = { channel: "#private", decide: true };
  await t.admin.send("PATCH", `${t.base}/channels/${t.channel.id}`, { destination });
  await t.decide(card.review, "continue");
  await until(card.now).not.toBe(card.message);
  expect([labelsOf(card.now()), wordsOf(card.now()).includes("Arguments")]).toEqual([[], false]);
});

test("a refusal asks for its note in a form, which stays open if it is refused", async () => {
  const t = await scene();
  const ana = await t.member();
  const gate = await t.posted(
    await t.agent.post("/runs/run/gates", { request_id: "a", stage: "plan", stage_output: "# Plan" }),
  );
  expect(labelsOf(gate.message)).toEqual(["Approve", "Reject…", "Abort the pipeline…"]);
  await click(ana, gate.message, "Reject");
  const form = slack.forms.at(-1);
  // A slow server closes the form first, and gives the reason in a message.
  async function answer(note) {
    const { errors } = await slack.submit(ana.user, form, note);
    await handling.idle();
    return errors?.note ?? slack.told.findLast(({ user }) => user === ana.user)?.words;
  }
  expect(await answer(" ")).toContain("Say why");
  await answer("Too broad");
  expect(await gate.read()).toMatchObject({ outcome: "revise", message: "Too broad" });
  expect(await answer("Again")).toContain(`Rejected by ${ana.name} in Slack`);
});

test("a high-risk card, and a channel where deciding is off, only link to the dashboard", async () => {
  const [on, off] = [await scene(), await scene({ decide: false })];
  const risky = await on.posted((await on.propose("git push --force origin main")).review);
  expect(labelsOf(risky.message)).toEqual(["Try another way…", "Stop the run…"]);
  expect(wordsOf(risky.message)).toContain("approved only in Holdpoint");
  const { message } = await off.card();
  expect([labelsOf(message), wordsOf(message).includes("Arguments")]).toEqual([[], false]);
});

test.each(["waiting", "decided"])("erasing a %s card rewrites its message", async (state) => {
  const t = await scene();
  const card = await t.card({ order: "leaked" }, { run: "run" });
  if (state === "decided") {
    await t.decide(card.review, "revise");
    await until(() => card.now().text).toContain("Sent back");
  }
  expect(wordsOf(card.now())).toContain("leaked");
  await t.admin.post("/runs/run/erasures", { review_id: card.review.id });
  await until(() => wordsOf(card.now())).not.toContain("leaked");
});

test("a direct message links to the card, has no arguments, and is rewritten", async () => {
  const t = await scene({
    policy: { two_person: "always", rules: [{ effect: "ask", tool: "tune_widget", approvers: ["finance"] }] },
  });
  const ana = await t.member();
  await t.admin.put(`${t.base}/teams/finance`, { members: [ana.id] });
  const card = await t.card();
  const direct = () => t.shown(card.review, ana.user);
  await until(direct).toBeDefined();
  const first = direct();
  await click(ana, card.message);
  await until(direct).not.toBe(first);
  expect([first, direct()].map((message) => [labelsOf(message), wordsOf(message).includes("Arguments")])).toEqual([
    [[], false],
    [[], false],
  ]);
  await t.decide(card.review, "stop");
  await until(() => direct().text).toContain("Stopped by Admin");
});

test("a link takes the code in Slack and then a confirmation, and ends from either side", async () => {
  const t = await scene();
  const [ana, ben, card] = [await t.person("supervisor"), await t.person("supervisor"), await t.card()];
  const user = unique("U");
  const { command } = await beginSlackLink(as(ana));
  await expect(confirmSlackLink(as(ana), user)).rejects.toThrow("Start again");
  expect((await slack.command(user, "/holdpoint link 0000")).text).toContain("wrong, used or expired");
  expect((await slack.command(user, command)).text).toContain(ana.name);
  expect((await slack.command("U-onlooker", command)).text).toContain("wrong, used or expired");
  expect(await click({ user }, card.message)).toContain("not linked");
  expect(await ana.get("/slack")).toMatchObject({ linked: null, to_confirm: { id: user } });
  await confirmSlackLink(as(ana), user);
  expect(await ana.get("/slack")).toMatchObject({ linked: { id: user }, to_confirm: null });

  await slack.command(user, (await beginSlackLink(as(ben))).command);
  await expect(confirmSlackLink(as(ben), user)).rejects.toThrow("linked to someone else");
  await slack.command(user, "/holdpoint unlink");
  expect(await click({ user }, card.message)).toContain("not linked");
  await t.db.update(slackLinkCodes).set({ expiresAt: sql`now()` }).where(eq(slackLinkCodes.personId, ben.id));
  await expect(confirmSlackLink(as(ben), user)).rejects.toThrow("expired");
  expect([await t.events("slack.linked"), await t.events("slack.unlinked")]).toMatchObject([
    [{ actorId: ana.id }],
    [{ actorId: ana.id }],
  ]);
});

test("the connection says why it failed, and comes back after Slack recycles it", async () => {
  const { admin } = await setUp();
  const connection = async () => (await admin.get("/slack")).connection;
  slack.faults["apps.connections.open"] = () => "invalid_auth";
  slack.sockets[0].send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
  await until(connection).toMatchObject({
    state: "failed",
    error: "Slack refused it: invalid_auth. Check HOLDPOINT_SLACK_APP_TOKEN.",
  });
  delete slack.faults["apps.connections.open"];
  await until(connection).toEqual({ state: "connected", workspace: "Acme", error: null });
  expect((await slack.command("U1", "/holdpoint")).text).toContain("To link your account");
});
