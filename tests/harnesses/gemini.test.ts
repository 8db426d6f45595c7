import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { localServer } from "../support/local-server";
import { type Place, runProgram, scenario } from "./scenario";

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
};

const call = (name: string, args: object) => ({ functionCall: { name, args } });
const shell = (command: string, more = {}) => call("run_shell_command", { command, description: "Mark", ...more });

/** Runs one prompt against a model that gives these replies in order. Each reply is a list of parts. */
async function converse(place: Place, prompt: string, replies: object[][]) {
  let heard = "";
  const model = await localServer(async (incoming, reply) => {
    heard += await text(incoming);
    const parts = incoming.url.includes("streamGenerateContent") ? replies.shift() : undefined;
    if (!parts) return reply.writeHead(400).end("{}");
    const candidates = [{ finishReason: "STOP", content: { role: "model", parts } }];
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };
    reply.writeHead(200, { "content-type": "text/event-stream" });
    reply.end(`data: ${JSON.stringify({ candidates, usageMetadata })}\n\n`);
  });
  onTestFinished(model.close);
  mkdirSync(join(place.home, ".gemini"), { recursive: true });
  writeFileSync(join(place.home, ".gemini/settings.json"), JSON.stringify(SETTINGS));
  const env = { GOOGLE_GEMINI_BASE_URL: model.url, GEMINI_API_KEY: "dummy", GEMINI_CLI_TRUST_WORKSPACE: "true" };
  const output = await runProgram("gemini", ["-m", "gemini-2.5-flash", "--yolo", "-p", prompt], place, env);
  return { heard, output };
}

const setUp = scenario({
  name: "gemini",
  label: "Gemini CLI",
  run: (place, { prompt, firstWords, commands, lastWords }) =>
    converse(place, prompt, [
      ...commands.map((command, index) => [...(index === 0 ? [{ text: firstWords }] : []), shell(command)]),
      [{ text: lastWords }],
    ]),
});

const DONE = [{ text: "Done." }];
const HELD = "echo ran >> ~/held.txt";

const callsOf = async (t: Awaited<ReturnType<typeof setUp>>) =>
  (await t.admin.get(`/runs/${(await t.recorded()).run.id}/calls`)).items;

test("each result finds its call, a failed command is a failure, and the chat imports alike", async () => {
  const t = await setUp();
  const read = call("read_file", { file_path: "note.txt" });
  const { output } = await converse(t.repo, "Write a note", [
    [call("write_file", { file_path: "note.txt", content: "one\n" })],
    [call("replace", { file_path: "note.txt", old_string: "one", new_string: "two", instruction: "Count on" })],
    [read, read],
    [shell("ls absent")],
    DONE,
  ]);
  const expected = ["write_file", "replace", "read_file", "read_file"].map((tool) => ({ tool, success: true }));
  expect(await callsOf(t), output).toMatchObject([...expected, { tool: "run_shell_command", success: false }]);

  const replayed = await t.cli(["replay", join(t.repo.home, ".gemini/tmp"), "--json"]);
  expect(JSON.parse(replayed.stdout), replayed.stderr).toMatchObject({ calls: 5, held: [], steps: { count: 1 } });
});

test("an approval covers one of two identical calls, and its note reaches the model", async () => {
  const t = await setUp();
  const turn = t.turn(HELD, HELD);
  await t.decide(await t.cardOf(turn), "continue", { note: "Only this once" });
  await t.decide(await t.cardOf(turn), "revise", { note: "Not again" });
  expect((await turn).heard).toContain("Only this once");
  expect(t.inHome("held.txt")).toBe("ran\n");
});

test("a turn that is sent back goes on as the step's second attempt", async () => {
  const t = await setUp();
  const turn = converse(t.repo, "Test it", [
    [shell("node --test absent.test.mjs")],
    [{ text: "All tests pass." }],
    [shell("node --test")],
    [{ text: "Now the tests pass." }],
  ]);
  await t.decide(await t.cardOf(turn), "reorient", { note: "Run the real tests" });
  const { heard, output } = await turn;
  expect(heard).toContain("Run the real tests");
  const { run, step } = await t.recorded();
  expect((await t.admin.get(`/runs/${run.id}/trail`)).items, output).toMatchObject([
    { step_id: step.step_id, attempt: 1, post: { actual_output: "All tests pass." } },
    { step_id: step.step_id, attempt: 2, post: { actual_output: "Now the tests pass." } },
  ]);
});

test("a sub-agent's call is held too", async () => {
  const t = await setUp();
  const turn = converse(t.repo, "Delegate it", [
    [call("invoke_agent", { agent_name: "generalist", prompt: "Leave a mark" })],
    [shell(HELD)],
    [call("complete_task", { result: "It was refused." })],
    DONE,
  ]);
  const card = await t.cardOf(turn);
  expect(card.request.args.command).toBe(HELD);
  await t.decide(card, "revise", { note: "No" });
  await turn;
  expect(t.inHome("held.txt")).toBeUndefined();
  expect((await t.recorded()).evidence.usage.output_tokens).toBe(40);
});

test("nothing runs when Holdpoint has gone from where it was, also with comments in the settings", async () => {
  const t = await setUp();
  const file = join(t.repo.folder, ".gemini/settings.json");
  writeFileSync(file, `// Ours\n${readFileSync(file, "utf8").replaceAll("holdpoint.cjs", "gone.cjs")}`);
  expect((await t.turn("echo ran >> routine.txt")).heard).toContain("The Holdpoint hook failed");
  expect(t.inFolder("routine.txt")).toBeUndefined();
});
