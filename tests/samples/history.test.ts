import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newProject } from "../support/client";
import { holdpoint, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const contents = (folder) =>
  Object.fromEntries(filesIn(folder, ".json").map((file) => [basename(file), JSON.parse(readFileSync(file, "utf8"))]));

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function imported(name) {
  const t = await newProject(server.url);
  const options = { env: { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key } };
  const folder = join(process.env.SAMPLES_DIR, name);
  const { code, stdout } = await holdpoint(["import", folder, "--json"], options);
  expect(code).toBe(0);
  return { folder, options, runs: JSON.parse(stdout).items };
}

test("real step files export to the same values", async () => {
  const { folder, options, runs } = await imported("step-files");
  const out = tempFolder();
  for (const { run_id } of runs) await holdpoint(["export", run_id, "--out", out], options);
  expect(contents(out)).toEqual(contents(folder));
});

test("composed project folders import without a failure, and a copied session's call is stored once", async () => {
  const { folder, options, runs } = await imported("recordings/composed");
  const ids = filesIn(folder, ".jsonl").flatMap((file) => readFileSync(file, "utf8").match(/"id":"toolu_\w+"/g) ?? []);
  expect(runs.reduce((sum, run) => sum + run.calls_added, 0)).toBe(new Set(ids).size);
  expect((await holdpoint(["import", folder], options)).stdout.match(/nothing new/g)).toHaveLength(runs.length);
});

test("every tool call in Codex's rollouts is stored once, and a failed test run shows in the evidence", async () => {
  const { folder, options, runs } = await imported("recordings/codex");
  const pattern = /"type":"(function|custom_tool)_call"/g;
  const calls = filesIn(folder, ".jsonl").flatMap((file) => readFileSync(file, "utf8").match(pattern) ?? []);
  expect(runs.reduce((sum, run) => sum + run.calls_added, 0)).toBe(calls.length);
  expect((await holdpoint(["import", folder], options)).stdout.match(/nothing new/g)).toHaveLength(runs.length);
  expect((await holdpoint(["replay", folder])).stdout).toMatch(/The tests failed.*3 failed, 30 passed/);
});

test.each(["transcripts", "recordings/claude-code"])("every tool call in %s is stored, once", async (name) => {
  const { folder, options, runs } = await imported(name);
  const lines = filesIn(folder, ".jsonl").flatMap((file) =>
    readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  const calls = lines
    .map((line) => line.data?.message ?? line)
    .filter(({ type }) => type === "assistant")
    .flatMap(({ message }) => message.content)
    .filter(({ type }) => type === "tool_use");
  expect(runs.reduce((sum, run) => sum + run.calls_added, 0)).toBe(calls.length);
  expect((await holdpoint(["import", folder], options)).stdout.match(/nothing new/g)).toHaveLength(runs.length);
});
