import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { EVIDENCE_LIMITS } from "@/lib/contract/evidence";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { httpClient } from "../support/client";

const FAILED = "Tests:       1 failed, 3 passed, 4 total";
const PASSED = "Tests:       4 passed, 4 total";
const CLAIM = { actual_output: "I fixed the rounding. All tests pass." };

const changed = (path, diff = "@@ -1 +1 @@\n-a\n+b\n") => ({
  path,
  change: "modified",
  additions: 1,
  deletions: 1,
  diff,
});

async function working(policy) {
  const t = await setUp();
  if (policy) await t.admin.put(`/projects/${t.slug}/policy`, policy);
  await t.pre("fix");
  return {
    ...t,
    test: async (output) => t.observe(await t.propose("npm test"), output === PASSED, { output }),
    edit: async (file, old_string = "a", new_string = "b") =>
      t.observe(
        await t.propose("", { tool: "Edit", args: { file_path: `/home/dev/app/${file}`, old_string, new_string } }),
        true,
      ),
    sight: (sightings) => t.agent.put("/runs/run/steps/fix/sightings", sightings),
    evidence: (query = "") => t.agent.get(`/runs/run/steps/fix/evidence${query}`),
  };
}

describe("a step's evidence", () => {
  test("comes from its calls while it is under way, and a false claim reaches a person", async () => {
    const t = await working();
    await t.edit("tax.js");
    await t.test(FAILED);
    expect(await t.evidence()).toMatchObject({
      files: [{ path: "tax.js", source: "calls" }],
      checks: [{ command: "npm test", kind: "test", result: "failed", stale: false }],
      claims: [],
      usage: null,
    });
    const { review, reconcile } = await t.post("fix", CLAIM);
    expect(reconcile.triggers).toContain("contradicted_claim");
    expect(review).toMatchObject({
      status: "pending",
      risk: "high",
      reasons: expect.arrayContaining(["contradicted_claim"]),
    });
    expect((await t.agent.get("/runs/run/evidence")).claims).toMatchObject([{ status: "contradicted" }]);
  });

  test("prefers the tree, until a later call has changed something", async () => {
    const t = await working();
    await t.edit("tax.js");
    await t.sight({ tree: { files: [changed("by-script.js")] } });
    expect((await t.evidence()).files).toMatchObject([{ path: "by-script.js", source: "tree" }]);
    await t.edit("later.js");
    expect((await t.evidence()).files.map(({ path }) => path)).toContain("later.js");
  });

  test("is bounded, says so, and can be downloaded and exported whole", async () => {
    const t = await working();
    const diff = `@@ -0,0 +1,40000 @@\n${"+line\n".repeat(40_000)}`;
    await t.sight({
      tree: { files: [changed("long.txt", diff), ...Array.from({ length: 400 }, (_, n) => changed(`f${n}`))] },
    });
    const shown = await t.evidence();
    expect(shown.files).toHaveLength(EVIDENCE_LIMITS.files);
    expect(shown.missing.join(" ")).toMatch(/101 more files.*too long/);
    expect((await t.evidence("?download=true")).files.find(({ path }) => path === "long.txt").diff).toBe(diff);
    const zip = await fetch(`${t.url}/api/v1/runs/run/export`, { headers: { Authorization: `Bearer ${t.key}` } });
    const exported = unzipSync(new Uint8Array(await zip.arrayBuffer()))["evidence/run.ndjson"];
    expect(JSON.parse(Buffer.from(exported)).files).toHaveLength(401);
  });

  test("an output too large to read is no pass", async () => {
    const t = await working();
    await t.observe(await t.propose("npm test | tail -n 99999"), true, { output: `${"x".repeat(600_000)}\n${PASSED}` });
    expect((await t.evidence()).checks).toMatchObject([{ result: "unclear" }]);
  });

  test("with diffs off, only names and counts are kept", async () => {
    const t = await working({ diffs: false });
    expect(await t.agent.get("/capabilities")).toEqual({
      features: expect.arrayContaining(["evidence"]),
      diffs: false,
    });
    await t.sight({ tree: { files: [changed("tax.js")] } });
    expect((await t.evidence()).files).toMatchObject([{ path: "tax.js", additions: 1, diff: null }]);
  });

  test("is closed to another key of the same project", async () => {
    const t = await working();
    const { review } = await t.propose("git push origin main");
    const other = httpClient(t.url, (await t.admin.post(`/projects/${t.slug}/keys`, { name: "other" })).key);
    for (const path of ["/runs/run/evidence", "/runs/run/steps/fix/evidence", `/reviews/${review.id}/evidence`])
      expect((await other.send("GET", path)).status).toBe(403);
  });

  test("counts usage once however often it is sent, also after the report, and an unknown price stays unknown", async () => {
    const t = await working();
    const usage = [{ model: "claude-sonnet-4-5", input_tokens: 100_000, output_tokens: 1_000 }];
    await t.sight({ usage });
    await t.post("fix");
    expect(await t.sight({ usage, tree: { files: [changed("late.js")] } })).toEqual({ stored: ["usage"] });
    expect((await t.agent.get("/runs/run")).usage).toEqual({
      input_tokens: 100_000,
      output_tokens: 1_000,
      cost_usd: expect.closeTo(0.315),
    });
    await t.sight({ usage: [...usage, { model: "our-own-model", input_tokens: 5 }] });
    expect((await t.evidence()).usage).toMatchObject({ input_tokens: 100_005, cost_usd: null });
  });
});

describe("what a trigger does", () => {
  test("a PUT without triggers keeps them, a GET leaves out defaults, and only some can send back", async () => {
    const t = await setUp();
    const put = (body) => t.admin.send("PUT", `/projects/${t.slug}/policy`, body);
    await put({ triggers: { low_confidence: "mark", repetition: "mark" }, diffs: false });
    expect((await put({ rules: [] })).body).toMatchObject({ diffs: false });
    expect((await t.admin.get(`/projects/${t.slug}/policy`)).triggers).toEqual({ low_confidence: "mark" });
    expect((await put({ triggers: { concerns_raised: "send_back" } })).body.errors[0].path).toBe(
      "triggers.concerns_raised",
    );
    expect(Object.keys((await put({ triggers: {}, diffs: true })).body)).not.toEqual(expect.arrayContaining(["diffs"]));
  });

  test("one that only marks flags the step and asks nobody", async () => {
    const t = await working({ triggers: { concerns_raised: "mark" } });
    expect(await t.post("fix", { concerns: ["Slow"] })).toMatchObject({ outcome: "proceed", review: null });
    expect((await t.agent.get("/runs/run")).flagged_count).toBe(1);
  });

  async function stale(policy = {}) {
    const t = await working({ triggers: { unsupported_claim: "send_back" }, ...policy });
    await t.test(PASSED);
    await t.edit("tax.js");
    return t;
  }

  test("a step is sent back once with the facts, and then judged on both attempts", async () => {
    const t = await stale();
    const first = await t.post("fix", CLAIM);
    expect(first).toMatchObject({ outcome: "revise", review: { decision: { decided_by: { type: "system" } } } });
    expect(first.review.message).toContain("tax.js");
    expect((await t.post("fix", CLAIM)).review.id).toBe(first.review.id);

    await t.pre("fix");
    expect(await t.post("fix", CLAIM)).toMatchObject({
      attempt: 2,
      outcome: null,
      review: { reasons: ["unsupported_claim"] },
    });
    expect((await t.evidence()).checks).toMatchObject([{ stale: true }]);
  });

  test("an attempt that mends it passes", async () => {
    const t = await stale();
    await t.post("fix", CLAIM);
    await t.pre("fix");
    await t.test(PASSED);
    expect(await t.post("fix", CLAIM)).toMatchObject({ outcome: "proceed", review: null });
  });

  test.each([
    ["a confession", (t) => t.post("fix", { ...CLAIM, concerns: ["Unsure"] })],
    ["a paused run", (t) => t.admin.post("/runs/run/pause").then(() => t.post("fix", CLAIM))],
    ["a human run", (t) => t.admin.put("/runs/run", { mode: "human" }).then(() => t.post("fix", CLAIM))],
  ])("%s goes to a person instead", async (_, report) => {
    expect((await report(await stale())).review.status).toBe("pending");
  });
});

describe("a card", () => {
  const PUSH = { kind: "push", commits: [{ id: "a41f2c9", subject: "Fix rounding" }], files: [changed("tax.js")] };

  test("keeps the evidence and the preview that it had, whatever the agent does later", async () => {
    const t = await working();
    await t.test(FAILED);
    const { review } = await t.propose("git push origin main");
    await t.sight({ tree: { files: [changed("tax.js")] }, words: [{ text: "First" }, { text: "I will push." }] });
    const preview = (body) => t.agent.send("PUT", `/reviews/${review.id}/preview`, body).then(({ status }) => status);
    expect([await preview(PUSH), await preview(PUSH), await preview({ ...PUSH, commits: [] })]).toEqual([
      200, 200, 409,
    ]);

    await t.test(PASSED);
    await t.sight({ tree: { files: [changed("other.js")] }, words: [{ text: "Later" }] });
    expect(await t.admin.get(`/reviews/${review.id}/evidence`)).toMatchObject({
      files: [{ path: "tax.js" }],
      checks: [{ result: "failed" }],
      triggers: ["failing_check"],
      last_words: "I will push.",
      preview: { commits: PUSH.commits, commit_count: 1, files: [{ path: "tax.js" }] },
    });
  });

  test("takes no preview after its answer, and a call that follows it is held although a grant was made", async () => {
    const t = await working();
    const { review, call_id } = await t.propose("git push origin main");
    await t.decide(review, "continue_task");
    expect((await t.agent.send("PUT", `/reviews/${review.id}/preview`, PUSH)).status).toBe(409);
    expect((await t.propose("git push origin main", { follows: review.id })).review).toMatchObject({
      follows: review.id,
      risk: review.risk,
    });
    expect((await t.propose("git push origin main", { call_id })).review.outcome).toBe("revise");
    await expect(t.propose("ls", { follows: "rev_unknown" })).rejects.toThrow("no review with that id");
  });

  test("says whether its agent still waits", async () => {
    const t = await working();
    const { review } = await t.propose("git push origin main");
    const isWaiting = async () => (await t.admin.get(`/reviews/${review.id}`)).agent_waiting;
    const wait = (signal) =>
      fetch(`${t.url}/api/v1/reviews/${review.id}?wait=50`, {
        headers: { Authorization: `Bearer ${t.key}` },
        signal,
      }).catch(() => {});
    const hangUp = new AbortController();
    wait(hangUp.signal);
    await expect.poll(() => runtime().waiters.agentAsleepOn(review.id)).toBeDefined();
    expect(await isWaiting()).toBe(true);
    hangUp.abort();
    await expect.poll(isWaiting, { timeout: 10_000 }).toBe(false);
    const waiting = wait();
    await expect.poll(isWaiting, { timeout: 10_000 }).toBe(true);
    expect((await t.decide(review, "continue")).agent_waiting).toBe(false);
    await waiting;
  });

  test("erasing a call takes its text out of diffs, previews and the agent's words", async () => {
    const t = await working();
    const call = await t.propose("", { tool: "Write", args: { file_path: "/home/dev/app/a.txt", content: "MARKER" } });
    await t.observe(call, true);
    const { review } = await t.propose("git push origin main");
    const files = [changed("a.txt", "+MARKER")];
    await t.sight({ tree: { files }, words: [{ text: "I wrote MARKER" }] });
    await t.agent.put(`/reviews/${review.id}/preview`, { ...PUSH, files });
    await t.admin.post("/runs/run/erasures", { call_id: call.call_id });
    await t.sight({ tree: { files } });
    for (const path of ["/runs/run/evidence", `/reviews/${review.id}/evidence`])
      expect(JSON.stringify(await t.admin.get(path))).not.toContain("MARKER");
    expect((await t.admin.get(`/reviews/${review.id}`)).status).toBe("withdrawn");
  });
});
