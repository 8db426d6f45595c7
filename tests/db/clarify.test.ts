import { expect, test } from "vitest";
import { setUp } from "../support/api-server";
import { ADAPTERS, startAgent } from "../support/frameworks";

const PUSH = "git push origin fix";
const ask = (t, review, note = "Why now?") => t.decide(review, "clarify", { note });
const exchangeOn = async (t, { id }) =>
  (await t.admin.get(`/reviews/${id}/card`)).exchange.map(({ question, answer }) => [question, answer?.text ?? null]);

test("a question needs text, and each answer comes back on a card with the whole exchange", async () => {
  const t = await setUp();
  const first = (await t.propose(PUSH, { rationale: "Ship it" })).review;
  await expect(ask(t, first, " ")).rejects.toThrow(/Write the question/);
  expect(await ask(t, first)).toMatchObject({ outcome: "revise", message: expect.stringMatching(/again.*Why now\?/) });

  const second = (await t.propose(PUSH, { rationale: "Ship it" })).review;
  expect(second).toMatchObject({
    follows: first.id,
    reasons: [...first.reasons, "asked_before"],
    actions: first.actions,
  });
  await ask(t, second, "Really, why?");
  const third = (await t.propose(PUSH, { rationale: "CI needs the branch" })).review;
  expect(await exchangeOn(t, third)).toEqual([
    ["Why now?", null],
    ["Really, why?", "CI needs the branch"],
  ]);

  await t.decide(third, "continue_task");
  expect((await t.propose(PUSH)).reason).toBe("grant");
});

test("without a rationale, the answer is what the agent said since the question", async () => {
  const t = await setUp();
  await t.pre("a");
  const first = await t.propose(PUSH);
  await ask(t, first.review);
  const second = await t.propose(PUSH);
  const words = [
    { text: "I will push.", before_call_id: first.call_id },
    { text: "CI needs the branch.", before_call_id: second.call_id },
  ];
  await t.agent.put("/runs/run/steps/a/sightings", { words });
  expect(await exchangeOn(t, second.review)).toEqual([["Why now?", "CI needs the branch."]]);
});

const policy = (change) => (t) => t.admin.put(`/projects/${t.slug}/policy`, change);

test.each([
  ["it is routine", "ls", async () => {}],
  ["a rule allows it", PUSH, policy({ rules: [{ effect: "allow", tool: "Bash", command: PUSH }] })],
  ["a pilot is on", PUSH, policy({ pilot: true })],
  ["a grant covers it", PUSH, (t, other) => t.decide(other, "continue_task")],
  ["the run is unsupervised", PUSH, async () => {}, "unsupervised"],
])(
  "the next proposal opens a card although %s, until a person has decided",
  async (_, command, loosen, mode = "supervised") => {
    const t = await setUp();
    await policy({ least_mode: mode })(t);
    await t.agent.put("/runs/run", { mode });
    const { review } = await t.propose(command, { hold: true });
    const other = (await t.propose(command)).review;
    await ask(t, review);
    await loosen(t, other);
    const next = (await t.propose(command)).review;
    expect(next.follows).toBe(review.id);
    await t.agent.post(`/reviews/${next.id}/withdraw`);
    await t.decide((await t.propose(command)).review, "continue");
    expect((await t.propose(command)).route).toBe("allow");
  },
);

test("the card with the answer needs every approval again, also after one has expired", async () => {
  const t = await setUp();
  await policy({ two_person: "always" })(t);
  const [ana, { review }] = [await t.person("supervisor"), await t.propose(PUSH)];
  await ana.post(`/reviews/${review.id}/decision`, { action: "continue" });
  await ask(t, review);
  const lapsed = (await t.propose(PUSH)).review;
  await t.lapse(lapsed);
  expect((await t.admin.get(`/reviews/${lapsed.id}`)).status).toBe("expired");
  const next = (await t.propose(PUSH)).review;
  expect(next).toMatchObject({ follows: review.id, votes: [], approvals_required: 2 });
  expect((await t.decide(next, "continue")).status).toBe("pending");
});

test("a question is no refusal and no failure", async () => {
  const t = await setUp();
  await t.ran("npm test", false);
  const held = await t.propose(PUSH);
  expect(held.review.kind).toBe("recovery");
  await ask(t, held.review);
  const next = await t.propose(PUSH);
  expect([next.generation, next.review.kind]).toEqual([held.generation, "recovery"]);
  expect(next.review.reasons).not.toContain("refused_before");
  expect((await t.agent.get("/runs/run/recovery")).tasks.root.consecutive_fails).toBe(1);
  expect((await t.admin.get("/insights")).reviews.results).toMatchObject({ asked: 1, approved: 0, refused: 0 });
});

test.each(Object.keys(ADAPTERS))("%s passes the question to the model", async (name) => {
  const t = await startAgent(await setUp(), name, { options: { hold: true } });
  await ask(t, await t.nextCard());
  expect(await t.told).toEqual([expect.stringMatching(/no refusal.*Why now\?/)]);
  expect(t.paid).toEqual([]);
});
