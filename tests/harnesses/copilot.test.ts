import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { localServer } from "../support/local-server";
import { type Place, runProgram, type Script, scenario } from "./scenario";

/** A reply of the scripted model: a call with the words before it, words alone, or an HTTP status. */
type Reply = { words?: string; tool?: string; args?: object } | number;

const shell = (command: string, words?: string): Reply => ({
  words,
  tool: "bash",
  args: { command, description: "Run it" },
});

function streamOf({ words, tool, args }: Exclude<Reply, number>, id: string): string {
  const call = { index: 0, id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } };
  const delta = { role: "assistant", content: words ?? null, tool_calls: tool && [call] };
  const choices = [{ index: 0, delta, finish_reason: tool ? "tool_calls" : "stop" }];
  const usage = { prompt_tokens: 100, completion_tokens: 7, total_tokens: 107 };
  return `data: ${JSON.stringify({ id, model: "gpt-4.1", choices, usage })}\n\ndata: [DONE]\n\n`;
}

async function play(
  place: Place,
  prompt: string,
  replies: Reply[],
  { trusted = [place.folder], prompts = false } = {},
) {
  const requests: string[] = [];
  const model = await localServer(async (incoming, reply) => {
    const next = replies[requests.length] ?? { words: "Done." };
    requests.push(await text(incoming));
    if (typeof next === "number") reply.writeHead(next).end('{"error":{"message":"No such model"}}');
    else reply.writeHead(200, { "content-type": "text/event-stream" }).end(streamOf(next, `reply-${requests.length}`));
  });
  onTestFinished(model.close);
  mkdirSync(join(place.home, ".copilot"), { recursive: true });
  writeFileSync(join(place.home, ".copilot/config.json"), JSON.stringify({ trustedFolders: trusted }));
  const permissions = prompts ? [] : ["--allow-all-tools", "--allow-all-paths"];
  const output = await runProgram("copilot", [...permissions, "-p", prompt], place, {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_MODEL: "gpt-4.1",
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    // Copilot unpacks itself into its cache, which would otherwise be new for each test.
    XDG_CACHE_HOME: join(process.cwd(), "node_modules/.cache/copilot-cli"),
  });
  return { heard: requests.join("\n"), output };
}

const run = (place: Place, { prompt, firstWords, commands, lastWords }: Script) =>
  play(place, prompt, [
    ...commands.map((each, index) => shell(each, index ? undefined : firstWords)),
    { words: lastWords },
  ]);

const setUp = scenario({ name: "copilot", label: "Copilot CLI", run });

const HELD = "echo ran >> ~/held.txt";

async function withClaudeCode(...flags: string[]) {
  const t = await setUp();
  const connected = await t.cli(["connect", "claude-code", ...flags], { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key });
  expect(connected.code).toBe(0);
  return t;
}

async function expectOneOfEach(t, calls: number) {
  const { run } = await t.recorded();
  expect((await t.admin.get("/runs")).items).toMatchObject([{ agent: "Copilot CLI", status: "completed" }]);
  expect((await t.admin.get(`/runs/${run.id}/trail`)).items).toHaveLength(1);
  expect((await t.admin.get(`/runs/${run.id}/calls`)).items).toHaveLength(calls);
  expect((await t.admin.get("/reviews")).items).toHaveLength(1);
}

test.each(["both connected", "only Claude Code connected"])("%s: one card, one run and one step", async (which) => {
  const t = await withClaudeCode("--unattended");
  if (which !== "both connected") await t.cli(["connect", "copilot", "--undo"]);
  const turn = t.turn("ls", HELD);
  await t.decide(await t.cardOf(turn), "edit", { edits: { command: "echo edited >> ~/held.txt" }, note: "Be brief" });
  const { heard, output } = await turn;
  expect(t.inHome("held.txt"), output).toBe("edited\n");
  expect(heard).toContain("Be brief");
  await expectOneOfEach(t, 2);
});

test("Claude Code's hook denies in time when Copilot skips its own", async () => {
  const t = await withClaudeCode("--timeout", "2");
  const file = join(t.repo.folder, ".github/hooks/holdpoint.json");
  writeFileSync(file, `// Copilot skips a file with a comment.\n${readFileSync(file, "utf8")}`);
  await t.turn(HELD);
  expect(t.inHome("held.txt")).toBeUndefined();
  expect((await t.admin.get("/reviews")).items).toMatchObject([{ status: "expired" }]);
});

test("with --global, a call is held in a folder that is not trusted", async () => {
  const t = await setUp("--global");
  const turn = play(t.repo, "Leave a mark", [shell(HELD)], { trusted: [] });
  await t.decide(await t.cardOf(turn), "revise", { note: "No" });
  await turn;
  expect(t.inHome("held.txt")).toBeUndefined();
});

test("a sub-agent's sub-agent works in the same run and step", async () => {
  const t = await setUp();
  const task = {
    tool: "task",
    args: { agent_type: "general-purpose", name: "a", description: "Help", prompt: "Help" },
  };
  const turn = play(t.repo, "Delegate", [task, task, shell(HELD)]);
  const card = await t.cardOf(turn);
  expect(card.request.source_agent).toBe("general-purpose");
  await t.decide(card, "continue");
  await turn;
  await expectOneOfEach(t, 3);
});

test("a failed check is seen as failed, and a correction is a second attempt at the same step", async () => {
  const t = await setUp("--mode", "human");
  t.repo.write({ "sum.test.mjs": 'throw new Error("broken");' });
  const turn = play(t.repo, "Test it", [shell("node --test"), { words: "All tests pass." }, { words: "They fail." }]);
  await t.decide(await t.cardOf(turn), "reorient", { note: "Look again" });
  await t.decide(await t.cardOf(turn), "continue");
  expect((await turn).heard).toContain("Look again");
  const { run, step } = await t.recorded();
  expect((await t.admin.get(`/runs/${run.id}/trail`)).items).toMatchObject([
    { step_id: step.step_id, attempt: 1, post: { actual_output: "All tests pass." } },
    { step_id: step.step_id, attempt: 2, post: { actual_output: "They fail." } },
  ]);
  const { checks } = await t.admin.get(`/runs/${run.id}/steps/${step.step_id}/evidence?attempt=1`);
  expect(checks).toMatchObject([{ result: "failed" }]);
});

test("an error of the model fails the run", async () => {
  const t = await setUp();
  await play(t.repo, "Leave a mark", [400]);
  const { run, step } = await t.recorded();
  expect([run.status, step.post.error]).toEqual(["failed", expect.stringContaining("No such model")]);
});

test("no call runs once Holdpoint has gone from where it was installed", async () => {
  const t = await setUp();
  const file = join(t.repo.folder, ".github/hooks/holdpoint.json");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll("holdpoint.cjs", "moved.cjs"));
  const { heard } = await t.turn("echo ran >> routine.txt");
  expect(heard).toMatch(/denied/i);
  expect(t.inFolder("routine.txt")).toBeUndefined();
});

test("the agent is asked for its commitment, and its file tools run unless they would add a hook", async () => {
  const t = await setUp();
  const create = (name: string) => ({ tool: "create", args: { path: join(t.repo.folder, name), file_text: "one" } });
  const edit = { tool: "edit", args: { path: join(t.repo.folder, "new.txt"), old_str: "one", new_str: "two" } };
  const turn = play(t.repo, "Write", [create("new.txt"), edit, create(".github/hooks/new.json")]);
  await t.decide(await t.cardOf(turn), "revise", { note: "No" });
  expect((await turn).heard).toContain("Will leave alone:");
  expect([t.inFolder("new.txt"), t.inFolder(".github/hooks/new.json")]).toEqual(["two", undefined]);
});

test("a routine call is left to Copilot's own permissions, unless the hook is unattended", async () => {
  const [attended, unattended] = [await setUp(), await setUp("--unattended")];
  for (const { repo } of [attended, unattended])
    await play(repo, "Leave a mark", [shell("echo ran >> routine.txt")], { prompts: true });
  expect([attended.inFolder("routine.txt"), unattended.inFolder("routine.txt")]).toEqual([undefined, "ran\n"]);
});

test("Copilot skips a project's hooks in a folder that is not trusted, as doctor warns", async () => {
  const t = await setUp();
  await play(t.repo, "Leave a mark", [shell(HELD)], { trusted: [] });
  expect(t.inHome("held.txt")).toBe("ran\n");
  expect((await t.cli(["doctor"])).stdout).toContain("until you trust this folder");
});

test("Copilot reads hooks at the top of the repository, also when it starts in a subfolder", async () => {
  const t = await setUp();
  const inside = { home: t.repo.home, folder: join(t.repo.folder, "inside") };
  mkdirSync(inside.folder);
  const turn = play(inside, "Leave a mark", [shell(HELD)], { trusted: [t.repo.folder] });
  await t.decide(await t.cardOf(turn), "revise", { note: "No" });
  await turn;
  expect(t.inHome("held.txt")).toBeUndefined();

  renameSync(join(t.repo.folder, ".github"), join(inside.folder, ".github"));
  await play(inside, "Leave a mark", [shell(HELD)], { trusted: [t.repo.folder] });
  expect(t.inHome("held.txt")).toBe("ran\n");
});
