import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ADMIN_TOKEN, newProject } from "../support/client";
import { assistant, stepFile, toolUse, transcript, user } from "../support/history";
import { holdpoint, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const asKey = (t) => ({ env: { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key } });
const asAdmin = () => ({ env: { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: ADMIN_TOKEN } });
const besideServer = () => ({ env: { HOLDPOINT_DATA_DIR: server.env.HOLDPOINT_DATA_DIR } });

test("login-link prints only a link, for a token or where the secret can be read, and never for a key", async () => {
  for (const who of [asAdmin(), besideServer()]) {
    expect((await holdpoint(["login-link"], who)).stdout).toMatch(/^http:\S+\/sign-in\/link\?token=\w+\n$/);
  }
  const { key } = await newProject(server.url);
  expect(await holdpoint(["login-link"], { env: { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: key } })).toMatchObject({
    code: 1,
    stdout: "",
  });
});

test("reviews are listed, shown without their escapes, and decided only with a token", async () => {
  const t = await newProject(server.url);
  const { id } = await t.drift("a", { post: { actual_output: "\u001b]0;title\u0007\u001b[2Jshown\u0008" } });
  expect(JSON.parse((await holdpoint(["reviews", "list", "--json"], asKey(t))).stdout).items[0].id).toBe(id);
  expect((await holdpoint(["reviews", "show", id], asKey(t))).stdout).toContain(
    "Reports it did  \\u{1b}]0;title\\u{7}\\u{1b}[2Jshown\\u{8}",
  );
  const decide = ["reviews", "decide", id, "reorient", "--note", "Less", "--project", t.slug];
  expect((await holdpoint(decide, { env: { ...asKey(t).env, ...besideServer().env } })).code).toBe(1);
  expect(await holdpoint(decide, asAdmin())).toMatchObject({
    code: 0,
    stdout: "Sent back by Admin. The agent is told: Less\n",
  });
});

test("a folder is imported around a bad file, and exported again", async () => {
  const t = await newProject(server.url);
  const folder = join(tempFolder(), "nightly");
  mkdirSync(folder);
  writeFileSync(join(folder, "a-broken.json"), '{"pre": {"step');
  writeFileSync(join(folder, "GOOD.JSON"), JSON.stringify(stepFile("a/b")));
  writeFileSync(join(folder, "talk.jsonl"), transcript([user("Hi"), assistant("Hello")]));
  const { code, stdout, stderr } = await holdpoint(["import", folder], asKey(t));
  expect([code, stderr]).toEqual([1, expect.stringMatching(/a-broken.json {2}FAILED: It is not whole JSON/)]);
  expect(stdout).toMatch(/nightly: 1 new step[\s\S]+session: 1 new step/);

  const out = tempFolder();
  expect((await holdpoint(["export", "nightly", "--out", out], asKey(t))).code).toBe(0);
  expect(JSON.parse(readFileSync(join(out, "checkpoints/nightly/a%2Fb.json"), "utf8"))).toEqual(stepFile("a/b"));
});

test("wrong usage exits 2, and a server that is away exits 1", async () => {
  for (const args of [["nonsense"], ["export", "run"], ["serve", "--port", "x"]])
    expect((await holdpoint(args)).code).toBe(2);
  const away = await holdpoint(["reviews", "list"], {
    env: { HOLDPOINT_URL: "http://127.0.0.1:1", HOLDPOINT_KEY: "k" },
  });
  expect([away.code, away.stderr]).toEqual([1, expect.stringContaining("gave no answer")]);
});

test("replay needs no server, takes a grant on a routine call, and counts against labels", async () => {
  const file = join(tempFolder(), "calls.jsonl");
  const calls = [
    ["wrap go", "routine"],
    ["wrap go --again", "routine"],
    ["git push", "ask"],
    ["ls", "ask"],
  ];
  writeFileSync(
    file,
    `\ufeff${calls.map(([command, label]) => JSON.stringify({ tool: "Bash", args: { command }, label })).join("\r\n")}`,
  );
  const { code, stdout } = await holdpoint(["replay", file]);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/review: Pushes to.*Needless cards: 1 of 2.*Misses: 1 of 2/s),
  ]);
});

test("Claude Code's project folder is imported and replayed whole, and each call once", async () => {
  const t = await newProject(server.url);
  const [id, copy, unused] = [`f${randomUUID().slice(1)}`, `0${randomUUID().slice(1)}`, randomUUID()];
  const session = [
    user("Audit"),
    assistant([toolUse("c0", "Agent", { description: "Check mail", prompt: "See mail" })]),
  ];
  const subAgent = (agentId, brief) =>
    transcript(
      [user(brief), assistant([toolUse(agentId, "Bash", { command: "ls" })])].map((line) => ({
        ...line,
        agentId,
        isSidechain: true,
      })),
      id,
    );
  const folder = tempFolder();
  for (const [path, text] of Object.entries({
    [`${id}.jsonl`]: transcript(session, id),
    [`${copy}.jsonl`]: transcript([...session, user("And the docs")], copy),
    [`${unused}.jsonl`]: "",
    "sessions-index.json": '{"entries": []}',
    [`${id}/subagents/agent-1.jsonl`]: subAgent("1", "See tax"),
    [`${id}/subagents/agent-1.meta.json`]: '{"description": "Check tax"}',
    [`${id}/subagents/agent-2.jsonl`]: subAgent("2", "See mail"),
    [`${id}/subagents/workflows/wf_9/agent-3.jsonl`]: subAgent("3", "See more"),
    [`${id}/subagents/workflows/wf_9/agent-3.meta.json`]: '{"agentType": "Explore"}',
    [`${id}/subagents/workflows/wf_9/journal.jsonl`]: '{"type": "started"}',
    [`${id}/workflows/wf_9.json`]: "{}",
    [`${id}/tool-results/c0.json`]: '{"post": {"step_id": "a tool printed this"}}',
  })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }

  const { code, stdout } = await holdpoint(["import", folder, "--json"], asKey(t));
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      items: [
        { run_id: id, attempts_added: 1, calls_added: 4 },
        { run_id: copy, attempts_added: 1, calls_added: 0 },
      ],
      failed: [],
      skipped: { length: 7 },
    },
  ]);
  const { items } = await t.agent.get(`/runs/${id}/calls?position=1`);
  expect(items.map(({ source_agent }) => source_agent)).toEqual([null, "Check tax", "Check mail", "Explore 3"]);
  expect((await holdpoint(["import", folder], asKey(t))).stdout.match(/nothing new/g)).toHaveLength(2);
  expect(await holdpoint(["replay", folder])).toMatchObject({ code: 0, stdout: expect.stringContaining("4 calls") });
});
