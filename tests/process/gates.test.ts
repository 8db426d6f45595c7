import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ADMIN_TOKEN, newProject } from "../support/client";
import { gateRepo, until } from "../support/gate-files";
import { CLI, holdpoint, startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const REQUEST =
  "stage: plan\nstatus: awaiting_review\nstage_output: The plan\nactions: [approve, reject, edit, abort]\nwarnings: []\n";
const named = (minute) => `plan_2026-01-01T10-0${minute}-00`;
const ASK = ["gate", "ask", "--stage", "plan", "--output", "The plan"];

async function setUp() {
  const t = await newProject(server.url);
  const seen = new Set();
  const env = { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key };
  return {
    ...t,
    ...gateRepo(t),
    env,
    next: () => t.nextReview(seen),
    status: async ({ id }) => (await t.admin.get(`/reviews/${id}`)).status,
  };
}

describe("gate ask", () => {
  test.each([
    ["edit", { edits: { stage_output: "Edited" } }, 0, "Edited"],
    ["reject", { note: "Shorter" }, 3, "Shorter"],
    ["abort", {}, 4, ""],
  ])("exits by the outcome of %s, and prints what a script needs", async (action, more, code, stdout) => {
    const t = await setUp();
    const asking = holdpoint([...ASK, "--fact", "tests=12 of 12"], { env: t.env });
    const review = await t.next();
    expect([
      Math.round((Date.parse(review.deadline) - Date.parse(review.created_at)) / 1_000),
      review.request.facts,
    ]).toEqual([60, { tests: "12 of 12" }]);
    await t.decide(review, action, more);
    expect(await asking).toEqual({
      code,
      stdout,
      stderr: expect.stringContaining(`${review.url}\nIt takes: approve, reject, edit, abort`),
    });
  });

  test("aborts visibly when nobody answers, with a server or without", async () => {
    const t = await setUp();
    for (const more of [[], ["--repo", t.repo]])
      expect(await holdpoint([...ASK, "--timeout", "1", ...more], { env: t.env })).toMatchObject({
        code: 4,
        stderr: expect.stringContaining("ABORTED"),
      });
  });

  test("the same request resumes after an abort, but an old yes does not outlive a stop", async () => {
    const t = await setUp();
    const ask = () => holdpoint([...ASK, "--run", "run", "--request-id", "x"], { env: t.env });
    for (const [action, code] of [
      ["abort", 4],
      ["approve", 0],
    ]) {
      const asking = ask();
      await t.decide(await t.next(), action);
      expect((await asking).code).toBe(code);
    }
    await t.admin.post("/runs/run/stop");
    expect((await ask()).code).toBe(4);
  });

  test("on a terminal it waits an hour, and takes the answer at a prompt", async (context) => {
    context.skip(!process.env.CI && spawnSync("script", ["-V"]).status !== 0, "util-linux's script makes the terminal");
    const t = await setUp();
    const command = `'${process.execPath}' '${CLI}' gate ask --stage plan --output x --project ${t.slug}`;
    const terminal = spawn("script", ["-qec", command, "/dev/null"], {
      cwd: t.repo,
      env: { PATH: process.env.PATH, ...t.env, HOLDPOINT_TOKEN: ADMIN_TOKEN },
    });
    let shown = "";
    terminal.stdout.on("data", (text) => {
      shown += text;
    });
    await until(() => shown).toMatch(/aborts in 3600 s.*abort> /s);
    terminal.stdin.write("reject\nreject Too long\n");
    expect([(await once(terminal, "exit"))[0], shown]).toEqual([3, expect.stringContaining("Say why")]);
  });

  test("with no server, list and respond work on its files, and never answer twice", async () => {
    const { repo, folder } = await setUp();
    const asking = holdpoint([...ASK, "--repo", repo, "--actions", "approve,reject"]);
    const gate = (...args) => holdpoint(["gate", ...args], { cwd: repo });
    await until(async () => JSON.parse((await gate("list", "--json")).stdout).items).toMatchObject([
      { state: "waiting", stage_output: "The plan" },
    ]);
    const [name] = readdirSync(folder);
    expect((await gate("respond", "abort")).stderr).toContain("takes one of");
    expect((await gate("respond", "reject", "--reason", "no")).code).toBe(0);
    expect((await gate("respond", name, "approve")).stderr).toContain("already has a response");
    expect([await asking, readdirSync(folder).length]).toMatchObject([{ code: 3, stdout: "no" }, 2]);
  });
});

describe("gate watch", () => {
  test("it waits out a half-written request, survives its restart, and goes on after an abort", async () => {
    const t = await setUp();
    t.write(named(1), REQUEST.slice(0, 55));
    const first = t.watch();
    await until(() => first.output.stderr).toContain("has no actions");
    t.write(named(1), Buffer.from(`\ufeff${REQUEST.replaceAll("\n", "\r\n")}`, "utf16le"));
    const review = await t.next();
    first.child.kill("SIGKILL");
    await t.decide(review, "abort");
    t.watch();
    await until(() => t.response(named(1))).toEqual({ action: "abort" });
    t.write(named(2), REQUEST);
    await t.decide(await t.next(), "edit", { edits: { stage_output: "yes" } });
    await until(() => t.response(named(2))).toEqual({ action: "edit", edits: { stage_output: "yes" } });
    expect([(await t.admin.get("/reviews")).items.length, await t.unverified(), readdirSync(t.folder).length]).toEqual([
      2,
      [],
      4,
    ]);
  });

  test("a request that grows after it was shown, or is withdrawn while it waits, is asked again", async () => {
    const t = await setUp();
    t.watch();
    t.write(named(1), REQUEST);
    const short = await t.next();
    t.write(named(1), REQUEST.replace("[]", "[y, 12e45]"));
    const whole = await t.next();
    expect([await t.status(short), whole.request.warnings]).toEqual(["withdrawn", ["y", "12e45"]]);
    await t.agent.post(`/reviews/${whole.id}/withdraw`);
    await t.decide(await t.next(), "approve");
    await until(() => t.response(named(1))).toEqual({ action: "approve" });
  });

  test("a dead request is withdrawn, and gets no response", async () => {
    const t = await setUp();
    t.watch();
    t.write(named(1), REQUEST);
    const older = await t.next();
    t.write(named(2).replace("plan", "execute"), REQUEST.replace("plan", "execute"));
    const newer = await t.next();
    mkdirSync(join(t.repo, "knowledge/graph"));
    writeFileSync(join(t.repo, "knowledge/graph/pipeline_state.json"), '{"aborted": true}');
    await until(() => Promise.all([older, newer].map(t.status))).toEqual(["withdrawn", "withdrawn"]);
    expect(readdirSync(t.folder)).toHaveLength(2);
  });

  test("a response from elsewhere is unverified, and flagged if it contradicts a decision", async () => {
    const t = await setUp();
    const first = t.watch();
    t.write(named(1), REQUEST);
    const review = await t.next();
    t.write(`${named(1)}_response`, "action: approve\n");
    await until(() => t.status(review)).toBe("withdrawn");
    t.write(named(2), REQUEST);
    const second = await t.next();
    first.child.kill("SIGKILL");
    await t.decide(second, "reject", { note: "No" });
    t.write(`${named(2)}_response`, "action: Approve\n");
    t.watch();
    await until(async () => (await t.unverified()).map(({ action, contradicts }) => [action, contradicts])).toEqual([
      ["approve", undefined],
      ["approve", "reject"],
    ]);
    expect(t.response(named(2))).toEqual({ action: "Approve" });
  });
});
