import { execFile, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newProject } from "../support/client";
import { startServer } from "../support/server-process";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const blockOf = (page, language) =>
  new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "s").exec(readFileSync(page, "utf8"))[1];

test.for([
  ["docs/agents.md", "sh", "bash", ["-ec"]],
  ["docs/agents.md", "python", "python3", ["-c"]],
  ["README.md", "js", "node", ["--input-type=module", "-e"]],
])("the example in %s, in %s, waits for a person and goes on", async ([page, language, program, flags], context) => {
  context.skip(
    !process.env.CI && Boolean(spawnSync(language === "sh" ? "curl" : program, ["--version"]).error),
    "Its program is not installed",
  );
  const t = await newProject(server.url);
  const env = { PATH: process.env.PATH, HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key };
  const running = promisify(execFile)(program, [...flags, blockOf(page, language)], { env });
  const review = await Promise.race([t.nextReview(), running]);
  await t.decide(review, "continue");
  await running;
  expect((await t.agent.get(`/reviews/${review.id}`)).collected_at).not.toBeNull();
  expect((await t.agent.get(`/runs/${review.run_id}`)).status).toBe("completed");
});
