import { resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newProject } from "../support/client";
import { ADAPTERS, startAgent } from "../support/frameworks";
import { holdpoint, startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

test("every adapter's wait rides out a restart", async () => {
  const agents = await Promise.all(
    Object.keys(ADAPTERS).map(async (name) => startAgent(await newProject(server.url), name)),
  );
  const cards = await Promise.all(agents.map((t) => t.nextCard()));
  await server.stop();
  server = await startServer(server);
  for (const [index, t] of agents.entries()) {
    await t.decide(cards[index], "continue");
    expect([await t.told, t.paid]).toEqual([["Paid 50"], [{ amount: 50 }]]);
  }
});

test.each(["langchain", "langgraph", "ai-sdk", "openai-agents", "mcp"])("the example %s runs", async (name) => {
  const t = await newProject(server.url);
  const example = holdpoint([], {
    cli: resolve(`examples/${name}.mjs`),
    env: { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key },
  });
  await t.decide(await t.nextReview(), "continue");
  expect(await example).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/The model was told: (Refunded 120|The step was accepted)/),
  });
});
