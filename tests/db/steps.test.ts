import { expect, test } from "vitest";
import { Step } from "@/lib/contract/steps";
import { setUp } from "../support/api-server";
import { commitment, report } from "../support/client";

const PRE = "/runs/run/steps/pre";
const POST = "/runs/run/steps/post";

test("a clean step flows through, and its first write creates the run", async () => {
  const t = await setUp();
  expect(await t.pre("a")).toMatchObject({ attempt: 1, outcome: "proceed", post: null, reconcile: null, review: null });
  expect(Step.parse(await t.post("a"))).toMatchObject({
    outcome: "proceed",
    reconcile: { triggers: [], supervise: false },
    supervise: null,
  });
  expect(await t.agent.get("/runs/run")).toMatchObject({ status: "running", mode: "supervised", step_count: 1 });
  expect([(await t.events("step.pre")).length, (await t.events("step.post")).length]).toEqual([1, 1]);
});

test("drift pauses a step until a person reorients it, and the next attempt overwrites nothing", async () => {
  const t = await setUp();
  const review = await t.drift("a");
  expect(await t.pre("a")).toMatchObject({ attempt: 1, outcome: null, supervise: { verdict: "PAUSE" } });
  await t.decide(review, "reorient", { note: "Less" });
  expect((await t.pre("a")).attempt).toBe(2);
  await t.post("a");
  expect((await t.agent.get("/runs/run/trail")).items).toMatchObject([
    {
      attempt: 1,
      outcome: "revise",
      post: { met_commitment: false },
      supervise: { verdict: "REORIENT", correction: "Less" },
    },
    { attempt: 2, outcome: "proceed", post: { met_commitment: true } },
  ]);
  expect((await t.agent.get("/runs/run/outline")).marks).toBe("vc");
});

test("the same identity with other content is refused, and without a number is the next attempt", async () => {
  const t = await setUp();
  await t.pre("a", { attempt: 1 });
  await t.post("a");
  const status = async (path, body) => (await t.agent.send("POST", path, body)).status;
  expect(await status(PRE, commitment("a", { attempt: 1, scope_in: null, approach: null }))).toBe(200);
  expect(await status(PRE, commitment("a", { attempt: 1, approach: "New" }))).toBe(409);
  expect(await status(PRE, commitment("a", { attempt: 1, hold: true }))).toBe(409);
  expect(await status(PRE, commitment("a", { attempt: 3 }))).toBe(409);
  expect(await status(POST, report("a", { actual_output: "Other" }))).toBe(409);
  expect(await status(POST, report("unknown"))).toBe(409);
  expect((await t.pre("a", { approach: "New" })).attempt).toBe(2);
});

test("steps sent at once each get a place of their own", async () => {
  const t = await setUp();
  await Promise.all(Array.from({ length: 12 }, (_, index) => t.pre(`s${index}`)));
  const { items } = await t.agent.get("/runs/run/attempts?at=1-20");
  expect(items.map(({ step_number }) => step_number)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
});

test("a held plan takes no report until it is answered, and a refusal stands", async () => {
  const t = await setUp();
  const { review, outcome } = await t.pre("a", { hold: true });
  expect([review.kind, outcome]).toEqual(["plan", null]);
  expect((await t.agent.send("POST", POST, report("a"))).body.code).toBe("review_pending");
  await t.decide(review, "revise");
  expect((await t.post("a")).outcome).toBe("revise");
});

test("an approved plan is no licence once the run is stopped", async () => {
  const t = await setUp();
  await t.decide((await t.pre("a", { hold: true })).review, "continue");
  await t.admin.post("/runs/run/stop");
  expect((await t.post("a")).outcome).toBe("stop");
});

test("a report fills a null interpretation, and only a null one", async () => {
  const t = await setUp();
  await t.pre("a", { interpretation: null });
  await t.pre("b");
  expect(await t.post("a", { interpretation: "Later" })).toMatchObject({
    pre: { interpretation: "Later" },
    interpretation_derived: true,
  });
  expect(await t.post("b", { interpretation: "Later" })).toMatchObject({
    pre: { interpretation: "I will do b" },
    interpretation_derived: false,
  });
});

test("the agent's own supervisor can open a review, and never close one", async () => {
  const t = await setUp();
  await t.drift("a");
  await t.agent.post("/runs/run/steps/reconcile", { step_id: "a", triggers: null, supervise: false });
  expect(await t.agent.post("/runs/run/steps/supervise", { step_id: "a", verdict: "continue" })).toMatchObject({
    outcome: null,
    supervise: { verdict: "PAUSE" },
    reported: { reconcile: { triggers: [] }, supervise: { verdict: "CONTINUE" } },
  });
  await t.pre("b");
  await t.post("b");
  const pause = () => t.agent.post("/runs/run/steps/supervise", { step_id: "b", verdict: "PAUSE", question: "Sure?" });
  const { review, supervise } = await pause();
  expect([review.reasons, supervise.question]).toEqual([["agent_paused"], "Sure?"]);
  await t.decide(review, "continue");
  expect(await pause()).toMatchObject({ outcome: "proceed", review: { id: review.id } });
});

test("NUL, half a surrogate pair and long numbers come back exactly", async () => {
  const t = await setUp();
  const odd = "a\u0000b\ud83d";
  await t.agent.put("/runs/run", { goal: odd, agent: odd });
  const metadata = `{${JSON.stringify(odd)}:9007199254740993,"__proto__":1.0}`;
  await t.agent.post(
    PRE,
    `{"step_id":"a","instruction":${JSON.stringify(odd)},"interpretation":"x","metadata":${metadata}}`,
  );
  const { review } = await t.post("a", { actual_output: { [odd]: odd }, concerns: [odd] });
  await t.decide(review, "reorient", { note: odd });
  const { text, body } = await t.agent.send("GET", "/runs/run/steps/a");
  expect(text).toContain(metadata);
  expect([body.pre.instruction, body.post.actual_output, body.review.message]).toEqual([odd, { [odd]: odd }, odd]);
  expect(await t.agent.get("/runs/run")).toMatchObject({ goal: odd, agent: odd });
});

test("ids may hold slashes, colons, percent signs, spaces and any script", async () => {
  const t = await setUp();
  const id = "a/b: 100% %2F 界?#";
  await t.pre(id, {}, encodeURIComponent(id));
  expect((await t.agent.get(`/runs/${encodeURIComponent(id)}/steps/${encodeURIComponent(id)}`)).step_id).toBe(id);
  expect((await t.agent.get("/runs")).items[0].id).toBe(id);
});

test("a view of a huge step is bounded, and its whole output is a download", async () => {
  const t = await setUp();
  await t.pre("a");
  await t.post("a", { actual_output: "A".repeat(5_000_000), concerns: Array(200_000).fill("c") });
  const view = await t.admin.send("GET", "/runs/run/attempts/1");
  expect(view.text.length).toBeLessThan(50_000);
  expect([view.body.post.actual_output.hidden, view.body.post.concerns.hidden]).toEqual([4_980_000, 199_950]);
  const whole = await t.admin.send("GET", "/runs/run/attempts/1/actual_output");
  expect([whole.text.length, whole.headers.get("content-disposition")]).toEqual([
    5_000_000,
    expect.stringMatching(/^attachment/),
  ]);
});
