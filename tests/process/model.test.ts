import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { newProject } from "../support/client";
import { localServer } from "../support/local-server";
import { startServer } from "../support/server-process";

let model;
let server;
/** How the stand-in answers next, and what it has been sent. */
const script = { answer: undefined, requests: [] };

const says =
  (content, finish_reason = "stop", usage = undefined) =>
  (response) =>
    response.end(
      JSON.stringify({
        usage,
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
      request.headers["x-team"] !== "shop" ||
      body.model !== "judge"
    )
      response.writeHead(401).end();
    else script.answer(response, body);
  });
  server = await startServer({
    more: {
      HOLDPOINT_MODEL_URL: `${model.url}/v1`,
      HOLDPOINT_MODEL_KEY: "k",
      HOLDPOINT_MODEL_HEADERS: '{"X-Team": "shop"}',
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

/** A model that keeps its answer until the test lets it go. */
async function withSlowModel(reply) {
  const held = [];
  const t = await withModel((response) => held.push(response));
  async function answerAfter(review, meanwhile) {
    await expect.poll(() => held.length, { timeout: 15_000 }).toBe(1);
    await meanwhile();
    says(reply)(held[0]);
    return t.settled(review);
  }
  return { ...t, answerAfter, setPolicy: (policy) => t.admin.put(`/projects/${t.slug}/policy`, policy) };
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

  test("it sees the step's calls, and the end of a long report", async () => {
    const t = await withModel(says(CONTINUE));
    await t.pre("a");
    await t.observe(await t.propose("cat notes.txt"), true, { output: "What the file held" });
    await t.ran("npm test", false);
    const actual_output = `${"All went well. ".repeat(400)}Also dropped the users table.`;
    expect((await t.settled(await t.drift("a", { post: { actual_output } }))).outcome).toBe("proceed");
    const seen = JSON.parse(script.requests[0].messages[1].content.split("\n")[1]);
    expect(seen.report.actual_output).toBe(actual_output);
    expect(seen.observed_calls).toEqual([
      { tool: expect.any(String), args: { command: "cat notes.txt" }, result: "succeeded" },
      { tool: expect.any(String), args: { command: "npm test" }, result: "failed", error: "npm test broke" },
    ]);
  });

  const LONG = "All went well. ".repeat(2_000);
  test.each([
    ["a long report", { actual_output: LONG }, "", /longer than the 24,000/],
    ["a long result of a call", {}, LONG, /longer than the 24,000/],
    ["an output that the client shortened", { output_cut: true }, "", /shortened/],
  ])("%s goes to people without the model being asked", async (_, post, output, why) => {
    const t = await withModel(says(CONTINUE));
    await t.pre("a");
    await t.observe(await t.propose("npm test"), true, { output });
    expect(await t.settled(await t.drift("a", { post }))).toMatchObject({
      status: "pending",
      model_note: expect.stringMatching(why),
    });
    expect([script.requests, (await t.agent.get("/counters")).reviewer_calls]).toEqual([[], 0]);
  });

  test.each([
    [{ prompt_tokens: 4_096 }, null],
    [{ prompt_tokens: 2_050 }, null],
    [undefined, null],
    [{ prompt_tokens: 4_700 }, "proceed"],
  ])("a prompt of about 4,500 tokens, of which the server reports %j, gives %s", async (usage, outcome) => {
    const t = await withModel(says(CONTINUE, "stop", usage));
    const review = await t.drift("a", { post: { actual_output: "All went well. ".repeat(1_050) } });
    expect([(await t.settled(review)).outcome, script.requests.length]).toEqual([outcome, 1]);
  });

  test.each([
    ["the brake is pulled", (t) => t.admin.post(`/projects/${t.slug}/pause`), /closer watch/],
    ["the minimum becomes human", (t) => t.setPolicy({ least_mode: "human" }), /closer watch/],
    ["another call of the step is observed", (t) => t.ran("npm test", false, { step_id: "a" }), /more was observed/],
  ])("it does not decide if %s while it thinks", async (_, change, why) => {
    const t = await withSlowModel(CONTINUE);
    expect(await t.answerAfter(await t.drift("a"), () => change(t))).toMatchObject({
      status: "pending",
      model_note: expect.stringMatching(why),
    });
  });

  test.each(["before", "after"])("its note keeps no quotation of a call that is erased %s it answers", async (when) => {
    const t = await withSlowModel({ verdict: "PAUSE", question: "Why MARKER?" });
    const { call_id } = await t.propose("echo MARKER");
    const erase = () => t.admin.post("/runs/run/erasures", { call_id });
    const review = await t.answerAfter(await t.drift("a"), when === "before" ? erase : () => {});
    expect(review.model_note.includes("MARKER")).toBe(when === "after");
    if (when === "after") await erase();
    expect(JSON.stringify(await t.admin.get(`/reviews/${review.id}`))).not.toContain("MARKER");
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

  test.each([
    ["an ask rule is added", "touch b", [{ effect: "ask", command: "touch b" }], /ask a person/],
    ["a rule with approvers is added", "touch b", [{ effect: "ask", command: "touch b", approvals: 2 }], /approvers/],
    [
      "a full limit is added",
      "touch b",
      [{ effect: "allow", limit: { max: 0, window_seconds: 60 }, tool: "Bash" }],
      /limit/,
    ],
    ["a deny rule is added", "touch b", [{ effect: "deny", command: "touch b" }], /deny this call/],
    ["the rule that allowed it is removed", "frobnicate", [], /ask a person/],
  ])("it does not allow a call if %s while it thinks", async (_, command, rules, why) => {
    const t = await withSlowModel({ outcome: "continue", change_kind: "strategy" });
    await t.setPolicy({ rules: [{ effect: "allow", command: "frobnicate" }] });
    await t.ran("touch a", false);
    const { review } = await t.propose(command, { strategy_changed: true });
    expect(await t.answerAfter(review, () => t.setPolicy({ rules }))).toMatchObject({
      outcome: expect.not.stringMatching("proceed"),
      model_note: expect.stringMatching(why),
    });
  });

  test("it sees the whole of the failure", async () => {
    const t = await withModel(says({ outcome: "continue", change_kind: "strategy" }));
    const output = `${"before ".repeat(500)}The middle matters${" after".repeat(500)}`;
    await t.observe(await t.propose("touch a"), false, { output });
    await t.settled((await t.propose("touch b", { strategy_changed: true })).review);
    expect(script.requests[0].messages[1].content).toContain(output);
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
