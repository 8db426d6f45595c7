import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { newProject } from "../support/client";
import { localServer } from "../support/local-server";
import { holdpoint, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function setUp(more = {}) {
  const [t, cwd] = [await newProject(server.url), tempFolder()];
  const env = { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key, ...more };
  const run = (...args) => holdpoint(["snapshot", ...args], { cwd, env });
  const data = async (...args) => JSON.parse((await run(...args, "--json")).stdout);
  return { ...t, cwd, env, run, data, exists: (name) => existsSync(join(cwd, name)) };
}

test("a state file with a byte-order mark, CRLF or UTF-16 reads the same as a clean one", async () => {
  const t = await setUp();
  const yaml =
    "phase: 移行\ntasks:\n  - {id: 1.10, title: no, status: In Progress}\nrecent_outputs:\n  - |\n    one\n    two\n";
  const asJson = JSON.stringify(
    { phase: "移行", tasks: [{ id: "1.10", title: "no", status: "in_progress" }], recent_outputs: ["one\ntwo\n"] },
    null,
    1,
  );
  const saved = (text) => [
    `\ufeff${text}`,
    text.replaceAll("\n", "\r\n"),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  ];
  for (const [index, content] of [yaml, ...saved(yaml), ...saved(asJson)].entries()) {
    writeFileSync(join(t.cwd, "state"), content);
    expect(await t.data("now", "--state", "state", "--context", `c${index}`)).toMatchObject(JSON.parse(asJson));
  }
});

test("the commands work in the folder's context, also as checkpoint, and mask secrets on screen", async () => {
  const t = await setUp();
  await t.run("now", "--phase", "plan", "--var", "flags", "--force", "--var", "API_KEY", "hunter2hunter2");
  const { stdout } = await holdpoint(["checkpoint", "now", "--phase", "build"], { cwd: t.cwd, env: t.env });
  expect(stdout).toMatch(new RegExp(`${basename(t.cwd)}.*flags = --force.*API_KEY = \\[masked\\]`, "s"));
  expect((await t.data("load")).variables.API_KEY).toBe("hunter2hunter2");
  expect((await t.run("diff")).stdout).toContain("~ phase: plan → build");
  expect((await t.run("summary", "--level", "minimal")).stdout).toContain("Phase: build");
  expect((await t.run("prune", "--keep", "1")).stdout).toMatch(/^Removed 1 snapshot\.\nsnap_/);
  await t.run("queue", "add", "--instruction", "Go", "--priority", "-1");
  expect([(await t.run("queue", "pop")).stdout, (await t.run("summary", "--level", "huge")).code]).toEqual(["Go\n", 2]);
});

describe("auto-orchestrate", () => {
  const run = (command) => ({ action: "run", command });
  const report = (met_commitment = true) => ({ action: "report", actual_output: "Reported", met_commitment });

  /** A model that commits to a plan whenever it is asked for one, and otherwise makes these moves. */
  async function withModel(...moves) {
    const asked = [];
    const model = await localServer(async (request, response) => {
      if (request.headers["x-team"] !== "shop") return void response.writeHead(403).end();
      const body = await json(request);
      asked.push({ ...body, told: body.messages.at(-1).content, key: request.headers.authorization });
      const answer =
        body.response_format.json_schema.name === "plan"
          ? { interpretation: "Make a file", commands: ["touch planned"] }
          : moves.shift();
      response.end(
        JSON.stringify({
          choices: [{ message: { content: `Here it is:\n\`\`\`json\n${JSON.stringify(answer)}\n\`\`\`` } }],
        }),
      );
    });
    onTestFinished(model.close);
    const t = await setUp({
      HOLDPOINT_MODEL_URL: model.url,
      HOLDPOINT_MODEL_KEY: "model-key-123",
      HOLDPOINT_MODEL_HEADERS: '{"X-Team": "shop"}',
      COPY: "model-key-123",
      OPENROUTER_API_KEY: "router-key",
      HOLDPOINT_MODEL_ALIASES: "gemini=local/small",
    });
    const queue = async (...texts) => {
      for (const text of texts) await t.run("queue", "add", "--instruction", text);
    };
    const queued = async () => (await t.data("queue", "list")).items.map(({ instruction }) => instruction);
    return { ...t, asked, queue, queued, start: (...args) => t.run("auto-orchestrate", "--model", "gemini", ...args) };
  }

  test("a routine command runs; a risky one waits, is refused, and did not run", async () => {
    // Harmless even if it ran: it would leave a file, in a folder that is no repository and has no remote.
    const t = await withModel(run("echo made > routine"), run("touch risky; git push origin main"), report());
    await t.run("now", "--phase", "cleanup");
    const running = t.start("--instruction", "Tidy up");
    const review = await t.nextReview();
    expect([review.risk, readFileSync(join(t.cwd, "routine"), "utf8"), t.exists("risky")]).toEqual([
      "high",
      "made\n",
      false,
    ]);
    await t.decide(review, "revise", { note: "Leave it running" });
    expect([(await running).code, t.exists("risky")]).toEqual([0, false]);
    expect(t.asked).toMatchObject([
      { model: "local/small", key: "Bearer model-key-123", told: expect.stringMatching(/Phase: cleanup.*Tidy up/s) },
      {},
      {},
      { told: expect.stringContaining("Leave it running") },
    ]);
    expect((await t.data("list")).items.map(({ notes }) => notes)).toEqual([
      "After instruction 1",
      "Before instruction 1",
      null,
    ]);
    expect((await t.admin.get(`/audit?topic=all&run=${review.run_id}`)).items.map(({ type }) => type)).toEqual(
      expect.arrayContaining([
        "snapshot.saved",
        "step.pre",
        "call.proposed",
        "call.observed",
        "review.decided",
        "step.post",
        "run.ended",
      ]),
    );
  });

  test("a risky command that only a pilot passed still waits, as there is no other prompt", async () => {
    const t = await withModel(run("touch risky; git push origin main"), report());
    await t.admin.put(`/projects/${t.slug}/policy`, { pilot: true });
    const running = t.start("--instruction", "Tidy up");
    await t.decide(await t.nextReview(), "revise", { note: "Leave it" });
    expect([(await running).code, t.exists("risky")]).toEqual([0, false]);
  });

  test("commands inherit no key, and are held to their time and output", async () => {
    const t = await withModel(run("env"), run("sleep 30 & sleep 30"), run("seq 1 200000"), report());
    writeFileSync(join(t.cwd, ".env"), "FROM_FILE=private\n");
    const running = t.start("--instruction", "Look", "--command-timeout", "1");
    await t.decide(await t.nextReview(), "continue");
    expect((await running).code).toBe(0);
    const [env, slow, long] = t.asked.slice(2).map(({ told }) => told);
    expect(env).toMatch(/^(?!.*(HOLDPOINT_|-key|private)).*PATH=/s);
    expect([slow, long.length < 17_000, long]).toEqual([
      expect.stringContaining("timed out"),
      true,
      expect.stringMatching(/characters cut.*200000/s),
    ]);
  });

  test("a dry run changes nothing, and --confirm runs nothing before its plan is approved", async () => {
    const t = await withModel(run("touch made"), report());
    await t.queue("One");
    expect((await t.start("--dry-run")).stdout).toMatch(/1\. One.*\$ touch planned/s);
    expect([await t.queued(), (await t.agent.get("/runs")).items, (await t.data("list")).items]).toEqual([
      ["One"],
      [],
      [],
    ]);
    const running = t.start("--confirm");
    await t.decide(await t.nextReview(), "stop");
    expect([(await running).code, t.exists("made"), await t.queued()]).toEqual([4, false, ["One"]]);
  });

  test("it stops at the first failure, which stays queued with the rest", async () => {
    const t = await withModel(report(), run("ls"), run("ls"));
    await t.queue("One", "Two", "Three");
    const running = t.start("--max-turns", "2");
    await t.decide(await t.nextReview(), "continue");
    expect([await running, await t.queued()]).toMatchObject([
      { code: 1, stdout: expect.stringContaining("not finished after 2 turns") },
      ["Two", "Three"],
    ]);
  });

  test.each(["stopped", "killed"])("a command does not outlive a run that is %s", async (how) => {
    const t = await withModel(run("timeout 60 sh -c 'echo $$ > pid; exec sleep 50'"));
    const running = t.start("--instruction", "Wait");
    await expect
      .poll(() => t.exists("pid") && readFileSync(join(t.cwd, "pid"), "utf8"), { timeout: 20_000 })
      .toBeTruthy();
    if (how === "killed") running.child.kill("SIGKILL");
    else await t.admin.post(`/runs/${(await t.agent.get("/runs")).items[0].id}/stop`);
    const stat = `/proc/${readFileSync(join(t.cwd, "pid"), "utf8").trim()}/stat`;
    await expect
      .poll(() => existsSync(stat) && !/\) Z/.test(readFileSync(stat, "utf8")), { timeout: 20_000 })
      .toBe(false);
  });

  test("a crash loses no instruction, nor its place", async () => {
    const t = await withModel(report(), report());
    await t.queue("One", "Two");
    const crashing = t.start("--confirm");
    await t.nextReview();
    crashing.child.kill("SIGKILL");
    expect(JSON.parse((await t.start("--json")).stdout).items.map(({ instruction }) => instruction)).toEqual([
      "One",
      "Two",
    ]);
  });
});
