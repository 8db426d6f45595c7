import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { bash, hookOf } from "../support/claude-code";
import { ADMIN_TOKEN, httpClient, newProject } from "../support/client";
import { holdpoint, startServer } from "../support/server-process";
import { freshStorage } from "../support/storage";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const tell = (t, text) => t.admin.post("/runs/run/messages", { text });

test("the hook gives the model each message once, and confirms it", async () => {
  const t = await newProject(server.url);
  const hook = hookOf(t);
  async function afterCall() {
    const call = bash("ls");
    await hook("PreToolUse", call);
    return (await hook("PostToolUse", { ...call, tool_response: {} }))?.additionalContext;
  }
  await hook("SessionStart", { source: "startup" });
  await tell(t, "First");
  expect((await hook("UserPromptSubmit", { prompt: "Go" })).additionalContext).toContain("First");
  await tell(t, "Second");
  expect([await afterCall(), await afterCall()]).toEqual([
    expect.stringMatching(/^A message from .*: Second$/),
    undefined,
  ]);
  expect((await t.admin.get("/runs/run/messages")).items).toMatchObject([
    { status: "delivered" },
    { status: "delivered" },
  ]);
});

test("the hook passes a question on, and `runs status` holds it against nobody", async () => {
  const t = await newProject(server.url);
  const output = hookOf(t)("PreToolUse", bash("git push origin fix"));
  await t.decide(await t.nextReview(), "clarify", { note: "Why now?" });
  expect((await output).permissionDecisionReason).toMatch(/no refusal.*Why now\?/);
  await t.agent.post("/runs/run/end", { status: "completed" });
  const env = { HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key };
  expect((await holdpoint(["runs", "status", "run"], { env })).code).toBe(0);
});

test.runIf(process.env.TEST_DATABASE_URL)("two replicas hand a message over once", async () => {
  const { DATABASE_URL } = await freshStorage();
  const env = { DATABASE_URL, HOLDPOINT_SECRET: "s".repeat(32), HOLDPOINT_INIT_ADMIN_TOKEN: ADMIN_TOKEN };
  const replicas = await Promise.all([startServer({ env }), startServer({ env })]);
  onTestFinished(async () => void (await Promise.all(replicas.map((replica) => replica.stop()))));
  const t = await newProject(replicas[0].url);
  await t.pre("a");
  for (let round = 0; round < 5; round++) {
    const { id } = await tell(t, "Hello");
    const replies = await Promise.all(
      [...replicas, ...replicas].map(({ url }, index) =>
        httpClient(url, t.key).post("/runs/run/observations", {
          call_id: `${round}-${index}`,
          tool: "Read",
          success: true,
        }),
      ),
    );
    expect(replies.flatMap(({ messages = [] }) => messages)).toMatchObject([{ id }]);
  }
});
