import { and, eq, isNotNull, sql } from "drizzle-orm";
import { describe, expect, test, vi } from "vitest";
import { comments, deliveries, noticeChoices, openCards, people, reviews, runs } from "@/db/schema";
import { enterProject } from "@/lib/server/access/enter-project";
import { passOnUnanswered } from "@/lib/server/collaboration/pass-on";
import { renameSelf } from "@/lib/server/people/account";
import { reviewsFor } from "@/lib/server/reviews/for-person";
import { removeOldRuns } from "@/lib/server/runs/retention";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { unique } from "../support/client";

async function team() {
  const t = await setUp();
  const [ann, bob, cat] = await Promise.all(["Ann Lee", "Bob", "Cat"].map((name) => t.owner(name)));
  const push = async (who, more = {}) => {
    const call = { call_id: unique("call"), tool: "Bash", args: { command: "git push origin fix" }, ...more };
    return (await who.agent.post(`/runs/${who.keyId}/proposals`, call)).review;
  };
  const listed = async (who, query = "for=me&status=pending") =>
    (await who.get(`/reviews?${query}`)).items.map(({ id }) => id);
  return {
    ...t,
    ann,
    bob,
    cat,
    push,
    listed,
    /** The names of those who have the review under `for=me`. */
    async whoHas({ id }) {
      const lists = await Promise.all([ann, bob, cat].map((who) => listed(who)));
      return ["Ann", "Bob", "Cat"].filter((_, index) => lists[index].includes(id));
    },
    assign: ({ id }, to, more = {}, by = ann) => by.put(`/reviews/${id}/assignee`, to && { person_id: to.id, ...more }),
    peopleOn: async ({ id }) => (await ann.get(`/reviews/${id}/card`)).people,
    thread: async ({ id }) => (await cat.get(`/reviews/${id}/comments`)).items,
    async timePasses({ id }) {
      const due = and(eq(reviews.id, id), isNotNull(reviews.passOnAt));
      await t.db.update(reviews).set({ passOnAt: sql`now() - interval '1 second'` }).where(due);
      await Promise.all([passOnUnanswered(runtime()), passOnUnanswered(runtime())]);
    },
    async askFinance(members, more = {}) {
      await t.admin.put(`/projects/${t.slug}/teams/finance`, { members: members.map(({ id }) => id) });
      const rules = [{ effect: "ask", tool: "refund", approvers: ["finance"], ...more }];
      await t.admin.put(`/projects/${t.slug}/policy`, { rules });
      return push(ann, { tool: "refund", args: { amount: 4800 } });
    },
  };
}

describe("for me", () => {
  test("holds a person's own reviews, and the tab adds those that are nobody's", async () => {
    const t = await team();
    const [anns, bobs, nobodys] = [await t.push(t.ann), await t.push(t.bob), await t.push(t)];
    expect([await t.whoHas(anns), await t.whoHas(bobs), await t.whoHas(nobodys)]).toEqual([["Ann"], ["Bob"], []]);
    expect(await t.listed(t.ann, "for=me_or_anyone&status=pending")).toEqual([anns.id, nobodys.id]);
    expect(await t.ann.get("/overview")).toMatchObject({ waiting: 3, waiting_for_me: 2 });
    expect((await t.agent.send("GET", "/reviews?for=me")).status).toBe(403);
  });

  test("takes as many queries for five runs as for one", async () => {
    const t = await team();
    await t.admin.put(`/projects/${t.slug}/policy`, { reviewers: "owner", bar_on_behalf_of: true });
    const person = { type: "person", via: "session", id: t.bob.id, name: "Bob" };
    const actor = await enterProject({ ...runtime(), actor: person }, t.slug);
    async function queriesWith(runIds) {
      const call = { call_id: "a", tool: "Bash", args: { command: "git push origin fix" } };
      for (const id of runIds) await t.ann.agent.post(`/runs/${id}/proposals`, call);
      const db = Object.create(t.db);
      db.select = vi.fn((...columns) => t.db.select(...columns));
      await reviewsFor({ ...runtime(), db, actor }, "me_or_anyone");
      return db.select.mock.calls.length;
    }
    const forOne = await queriesWith(["a"]);
    expect(await queriesWith(["b", "c", "d", "e"])).toBe(forOne);
  });

  test("holds a team's review for its members who have yet to vote, and for the run's owner", async () => {
    const t = await team();
    const review = await t.askFinance([t.bob, t.cat], { approvals: 2 });
    expect(await t.whoHas(review)).toEqual(["Ann", "Bob", "Cat"]);
    await t.bob.post(`/reviews/${review.id}/decision`, { action: "continue" });
    expect(await t.whoHas(review)).toEqual(["Ann", "Cat"]);
    await t.cat.post(`/reviews/${review.id}/decision`, { action: "continue" });
    expect(await t.listed(t.bob, "for=me&status=closed")).toEqual([review.id]);
  });
});

describe("assigning", () => {
  test("moves a review, is logged once, and can be undone", async () => {
    const t = await team();
    const review = await t.push(t.ann);
    for (const _ of [1, 2]) expect((await t.assign(review, t.bob)).assignee).toEqual({ id: t.bob.id, name: "Bob" });
    expect(await t.whoHas(review)).toEqual(["Bob"]);
    expect(await t.events("review.assigned")).toHaveLength(1);
    expect((await t.assign(review, null)).assignee).toBeNull();
    expect(await t.whoHas(review)).toEqual(["Ann"]);
  });

  test("names the assignee as they are called now", async () => {
    const t = await team();
    const [waiting, asked] = [await t.push(t.ann), await t.push(t.cat)];
    await t.assign(waiting, t.bob);
    await t.bob.post(`/reviews/${asked.id}/decision`, { action: "clarify", note: "Why?" });
    await renameSelf({ ...runtime(), actor: { type: "person", via: "session", id: t.bob.id, name: "Bob" } }, "Rob");
    const reviewsNow = [await t.ann.get(`/reviews/${waiting.id}`), await t.push(t.cat)];
    expect(reviewsNow.map(({ assignee }) => assignee.name)).toEqual(["Rob", "Rob"]);
  });

  test("changes nobody's right to approve", async () => {
    const t = await team();
    const review = await t.askFinance([t.cat]);
    await t.assign(review, t.bob);
    expect((await t.peopleOn(review)).colleagues.filter((each) => each.may_approve)).toMatchObject([{ name: "Cat" }]);
    const approve = (who) => who.send("POST", `/reviews/${review.id}/decision`, { action: "continue" });
    expect([(await approve(t.bob)).status, (await approve(t.cat)).body.outcome]).toEqual([403, "proceed"]);
  });

  test("refuses a viewer, a stranger and a closed review, and then keeps no comment", async () => {
    const t = await team();
    const review = await t.push(t.ann);
    for (const to of [await t.person("viewer"), await t.person()])
      await expect(t.assign(review, to, { comment: "Yours" })).rejects.toThrow(/422.*only to a supervisor/);
    await t.decide(review, "continue");
    await expect(t.assign(review, t.bob, { comment: "Yours" })).rejects.toThrow(/409.*decided/);
    expect(await t.thread(review)).toEqual([]);
  });

  test("is not repeated by a late retry", async () => {
    const t = await team();
    const review = await t.push(t.ann);
    const handOver = () => t.assign(review, t.bob, { comment: "Yours", request_id: "r" });
    await Promise.all([handOver(), handOver()]);
    await t.assign(review, t.cat, {}, t.bob);
    expect((await handOver()).assignee.name).toBe("Cat");
    expect(await t.thread(review)).toHaveLength(1);
  });

  test("lasts through a renewal with the thread, and an answer goes to whoever asked", async () => {
    const t = await team();
    const first = await t.push(t.ann);
    await t.assign(first, t.bob, { comment: "Yours" });
    await t.lapse(first);
    const renewed = await t.ann.agent.post(`/reviews/${first.id}/renew`, {});
    expect(renewed.assignee.name).toBe("Bob");
    await t.cat.post(`/reviews/${renewed.id}/decision`, { action: "clarify", note: "Why?" });
    const answered = await t.push(t.ann, { rationale: "Because" });
    expect(await t.whoHas(answered)).toEqual(["Cat"]);
    expect(await t.thread(answered)).toMatchObject([{ text: "Yours", review_id: first.id }]);
  });
});

describe("passing on", () => {
  test("happens once, before the review expires, and handing over starts the time again", async () => {
    const t = await team();
    const review = await t.push(t.ann, { timeout_seconds: 200 });
    const lead = Date.parse(review.deadline) - Date.parse((await t.peopleOn(review)).passes_on_at);
    expect(Math.round(lead / 1_000)).toBe(100);
    await t.timePasses(review);
    expect(await t.whoHas(review)).toEqual(["Ann", "Bob", "Cat"]);
    expect(await t.peopleOn(review)).toMatchObject({ holder: { name: "Ann Lee" }, passed_on: "waited" });
    expect(await t.events("review.went_on")).toHaveLength(1);
    await t.assign(review, t.bob);
    expect(await t.whoHas(review)).toEqual(["Bob"]);
    await t.timePasses(review);
    expect(await t.whoHas(review)).toEqual(["Ann", "Bob", "Cat"]);
  });

  test("happens at once for someone who is away, until the day of their return", async () => {
    const t = await team();
    const before = await t.push(t.ann);
    await t.ann.put("/account/away", { away: true, until: new Date(Date.now() + 86_400_000).toISOString() });
    for (const review of [before, await t.push(t.ann)]) {
      expect(await t.whoHas(review)).toEqual(["Ann", "Bob", "Cat"]);
      expect((await t.peopleOn(review)).passed_on).toBe("away");
    }
    await t.db.update(people).set({ awayUntil: sql`now() - interval '1 second'` }).where(eq(people.id, t.ann.id));
    expect(await t.ann.get("/account/away")).toEqual({ away: false, until: null });
    expect(await t.whoHas(await t.push(t.ann))).toEqual(["Ann"]);
    await expect(t.ann.put("/account/away", { away: true, until: "2001-01-01T00:00:00Z" })).rejects.toThrow(/422/);
  });

  test("happens at once when the assignee can no longer decide", async () => {
    const t = await team();
    const review = await t.push(t.ann);
    await t.assign(review, t.bob);
    await t.admin.put(`/projects/${t.slug}/members/${t.bob.id}`, { role: "viewer" });
    expect(await t.whoHas(review)).toContain("Cat");
    expect((await t.peopleOn(review)).passed_on).toBe("left");
  });
});

test("personal notices go to whom a review is for, at each turn", async () => {
  const t = await team();
  for (const who of [t.ann, t.bob, t.cat]) {
    await t.db
      .update(people)
      .set({ email: `${who.id}@example.com` })
      .where(eq(people.id, who.id));
    await t.db
      .insert(noticeChoices)
      .values(["for_me", "passed_on"].map((cause) => ({ personId: who.id, place: "mail", cause, wanted: true })));
  }
  const destination = { type: "email", url: "smtp://127.0.0.1:1", from: "a@example.com", to: ["b@example.com"] };
  await t.admin.post(`/projects/${t.slug}/channels`, { name: "Mail", destination });
  const review = await t.push(t.ann);
  await t.assign(review, t.bob, { comment: "@Bob, yours. @cat knows why." });
  await t.timePasses(review);
  const told = await t.db
    .select({ name: people.name, cause: deliveries.cause })
    .from(deliveries)
    .innerJoin(people, eq(people.id, deliveries.personId))
    .where(sql`${review.id} = any(${deliveries.reviewIds})`);
  expect(told.map(({ name, cause }) => `${name} ${cause}`).sort()).toEqual([
    "Ann Lee for_me",
    "Ann Lee passed_on",
    "Bob assigned",
    "Cat mentioned",
    "Cat passed_on",
  ]);
});

describe("comments", () => {
  const say = (who, { id }, text, more = {}) => who.post(`/reviews/${id}/comments`, { text, ...more });

  test("reach no agent, search, export or log", async () => {
    const t = await team();
    const review = await t.push(t.ann);
    expect((await say(t.bob, review, "zebrafish \0 @ann?")).mentions).toEqual([{ id: t.ann.id, name: "Ann Lee" }]);
    await t.decide(review, "continue");
    const [card, run] = [`/reviews/${review.id}`, `/runs/${t.ann.keyId}`];
    for (const path of [card, `${card}/card`, `${card}/evidence`, `${run}/export`, `${run}/conversation`, "/reviews"])
      expect(JSON.stringify(await t.ann.agent.get(path)), path).not.toContain("zebrafish");
    expect((await t.ann.agent.send("GET", `${card}/comments`)).status).toBe(403);
    expect((await t.ann.agent.get(`${card}/card`)).people).toBeNull();
    expect((await t.admin.get("/search?q=zebrafish")).items).toEqual([]);
    expect(await t.admin.get("/audit/export.jsonl")).not.toContain("zebrafish");
  });

  test("are removed only by their author or an admin, and a retry does not bring one back", async () => {
    const t = await team();
    const review = await t.push(t.ann);
    const { id } = await say(t.bob, review, "Oops", { request_id: "r" });
    await expect(say(t.bob, review, "Other", { request_id: "r" })).rejects.toThrow(/409/);
    await expect(t.ann.delete(`/reviews/${review.id}/comments/${id}`)).rejects.toThrow(/403/);
    for (const _ of [1, 2]) await t.bob.delete(`/reviews/${review.id}/comments/${id}`);
    await say(t.bob, review, "Oops", { request_id: "r" });
    expect(await t.thread(review)).toEqual([]);
    for (const text of [" ", "x".repeat(4_001)]) await expect(say(t.bob, review, text)).rejects.toThrow(/422/);
  });

  test("go with an erasure, and with retention", async () => {
    const t = await team();
    const [erased, old] = [await t.push(t.ann), await t.push(t.bob)];
    const said = [await say(t.bob, erased, "The key is hunter2"), await say(t.bob, old, "Fine")];
    await t.admin.post(`/runs/${t.ann.keyId}/erasures`, { review_id: erased.id });
    await expect(say(t.bob, erased, "It was hunter2")).rejects.toThrow(/409.*erased/);
    await t.bob.agent.post(`/runs/${t.bob.keyId}/end`, { status: "completed" });
    const longAgo = sql`now() - interval '400 days'`;
    await t.db.update(runs).set({ endedAt: longAgo, updatedAt: longAgo }).where(eq(runs.id, t.bob.keyId));
    await removeOldRuns(runtime(), 399);
    for (const { id } of said) expect(await t.db.$count(comments, eq(comments.id, id))).toBe(0);
  });
});

test("a card says who else has it open, until they leave or fall silent", async () => {
  const t = await team();
  const { id } = await t.push(t.ann);
  const look = async (who, here) =>
    (await who.get(`/reviews/${id}/viewers?here=${here}`)).items.map(({ name }) => name);
  expect([await look(t.bob, true), await look(t.cat, true)]).toEqual([[], ["Bob"]]);
  await look(t.bob, false);
  expect(await look(t.ann, true)).toEqual(["Cat"]);
  await t.db.update(openCards).set({ until: sql`now() - interval '1 second'` }).where(eq(openCards.personId, t.cat.id));
  expect(await look(t.ann, true)).toEqual([]);
});
