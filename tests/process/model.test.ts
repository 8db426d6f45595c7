import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { newProject } from "../support/client";
import { localServer } from "../support/local-server";
import { startServer } from "../support/server-process";

let model;
let server;
/** How the stand-in answers next, and what it has been sent. */
const script = { answer: undefined, requests: [] };

const says =
  (content, finish_reason = "stop") =>
  (response) =>
    response.end(
      JSON.stringify({
        choices: [
          { finish_reason, message: { content: typeof content === "string" ? content : JSON.stringify(content) } },
        ],
      }),
    );

beforeAll(async () => {
  model = await localServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    script.requests.push(body);
    if (
      request.url !== "/v1/chat/completions" ||
      request.headers.authorization !== "Bearer k" ||
      body.model !== "judge"
    )
      response.writeHead(401).end();
    else script.answer(response, body);
  });
  server = await startServer({
    more: {
      HOLDPOINT_MODEL_URL: `${model.url}/v1`,
      HOLDPOINT_MODEL_KEY: "k",
      HOLDPOINT_MODEL: "judge",
      HOLDPOINT_MODEL_TIMEOUT: "3",
    },
  });
});
afterAll(() => Promise.all([model.close(), server.stop()]));

async function withModel(answer) {
  Object.assign(script, { answer, requests: [] });
  const t = await newProject(server.url);
  async function settled({ id }) {
    await expect.poll(async () => (await t.admin.get(`/reviews/${id}`)).with_model, { timeout: 15_000 }).toBe(false);
    return t.agent.get(`/reviews/${id}`);
  }
  return { ...t, settled };
}

describe("on a step", () => {
  const CONTINUE = { verdict: "CONTINUE" };

  test.each([
    ["plainly", says(CONTINUE)],
    [
      "with reasoning and prose around its JSON",
      says('<think>{"verdict":"PAUSE"}?</think>Sure {here}:\n```json\n{"verdict":"continue","why":{}}\n```'),
    ],
    [
      "only without a schema",
      (response, body) => (body.response_format ? response.writeHead(400).end() : says(CONTINUE)(response)),
    ],
    ["slowly", (response) => setTimeout(says(CONTINUE), 800, response)],
  ])("a model that answers %s decides, and the record says so", async (_, answer) => {
    const t = await withModel(answer);
    const { id } = await t.drift("a");
    expect(await t.agent.get(`/reviews/${id}?wait=25`)).toMatchObject({
      outcome: "proceed",
      decision: { decided_by: { type: "model", name: "judge" } },
    });
  });

  test.each([
    ["PAUSE", says({ verdict: "PAUSE", question: "Was that meant?" }), /Was that meant/],
    [
      "an error inside a 200",
      (response) =>
        response.end('{"error":{"code":502},"choices":[{"message":{"content":"{\\"verdict\\":\\"CONTINUE\\"}"}}]}'),
      /reported an error/,
    ],
    ["a 500", (response) => response.writeHead(500).end(), /HTTP 500/],
    ["rubbish", (response) => response.end("<html>"), /not answer in JSON/],
    ["an unknown verdict", says({ verdict: "YES" }), /not an answer/],
    ["two answers", says('It says {"verdict":"CONTINUE"} but I say {"verdict":"PAUSE"}'), /more than one/],
    ["a reply that was cut off", says(CONTINUE, "length"), /cut off/],
    ["silence", () => {}, /in time/],
  ])("%s passes the same review to people", async (_, answer, why) => {
    const t = await withModel(answer);
    const review = await t.drift("a");
    expect(await t.settled(review)).toMatchObject({
      id: review.id,
      status: "pending",
      model_note: expect.stringMatching(why),
    });
    expect((await t.admin.get("/queue?status=pending")).items).toHaveLength(1);
  });

  test("a third reorient goes to people", async () => {
    const t = await withModel(says({ verdict: "REORIENT", correction: "Again" }));
    const results = [];
    for (const attempt of [1, 2, 3]) results.push(await t.settled(await t.drift("a", { pre: { attempt } })));
    expect(results.map(({ outcome, message }) => [outcome, message])).toEqual([
      ["revise", "Again"],
      ["revise", "Again"],
      [null, null],
    ]);
  });

  test("it sees the goal and the trail, masked and marked, while the queue stays empty and a pause still wins", async () => {
    const held = [];
    const t = await withModel((response) => held.push(response));
    await t.agent.put("/runs/run", { goal: "Tidy staging" });
    await t.pre("first");
    const review = await t.drift("a", { post: { actual_output: `Used sk-${"a".repeat(30)}` } });
    await expect.poll(() => held.length).toBe(1);
    expect(script.requests[0].messages[1].content).toMatch(/^<untrusted>.*Tidy staging.*Used \[masked\].*Do first/s);
    expect((await t.admin.get("/queue?status=pending")).items).toEqual([]);
    await t.admin.post("/runs/run/pause");
    says(CONTINUE)(held[0]);
    expect((await t.settled(review)).status).toBe("pending");
  });

  test("a human run never goes to it", async () => {
    const t = await withModel(says(CONTINUE));
    await t.agent.put("/runs/run", { mode: "human" });
    expect((await t.drift("a")).with_model).toBe(false);
  });
});

describe("as recovery reviewer", () => {
  async function afterFailure(reply) {
    const t = await withModel(says(reply));
    await t.ran("touch a", false);
    return t;
  }

  test.each([
    ["continue", "strategy", "proceed"],
    ["continue", "risk", null],
    ["confirm", "scope", null],
    ["confirm", "same_strategy", "revise"],
  ])("%s with %s gives %s", async (outcome, change_kind, wanted) => {
    const t = await afterFailure({ outcome, change_kind, rationale: "Because", confidence: 1 });
    expect((await t.settled((await t.propose("touch b", { strategy_changed: true })).review)).outcome).toBe(wanted);
  });

  test("three rejects stop the episode", async () => {
    const t = await afterFailure({ outcome: "confirm", change_kind: "same_strategy", rationale: "Look first" });
    for (const _ of [1, 2, 3])
      expect((await t.settled((await t.propose("touch a")).review)).message).toBe("Look first");
    expect(await t.propose("touch b")).toMatchObject({ reason: "review_rejects", review: { with_model: false } });
    expect(await t.agent.get("/counters")).toMatchObject({
      reviewer_calls: 3,
      episode_stops_review_rejects: 1,
      human_revises: 0,
    });
  });

  test("it never sees a risky call, even one that a rule allows", async () => {
    const t = await afterFailure({ outcome: "continue", change_kind: "strategy" });
    await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "allow", command: "git push" }] });
    expect(await t.propose("git push", { strategy_changed: true })).toMatchObject({
      reason: "strategy_change",
      review: { with_model: false },
    });
  });
});
