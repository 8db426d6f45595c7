import { setTimeout as sleep } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { reviews } from "@/db/schema";
import { REVIEW_KINDS, Review } from "@/lib/contract/reviews";
import { setUp } from "../support/api-server";
import { httpClient } from "../support/client";
import { KINDS } from "../support/review-kinds";

describe.each(REVIEW_KINDS)("a %s review", (kind) => {
  const { ask, yes, atExpiry } = KINDS[kind];
  const { outcome: refusedOutcome, ...no } = KINDS[kind].no;
  const decision = (review) => `/reviews/${review.id}/decision`;

  test("is opened once by five sends, and the later ones return the decision", async () => {
    const t = await setUp();
    const early = await Promise.all([1, 2, 3].map(() => ask(t, "a")));
    expect(Review.parse(early[0])).toMatchObject({ kind, status: "pending", outcome: null, decision: null });
    await t.admin.post(decision(early[0]), yes);
    const late = [await ask(t, "a"), await ask(t, "a")];
    expect(new Set([...early, ...late].map(({ id }) => id)).size).toBe(1);
    expect(late.map(({ outcome }) => outcome)).toEqual(["proceed", "proceed"]);
    expect(await t.events("review.opened")).toHaveLength(1);
  });

  test("takes one of twenty answers at once, and tells the others who won", async () => {
    const t = await setUp();
    const review = await ask(t, "a");
    const people = await Promise.all(Array.from({ length: 20 }, () => t.person("supervisor")));
    const replies = await Promise.all(
      people.map((person, index) => person.send("POST", decision(review), index % 2 ? yes : no)),
    );
    const winner = people[replies.findIndex(({ status }) => status === 200)];
    const losers = replies.filter(({ status }) => status !== 200);
    expect(losers).toHaveLength(19);
    for (const { status, body } of losers) {
      expect([status, body.code, body.review.decision.decided_by.name]).toEqual([409, "already_decided", winner.name]);
    }
    expect(await t.events("review.decided")).toHaveLength(1);
  });

  test("lets its decider repeat the decision, but not change it", async () => {
    const t = await setUp();
    const review = await ask(t, "a");
    const first = await t.admin.post(decision(review), yes);
    expect(await t.admin.post(decision(review), { ...yes, action: yes.action.toUpperCase() })).toEqual(first);
    expect((await t.admin.send("POST", decision(review), no)).status).toBe(409);
  });

  test("is answered alone among five", async () => {
    const t = await setUp();
    const five = [];
    for (const name of "abcde") five.push(await ask(t, name));
    await t.admin.post(decision(five[3]), yes);
    const pending = (await t.agent.get("/reviews?status=pending&run=run")).items;
    expect(pending.map(({ id }) => id)).toEqual(five.toSpliced(3, 1).map(({ id }) => id));
  });

  test("wakes a waiting agent with a refusal and its note", async () => {
    const t = await setUp();
    const review = await ask(t, "a");
    const waiting = t.agent.get(`/reviews/${review.id}?wait=55`);
    await sleep(50);
    await t.admin.post(decision(review), no);
    expect(await waiting).toMatchObject({
      outcome: refusedOutcome,
      message: expect.stringContaining(no.note),
      decision: { note: no.note },
    });
  });

  test("is collected only when its own agent is there to read the answer", async () => {
    const t = await setUp();
    const review = await ask(t, "a");
    await t.agent
      .send("GET", `/reviews/${review.id}?wait=55`, undefined, { signal: AbortSignal.timeout(100) })
      .catch(() => {});
    await sleep(100);
    await t.admin.post(decision(review), yes);
    const otherKey = httpClient(t.url, (await t.admin.post(`/projects/${t.slug}/keys`, { name: "other" })).key);
    await otherKey.get(`/reviews/${review.id}`);
    expect((await t.admin.get(`/reviews/${review.id}`)).collected_at).toBeNull();
    const { collected_at } = await t.agent.get(`/reviews/${review.id}`);
    expect(collected_at).not.toBeNull();
    expect((await t.agent.get(`/reviews/${review.id}`)).collected_at).toBe(collected_at);
  });

  test("refuses a yes one second after its deadline, and tells the agent that it expired", async () => {
    const t = await setUp();
    const review = await ask(t, "a");
    await t.lapse(review);
    expect((await t.admin.send("POST", decision(review), yes)).body).toMatchObject({
      status: 409,
      code: "review_expired",
    });
    const heard = await t.agent.get(`/reviews/${review.id}`);
    expect(heard).toMatchObject({
      status: "expired",
      outcome: atExpiry,
      decision: null,
      message: expect.stringContaining("expired"),
    });
    expect(await t.events("review.expired")).toHaveLength(1);
    expect((await t.agent.get("/runs/run")).status).toBe("running");
  });

  test("is renewed once after expiry, as a new and linked review", async () => {
    const t = await setUp();
    const review = await ask(t, "a");
    expect((await t.agent.send("POST", `/reviews/${review.id}/renew`)).status).toBe(409);
    await t.lapse(review);
    const [renewal, again] = await Promise.all(
      [1, 2].map(() => t.agent.post(`/reviews/${review.id}/renew`, { timeout_seconds: 60 })),
    );
    expect(renewal).toMatchObject({
      id: again.id,
      status: "pending",
      renewed_from: review.id,
      request: review.request,
    });
    await t.admin.post(decision(renewal), yes);
    expect(await ask(t, "a")).toMatchObject({ id: renewal.id, outcome: "proceed" });
    expect((await t.agent.get(`/reviews/${review.id}`)).status).toBe("expired");
  });

  test("is withdrawn by its agent as at expiry, and by the end of its run as a stop", async () => {
    const t = await setUp();
    const [first, second] = [await ask(t, "a"), await ask(t, "b")];
    expect(await t.agent.post(`/reviews/${first.id}/withdraw`)).toMatchObject({
      status: "withdrawn",
      outcome: atExpiry,
    });
    await t.agent.post("/runs/run/end", { status: "failed" });
    expect(await t.agent.get(`/reviews/${second.id}`)).toMatchObject({ status: "withdrawn", outcome: "stop" });
    expect((await t.admin.send("POST", decision(second), yes)).body.code).toBe("review_withdrawn");
  });

  test("ends its run with the action that stops, which withdraws the others", async () => {
    const t = await setUp();
    const [first, second] = [await ask(t, "a"), await ask(t, "b")];
    const [action, ended] = KINDS[kind].stop ?? ["stop", "stopped"];
    expect(await t.decide(first, action)).toMatchObject({ status: "decided", outcome: "stop" });
    expect((await t.agent.get("/runs/run")).status).toBe(ended);
    expect((await t.agent.get(`/reviews/${second.id}`)).status).toBe("withdrawn");
  });

  test("cannot be decided by a key, a viewer, another project or an action that it does not offer", async () => {
    const [t, other] = [await setUp(), await setUp()];
    const review = await ask(t, "a");
    const tries = [t.agent, await t.person("viewer"), await t.person(null), other.admin].map((who) =>
      who.send("POST", decision(review), yes),
    );
    expect((await Promise.all(tries)).map(({ status }) => status)).toEqual([403, 403, 404, 404]);
    const foreign = review.actions.includes("answer") ? "continue" : "answer";
    expect((await t.admin.send("POST", decision(review), { action: foreign, note: "x" })).status).toBe(422);
    expect((await other.agent.send("GET", `/reviews/${review.id}`)).status).toBe(404);
    expect((await t.agent.get(`/reviews/${review.id}`)).status).toBe("pending");
  });
});

test("a wait ends at the deadline with the expiry, or at its own end still pending", async () => {
  const t = await setUp();
  const [brief, long] = [await KINDS.plan.ask(t, "a", { timeout_seconds: 1 }), await KINDS.plan.ask(t, "b")];
  const replies = await Promise.all([
    t.agent.get(`/reviews/${brief.id}?wait=55`),
    t.agent.get(`/reviews/${long.id}?wait=1`),
  ]);
  expect(replies.map(({ status }) => status)).toEqual(["expired", "pending"]);
});

test("a waiter that was never notified still gets its answer", async () => {
  const t = await setUp();
  const review = await t.drift("a");
  const waiting = t.agent.get(`/reviews/${review.id}?wait=55`);
  await sleep(100);
  await t.db.update(reviews).set({ status: "withdrawn", outcome: "stop" }).where(eq(reviews.id, review.id));
  expect((await waiting).status).toBe("withdrawn");
});

test("a reorient needs a note, and an answer needs answers that fit", async () => {
  const t = await setUp();
  const step = await t.drift("a");
  const question = await t.agent.post("/runs/run/questions", {
    request_id: "q",
    questions: [
      { text: "A?", options: ["x", "y"] },
      { text: "B?", multiple: true },
    ],
  });
  const paths = async (review, body) =>
    (await t.admin.send("POST", `/reviews/${review.id}/decision`, body)).body.errors.map(({ path }) => path);
  expect(await paths(step, { action: "reorient", note: " " })).toEqual(["note"]);
  expect(await paths(question, { action: "answer" })).toEqual(["answers"]);
  expect(await paths(question, { action: "answer", answers: [["x"]] })).toEqual(["answers"]);
  expect(await paths(question, { action: "answer", answers: [["x", "y"], ["z"]] })).toEqual(["answers.0"]);
  expect((await t.decide(question, "answer", { answers: [["x"], ["1", "2"]] })).message).toBe("A?\nx\n\nB?\n1, 2");
  expect(
    (await t.agent.send("POST", "/runs/run/questions", { request_id: "q", questions: [{ text: "Other?" }] })).status,
  ).toBe(409);
});

test("the queue goes by risk and then age, and is filtered, searched and paged", async () => {
  const t = await setUp();
  await t.agent.put("/runs/other", { agent: "billing" });
  await t.drift("medium");
  await t.drift("high", { post: { deviations: ["Dropped 100% of rows"] } });
  await t.pre("low", { hold: true }, "other");
  await t.drift("later");
  const titles = async (query) =>
    (await t.admin.get(`/queue?status=pending&${query}`)).items.map(({ title }) => title.slice(3));
  expect(await titles("")).toEqual(["high", "medium", "later", "low"]);
  expect(
    await Promise.all(["kind=PLAN", "agent=billing", "risk=high", "q=ROWS+dropped", "q=%25", "q=%00_"].map(titles)),
  ).toEqual([["low"], ["low"], ["high"], ["high"], ["high"], []]);
  const { next_cursor } = await t.admin.get("/reviews?status=pending&limit=2");
  expect(await titles(`cursor=${next_cursor}`)).toEqual(["later", "low"]);
});
