import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newProject } from "../support/client";
import { assistant, toolResult, toolUse, transcript, user } from "../support/history";
import { forward, localServer } from "../support/local-server";
import { holdpoint, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

function saved(name, text) {
  const path = join(tempFolder(), name);
  writeFileSync(path, text);
  return path;
}

const usage = { input_tokens: 100, output_tokens: 5 };
const FALSE_REPORT = transcript([
  user("Fix the tax"),
  assistant([toolUse("1", "Bash", { command: "pytest | tail -1" })]),
  toolResult("1", "1 failed, 3 passed in 0.20s"),
  { type: "assistant", message: { id: "m1", model: "large", content: "Done. All tests pass.", usage } },
]);

test("sightings go only to a server that announces them, and importing again duplicates nothing", async () => {
  const t = await newProject(server.url);
  const file = saved("session.jsonl", FALSE_REPORT);
  const released = await localServer((request, response) => {
    request.url = request.url.replace("/capabilities", "/no-such-route");
    forward(server.url, request, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
  });
  const importTo = async (url) =>
    (await holdpoint(["import", file], { env: { HOLDPOINT_URL: url, HOLDPOINT_KEY: t.key } })).stdout;
  const evidence = () => t.agent.get("/runs/session/steps/u0/evidence");

  expect(await importTo(released.url).finally(released.close)).toContain("1 new step, 1 tool call");
  expect(await evidence()).toMatchObject({ usage: null, triggers: ["failing_check", "contradicted_claim"] });
  for (const _ of [1, 2]) expect(await importTo(t.url)).toContain("nothing new");
  expect(await evidence()).toMatchObject({
    usage,
    checks: [{ result: "failed" }],
    claims: [{ status: "contradicted" }],
  });
});

test("replay says which reports did not hold up, and follows a policy's triggers", async () => {
  const file = saved("session.jsonl", FALSE_REPORT);
  expect((await holdpoint(["replay", file])).stdout).toMatch(
    /would be asked about[\s\S]+It reported: "All tests pass."[\s\S]+1 step; 1 report did not hold up; would ask about 1/,
  );
  const policy = saved("policy.json", '{"triggers": {"failing_check": "mark", "contradicted_claim": "send_back"}}');
  const { steps } = JSON.parse((await holdpoint(["replay", file, "--policy", policy, "--json"])).stdout);
  expect(steps).toMatchObject({ count: 1, flagged: [{ step_id: "u0", effect: "send_back" }] });
});
