import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newProject } from "../support/client";
import { holdpoint, startServer } from "../support/server-process";

const FOLDER = join(process.env.SAMPLES_DIR, "recordings/gemini-cli");

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

test("real chats replay with every call and prompt", async () => {
  const { stdout } = await holdpoint(["replay", FOLDER, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ calls: 17, steps: { count: 6 } });
});

test("real chats import once, and each step shows the files that it changed", async () => {
  const t = await newProject(server.url);
  const imported = async () => {
    const env = { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key };
    return JSON.parse((await holdpoint(["import", FOLDER, "--json"], { env })).stdout).items;
  };
  expect(await imported()).toMatchObject([{ calls_added: 7 }, { calls_added: 10 }]);
  expect(await imported()).toMatchObject([{ calls_added: 0 }, { calls_added: 0 }]);

  const { sessionId } = JSON.parse(readFileSync(join(FOLDER, "session-bridge-943c0d2d.json"), "utf8"));
  const { items: steps } = await t.admin.get(`/runs/${sessionId}/trail`);
  const evidence = await Promise.all(
    steps.map(({ step_id }) => t.admin.get(`/runs/${sessionId}/steps/${step_id}/evidence`)),
  );
  expect(evidence.map(({ files }) => files.map(({ path }) => path))).toEqual([
    ["CONTRIBUTING.md", "README.md"],
    ["CONTRIBUTING.md"],
    [".github/ISSUE_TEMPLATE/bug_report.yml", ".github/ISSUE_TEMPLATE/feature_request.yml"],
  ]);
  for (const { usage } of evidence) expect(usage.output_tokens).toBeGreaterThan(0);
});
