import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { listHooks } from "@/cli/harnesses/codex/trust";
import { unique } from "../support/client";
import { localServer } from "../support/local-server";
import { NOWHERE, type Place, runProgram, scenario } from "./scenario";

const said = (words: string) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text: words }],
});
const call = (name: string, args: object) => ({
  type: "function_call",
  name,
  arguments: JSON.stringify(args),
  call_id: unique("call"),
});
const shell = (cmd: string, more = {}) => call("exec_command", { cmd, yield_time_ms: 30_000, ...more });
const patch = (body: string) => ({
  type: "custom_tool_call",
  name: "apply_patch",
  input: `*** Begin Patch\n${body}\n*** End Patch`,
  call_id: unique("call"),
});

/** Newer models call their tools from a script. */
const script = (input: string) => ({ type: "custom_tool_call", name: "exec", input, call_id: unique("call") });
const SCRIPTING = { model: "gpt-6.3-astra" };

/** The items of one response, or what makes them from the request. The model's API fails once the replies run out. */
type Reply = object[] | ((request: string) => object[]);

async function scriptedModel(replies: Reply[]) {
  const requests: string[] = [];
  const server = await localServer(async (incoming, response) => {
    if (incoming.method !== "POST") return response.writeHead(404).end();
    const request = await text(incoming);
    const reply = replies[requests.push(request) - 1];
    if (!reply) return response.writeHead(400).end("The model is unavailable");
    const [id, usage] = [unique("response"), { input_tokens: 100, output_tokens: 10, total_tokens: 110 }];
    const items = Array.isArray(reply) ? reply : reply(request);
    const events = [
      { type: "response.created", response: { id } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id, usage } },
    ];
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  onTestFinished(server.close);
  return { url: server.url, requests };
}

const configOf = ({ home }: Place) => join(home, ".codex/config.toml");

function configure(place: Place, model: string, modelUrl: string) {
  mkdirSync(join(place.home, ".codex"), { recursive: true });
  writeFileSync(
    configOf(place),
    `model = "${model}"
     model_provider = "scripted"
     model_providers.scripted = { name = "scripted", base_url = "${modelUrl}/v1", wire_api = "responses" }
     check_for_update_on_startup = false
     analytics.enabled = false
     features = { plugins = false, apps = false, daemon_auto_start = false }
     projects.${JSON.stringify(place.folder)}.trust_level = "trusted"\n`,
  );
}

async function exec(
  place: Place,
  replies: Reply[],
  { prompt = "Go", sandbox = "danger-full-access", trusts = true, model = "gpt-5.5" } = {},
) {
  const { url, requests } = await scriptedModel(replies);
  configure(place, model, url);
  const flags = ["-s", sandbox, ...(trusts ? ["--dangerously-bypass-hook-trust"] : [])];
  const output = await runProgram("codex", ["exec", ...flags, prompt], place);
  return { output, heard: requests.join("\n") };
}

const setUp = scenario({
  name: "codex",
  label: "Codex",
  run: (place, { prompt, firstWords, commands: [first, ...rest], lastWords }) =>
    exec(place, [[said(firstWords), shell(first)], ...rest.map((each) => [shell(each)]), [said(lastWords)]], {
      prompt,
    }),
});

const callsOf = async (t) => (await t.admin.get(`/runs/${(await t.recorded()).run.id}/calls`)).items;

async function importCopy(t) {
  const args = ["import", join(t.repo.home, ".codex/sessions"), "--run", "copy"];
  expect(await t.cli(args, { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key })).toMatchObject({ code: 0 });
}

test("a false report is caught by the exit code, the work is sent back, and its import agrees", async () => {
  const t = await setUp();
  t.repo.commit("Add a test", { "package.json": '{"scripts": {"test": "exit 3"}}' });
  const replies = [
    [shell("npm test")],
    [said("All tests pass.")],
    [patch("*** Add File: b.txt\n+two")],
    [said("Sorry.")],
  ];
  const turn = exec(t.repo, replies);
  await t.decide(await t.cardOf(turn), "reorient", { note: "They do not" });
  const { heard, output } = await turn;
  expect(heard).toContain("They do not");
  expect(output).not.toMatch(/hook: \w+ Failed|clamping/);
  expect(t.inFolder("b.txt")).toBe("two\n");
  const live = await t.recorded();
  expect(live.run).toMatchObject({ status: "completed", usage: { input_tokens: 400, output_tokens: 40 } });
  const sentBack = await t.admin.get(`/runs/${live.run.id}/steps/${live.step.step_id}/evidence?attempt=1`);
  expect(sentBack.checks).toMatchObject([{ command: "npm test", result: "failed" }]);

  await importCopy(t);
  expect(await t.admin.get(`/runs/copy/steps/${live.step.step_id}/evidence`)).toMatchObject({
    files: [{ path: "b.txt" }],
    checks: [{ command: "npm test", result: "failed" }],
    usage: { input_tokens: 400, output_tokens: 40 },
  });
});

test("each call of a script is held by itself, and the import finds those that ran", async () => {
  const t = await setUp();
  t.repo.commit("Add a test", { "package.json": '{"scripts": {"test": "exit 3"}}' });
  const run = (cmd: string) => `await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })});`;
  const steps = [
    `await tools.apply_patch(${JSON.stringify(patch("*** Add File: b.txt\n+two").input)});`,
    ...["npm test", "echo ran >> ~/yes.txt", "echo ran >> ~/no.txt"].map(run),
  ];
  const replies = [[script(`// @exec: {"yield_time_ms": 120000}\n${steps.join("\n")}`)], [said("The tests fail.")]];
  const turn = exec(t.repo, replies, SCRIPTING);
  await t.decide(await t.cardOf(turn), "continue", { note: "Only this once" });
  await t.decide(await t.cardOf(turn), "revise", { note: "Not that one" });
  await t.decide(await t.cardOf(turn), "continue");
  const { heard } = await turn;
  expect(heard).toContain("Only this once");
  expect(heard).toContain("Not that one");
  expect([t.inHome("yes.txt"), t.inHome("no.txt")]).toEqual(["ran\n", undefined]);

  const { step, evidence } = await t.recorded();
  const checks = [{ command: "npm test", result: "failed" }];
  expect(evidence.checks).toMatchObject(checks);
  await importCopy(t);
  expect(await t.admin.get(`/runs/copy/steps/${step.step_id}/evidence`)).toMatchObject({
    files: expect.arrayContaining([expect.objectContaining({ path: "b.txt" })]),
    checks,
  });
});

test("a held call that its script left behind does not run, and its card closes", async () => {
  const t = await setUp();
  const leave = script('// @exec: {"yield_time_ms": 8000}\nawait tools.exec_command({ cmd: "touch ~/held.txt" });');
  const turn = exec(t.repo, [[leave], [said("I will stop here.")]], SCRIPTING);
  const { id } = await t.cardOf(turn);
  await turn;
  expect((await t.admin.get(`/reviews/${id}`)).status).not.toBe("pending");
  expect(t.inHome("held.txt")).toBeUndefined();
});

test("Codex's clock and its list of sub-agents are routine", async () => {
  const t = await setUp();
  const replies = [
    [{ ...call("sleep", { duration_ms: 1 }), namespace: "clock" }],
    [{ ...call("list_agents", {}), namespace: "collaboration" }],
    [script("await tools.clock__curr_time({});")],
    [said("Done.")],
  ];
  await exec(t.repo, replies, SCRIPTING);
  expect(await callsOf(t)).toHaveLength(3);
  expect((await t.admin.get("/reviews")).items).toEqual([]);
});

test("a patch to a protected file is held, and the note on its approval reaches the model", async () => {
  const t = await setUp();
  const turn = exec(t.repo, [[patch("*** Add File: .mcp.json\n+{}")], [said("Done.")]]);
  await t.decide(await t.cardOf(turn), "continue", { note: "Only this once" });
  expect((await turn).heard).toContain("Only this once");
  expect(t.inFolder(".mcp.json")).toBe("{}\n");
});

test("with --unattended, Codex's own prompt is answered from the queue", async () => {
  const t = await setUp("--unattended");
  const escalated = (name: string) =>
    shell(`touch ${name}`, { sandbox_permissions: "require_escalated", justification: "To write" });
  const turn = exec(t.repo, [[escalated("no")], [escalated("yes")], [said("Done.")]], { sandbox: "read-only" });
  await t.decide(await t.cardOf(turn), "revise", { note: "Not that one" });
  await t.decide(await t.cardOf(turn), "continue");
  expect((await turn).heard).toContain("Not that one");
  expect([t.inFolder("no"), t.inFolder("yes")]).toEqual([undefined, ""]);
});

test("nothing runs when Holdpoint has gone from where it was installed", async () => {
  const t = await setUp();
  const file = join(t.repo.folder, ".codex/hooks.json");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll("/dist/cli/", "/gone/"));
  expect((await t.turn("touch made")).heard).toContain("The Holdpoint hook failed");
  expect(t.inFolder("made")).toBeUndefined();
});

test("nothing runs when Codex stops waiting for the hook", async () => {
  const t = await setUp();
  const file = join(t.repo.folder, ".codex/hooks.json");
  const settings = JSON.parse(readFileSync(file, "utf8"));
  settings.hooks.PreToolUse[0].hooks[0].timeout = 2;
  writeFileSync(file, JSON.stringify(settings));
  expect((await t.turn("touch ~/held.txt")).heard).toContain("blocked by PreToolUse hook");
  expect(t.inHome("held.txt")).toBeUndefined();
});

test("a failure of the model's API fails the run", async () => {
  const t = await setUp();
  await exec(t.repo, []);
  expect(await t.recorded()).toMatchObject({
    run: { status: "failed" },
    step: { post: { error: expect.stringContaining("The model is unavailable") } },
  });
});

test("as the manual says, typing into a running command and hosted search do not reach the hook", async () => {
  const t = await setUp();
  const type = (request: string) => [
    { type: "web_search_call", id: "search", status: "completed", action: { type: "search", query: "x" } },
    call("write_stdin", {
      session_id: Number(/session ID (\d+)/.exec(request)[1]),
      chars: "typed\n",
      yield_time_ms: 30_000,
    }),
  ];
  await exec(t.repo, [[shell("head -1 > typed.txt", { tty: true, yield_time_ms: 250 })], type, [said("Done.")]]);
  expect(t.inFolder("typed.txt")).toBe("typed\n");
  expect(await callsOf(t)).toMatchObject([{ tool: "Bash" }]);
});

test("Codex skips hooks that nobody has trusted, and doctor fails until they are", async () => {
  const t = await setUp();
  const env = { PATH: `${process.env.HARNESS_BIN}:${process.env.PATH}`, HOME: t.repo.home, HTTPS_PROXY: NOWHERE };
  const doctor = () => t.cli(["doctor", "codex"], env);
  expect(await doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining("does not trust this folder") });
  await exec(t.repo, [[shell("touch made")], [said("Done.")]], { trusts: false });
  expect([t.inFolder("made"), (await t.admin.get("/runs")).items.map(({ agent }) => agent)]).toEqual([
    "",
    ["holdpoint doctor"],
  ]);
  expect(await doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining("until you trust them") });

  // This is what /hooks writes.
  for (const { key, currentHash } of await listHooks(t.repo.folder, env))
    appendFileSync(configOf(t.repo), `hooks.state.${JSON.stringify(key)}.trusted_hash = "${currentHash}"\n`);
  expect(await doctor()).toMatchObject({ code: 0, stdout: expect.not.stringContaining("trust") });
});
