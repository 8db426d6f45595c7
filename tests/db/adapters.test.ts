import { describe, expect, test } from "vitest";
import { z } from "zod/v3";
import { z as z4 } from "zod/v4";
import { setUp } from "../support/api-server";
import { ADAPTERS, startAgent } from "../support/frameworks";

// One suite for every adapter, through the real frameworks: what the card showed is what runs, once.

const ALL = Object.keys(ADAPTERS);
/** The others are handed arguments, and the caller's own code applies any schema. */
const KNOW_THE_SCHEMA = ALL.filter((name) => !["run.guard", "LangGraph, Agent Inbox"].includes(name));
/** The Agents SDK keeps its parser to itself, and tells only the JSON Schema. */
const SEE_TRANSFORMS = KNOW_THE_SCHEMA.filter((name) => name !== "OpenAI Agents");

const saying = (text) => expect.stringMatching(text);

async function start(name, spec = {}) {
  const t = await startAgent(await setUp(), name, spec);
  const card = await t.nextCard();
  return {
    ...t,
    card,
    /** As text, so that a number keeps its digits. */
    edit: (json) => t.admin.post(`/reviews/${card.id}/decision`, `{"action":"edit","edits":${json}}`),
    shownText: async () => (await t.admin.send("GET", `/reviews/${card.id}`)).text,
  };
}

describe.each(ALL)("%s", (name) => {
  const inCents = {
    schema: z.object({ amount: z.number().transform((dollars) => dollars * 100), memo: z.string() }),
    calls: ['{"amount": 12, "memo": "Late"}'],
  };

  test("an approved call runs once, after the yes, and is reported", async () => {
    const t = await start(name);
    expect([t.paid, t.card.request.args, t.card.request.preview]).toEqual([[], { amount: 50 }, null]);
    await t.decide(t.card, "continue");
    expect([await t.told, t.paid]).toEqual([["Paid 50"], [{ amount: 50 }]]);
    expect(await t.calls()).toMatchObject([{ tool: "pay", ok: true }]);
  });

  test("an edit runs, and the model is told of it", async () => {
    const t = await start(name);
    await t.edit('{"amount":5}');
    expect([await t.told, t.paid]).toEqual([[saying(/Paid 5\n.*changed the arguments.*"amount":5/s)], [{ amount: 5 }]]);
  });

  test("a note with a yes reaches the model", async () => {
    const t = await start(name);
    await t.decide(t.card, "continue", { note: "Then close the ticket" });
    expect(await t.told).toEqual([saying(/^Paid 50\n.*Then close the ticket/s)]);
  });

  test.each([
    ["approved", undefined, { amount: 1200, memo: "Late" }],
    ["edited elsewhere", { memo: "Lost" }, { amount: 1200, memo: "Lost" }],
    ["edited", { amount: 7 }, { amount: 700, memo: "Late" }],
  ])("a transform is applied once to an amount that is %s", async (_, change, ran) => {
    const t = await start(name, inCents);
    const { args } = t.card.request;
    await t.decide(t.card, change ? "edit" : "continue", { edits: change && { ...args, ...change } });
    await t.told;
    expect([args, t.paid]).toEqual([{ amount: 12, memo: "Late" }, [ran]]);
  });

  test("input that becomes a Set, a Date or a BigInt is shown as the model wrote it", async () => {
    const schema = z.object({
      to: z.array(z.string()).transform((names) => new Set(names)),
      at: z.string().transform((text) => new Date(text)),
      id: z.string().transform(BigInt),
    });
    const args = { to: ["a", "b"], at: "2030-01-31T09:00:00Z", id: "9007199254740993" };
    const t = await start(name, { schema, calls: [JSON.stringify(args)] });
    await t.decide(t.card, "edit", { edits: { ...t.card.request.args, to: ["a"] } });
    await t.told;
    expect([t.card.request.args, t.paid]).toEqual([
      args,
      [{ to: new Set(["a"]), at: new Date(args.at), id: 9007199254740993n }],
    ]);
  });

  const anyAmount = z.object({ amount: name === "run.guard" ? z.any() : z.number() });

  test("a large number runs with the digits that the card showed", async () => {
    const t = await start(name, { schema: anyAmount, calls: ['{"amount": 9007199254740993}'] });
    const [, shown] = /"args":\{"amount":(\d+)/.exec(await t.shownText());
    await t.decide(t.card, "continue");
    await t.told;
    expect(t.paid.map(({ amount }) => String(amount))).toEqual([shown]);
  });

  test.each(["9007199254740993", "0.1234567890123456789", "1e999"])(
    "an edit to %s is never rounded",
    async (digits) => {
      const t = await start(name, { schema: z.object({ amount: z.number().or(z.string()) }) });
      await t.edit(`{"amount":${digits}}`);
      // A plain function or node is given a BigInt, which this one's schema refuses.
      await t.told.catch(() => {});
      expect([t.paid, await t.calls()]).toMatchObject([[], [{ ok: false }]]);
    },
  );

  test("parallel calls each get their own card and their own answer", async () => {
    const t = await start(name, { calls: [1, 2, 3].map((amount) => `{"amount": ${amount}}`) });
    const cards = [t.card, await t.nextCard(), await t.nextCard()];
    const cardOf = (amount) => cards.find(({ request }) => request.args.amount === amount);
    await t.decide(cardOf(3), "continue", { note: "Third" });
    await t.decide(cardOf(2), "revise", { note: "Second" });
    await t.decide(cardOf(1), "edit", { edits: { amount: 10 } });
    expect(await t.told).toEqual([saying(/Paid 10\n/), saying(/^(?!Paid).*Second/), saying(/^Paid 3\n.*Third/s)]);
    expect(t.paid.map(({ amount }) => amount).sort()).toEqual([10, 3]);
  });

  test("two equal calls in one reply are two calls", async () => {
    const t = await start(name, { calls: ['{"amount": 50}', '{"amount": 50}'] });
    await t.decide(await t.nextCard(), "continue", { note: "One" });
    await t.decide(t.card, "continue", { note: "Another" });
    expect((await t.told).map((text) => /One|Another/.exec(text)?.[0]).sort()).toEqual(["Another", "One"]);
    expect(t.paid).toHaveLength(2);
  });

  test("replays after a crash rejoin the card, and one yes runs once", async () => {
    const t = await start(name);
    await t.crash();
    const replays = Promise.all([t.replay(), t.replay()]);
    await t.decide(t.card, "continue");
    await replays;
    expect([t.paid, (await t.admin.get("/reviews")).items.length]).toEqual([[{ amount: 50 }], 1]);
  });

  test("a refusal reaches the model as text", async () => {
    const t = await start(name);
    await t.decide(t.card, "revise", { note: "Ask for a receipt" });
    expect([await t.told, t.paid]).toEqual([[saying("Ask for a receipt")], []]);
  });

  test("an expiry is a refusal", async () => {
    const t = await start(name);
    await t.crash();
    await t.lapse(t.card);
    expect([await t.replay(), t.paid]).toEqual([[saying("expired")], []]);
  });

  test("a stop runs nothing", async () => {
    const t = await start(name);
    await t.decide(t.card, "stop");
    expect([await t.told.catch(({ message }) => [message]), t.paid]).toEqual([[saying("stopped this run")], []]);
  });
});

describe.each(KNOW_THE_SCHEMA)("%s, by the tool's schema", (name) => {
  test("shows the defaults, and no field that the tool drops", async () => {
    const line = z.object({ sku: z.string(), restock: z.boolean().default(true) });
    const schema = z.object({ amount: z.number(), currency: z.string().default("USD"), lines: z.array(line) });
    const t = await start(name, { schema, calls: ['{"amount": 5, "dry_run": true, "lines": [{"sku": "a"}]}'] });
    await t.decide(t.card, "continue");
    await t.told;
    const ran = { amount: 5, currency: "USD", lines: [{ sku: "a", restock: true }] };
    expect([t.card.request.args, t.paid]).toEqual([ran, [ran]]);
  });

  test("transforms a default once, also after an edit", async () => {
    const fee = z
      .number()
      .default(5)
      .transform((dollars) => dollars * 100);
    const t = await start(name, { schema: z.object({ amount: z.number(), fee }) });
    await t.decide(t.card, "edit", { edits: { ...t.card.request.args, amount: 1 } });
    await t.told;
    expect(t.paid).toEqual([{ amount: 1, fee: 500 }]);
  });

  test.each([
    ['{"amount":"all"}', /does not fit|Invalid/],
    ['{"amount":50,"dry_run":true}', /takes no dry_run/],
    ['{"amount":9007199254740993}', /would get 9007199254740993 as 9007199254740992/],
  ])("runs no edit like %s, and says so to the model and the supervisor", async (edit, cause) => {
    const t = await start(name);
    await t.edit(edit);
    expect([await t.told, t.paid]).toEqual([[saying(cause)], []]);
    expect(await t.calls()).toMatchObject([{ ok: false, error: saying(cause) }]);
  });
});

test.each(SEE_TRANSFORMS)("%s says on the card what the transforms of Zod 4 make", async (name) => {
  const schema = z4.object({
    amount: z4.number().transform((dollars) => dollars * 100),
    to: z4.array(z4.string()).transform((names) => new Set(names)),
    currency: z4.string().default("USD"),
  });
  const t = await start(name, { schema, calls: ['{"amount": 12, "to": ["a"]}'] });
  await t.decide(t.card, "edit", { edits: { ...t.card.request.args, currency: "EUR" } });
  await t.told;
  expect([t.card.request.args, t.card.request.preview, t.paid]).toEqual([
    { amount: 12, to: ["a"], currency: "USD" },
    "As proposed, the tool gets amount as 1200.\nAs proposed, the tool gets to as Set(1) { 'a' }.",
    [{ amount: 1200, to: new Set(["a"]), currency: "EUR" }],
  ]);
});

test.each(["AI SDK", "LangChain tools"])("%s runs a changing default with the value on the card", async (name) => {
  const t = await start(name, {
    schema: z.object({ key: z.string().default(() => crypto.randomUUID()) }),
    calls: ["{}"],
  });
  await t.decide(t.card, "continue");
  await t.told;
  expect(t.paid).toEqual([{ key: t.card.request.args.key }]);
});

test.each([
  ["LangChain middleware, batched", { allowedDecisions: ["approve", "reject"] }],
  ["LangChain middleware, per call", { allowedDecisions: ["approve", "reject"] }],
  ["OpenAI Agents", { inputGuardrails: [{ name: "any", run: async () => ({ behavior: { type: "allow" } }) }] }],
])("%s offers no edit that it could not apply", async (name, more) => {
  const t = await start(name, { more });
  expect(t.card.actions).not.toContain("edit");
  await t.decide(t.card, "continue");
  expect(await t.told).toEqual(["Paid 50"]);
});
