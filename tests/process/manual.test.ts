import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ADMIN_TOKEN, httpClient, newProject } from "../support/client";
import * as gemini from "../support/gemini";
import { assistant, stepFile, transcript, user } from "../support/history";
import { blocksOf, PAGES } from "../support/manual";
import * as codex from "../support/rollout";
import { CLI, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

/** Examples that need another program or an account, and those that a test of their own runs. */
const NOT_RUN_HERE = [
  /^npm (start|install|run)/m, // .ci/run and tests/package
  /^holdpoint connect (codex|gemini|copilot)/m, // tests/harnesses
  /node examples\//, // frameworks.test.ts
  /^pip install|^from holdpoint\.\w+ import/m, // sdk/python/tests
  /auto-orchestrate/, // snapshot.test.ts, against a stand-in
  /db (backup|restore)/, // backup.test.ts
  /runs status/, // hook-evidence.test.ts
  /^holdpoint doctor\n$/, // e2e/connect.spec.ts, after connecting
  /^holdpoint login/, // e2e/for-me.spec.ts, where a person confirms it
  /^claude mcp add|^docker compose/m,
];

/** These act as a person. The other pages' examples have only an agent's key. */
const AS_PERSON = ["docs/security.md"];

const COMMANDS = {
  sh: (text) => ["bash", ["-euo", "pipefail", "-c", text]],
  js: (text) => ["node", ["--input-type=module", "-e", text]],
  python: (text) => ["python3", ["-B", "-c", text]],
};

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const blockOf = (page, language) => blocksOf(page).find((block) => block.language === language).text;

/** A project folder that has installed Holdpoint, with the files that the examples name. */
async function projectFolder() {
  const folder = tempFolder();
  const files = {
    "plan.md": "# Plan",
    "checkpoints/nightly/a.json": JSON.stringify(stepFile("a")),
    "home/.claude/projects/my-project/session.jsonl": transcript([user("Hello"), assistant("Hi")]),
    "home/.codex/sessions/rollout.jsonl": codex.rollout([
      codex.meta(),
      ...codex.prompt("t1", "Hello"),
      ...codex.said("Hi"),
    ]),
    "home/.gemini/tmp/my-project/chats/session-1.jsonl": gemini.asLines(
      gemini.HEADER,
      gemini.typed("Hello"),
      gemini.replied("Hi"),
    ),
    "policy.json": blockOf("docs/policy.md", "json"),
    "calls.jsonl": blockOf("docs/what-is-held.md", "jsonl"),
    "state.yaml": blockOf("docs/contexts.md", "yaml"),
    "holdpoint.pub": (await httpClient(server.url, ADMIN_TOKEN).get("/audit/public-key")).public_key,
    "bin/npx": '#!/bin/sh\nexec "$@"\n',
    "bin/holdpoint": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/holdpoint"));
  return folder;
}

/** Says yes to whatever waits, until `running` settles. Resolves to the ids of what it answered. */
async function approveAll(t, running) {
  const answered = [];
  const settled = running.then(() => true);
  while (!(await Promise.race([settled, sleep(100, false)]))) {
    for (const { id, actions } of (await t.admin.get("/reviews?status=pending")).items) {
      answered.push(id);
      await t.decide({ id }, actions[0], { note: "Blog" });
    }
  }
  return answered;
}

const examples = PAGES.flatMap((page) =>
  blocksOf(page)
    .filter(({ language, text }) => language in COMMANDS && !NOT_RUN_HERE.some((pattern) => pattern.test(text)))
    .map(({ language, text }) => [page, language, text]),
);

test.for([...examples, ["docs/contexts.md", "sh", "holdpoint snapshot now --state state.yaml"]])(
  "an example in %s, in %s, runs",
  async ([page, language, text], context) => {
    const [program, args] = COMMANDS[language](text);
    const probe = language === "python" ? ["-c", "import sys; assert sys.version_info >= (3, 10)"] : ["--version"];
    const missing = spawnSync(text.includes("curl") ? "curl" : program, probe).status !== 0;
    context.skip(!process.env.CI && missing, "Its program is not installed, or is too old");
    const [t, cwd] = [await newProject(server.url), await projectFolder()];
    const env = {
      PATH: join(cwd, "bin") + delimiter + process.env.PATH,
      HOME: join(cwd, "home"),
      BUILD: "7",
      PYTHONPATH: resolve("sdk/python"),
      HOLDPOINT_URL: t.url,
      ...(AS_PERSON.includes(page) ? { HOLDPOINT_TOKEN: ADMIN_TOKEN } : { HOLDPOINT_KEY: t.key }),
    };
    const running = promisify(execFile)(program, args, { env, cwd });
    // The doctor's card is meant to go unanswered.
    const answered = text.includes("doctor") ? [] : await approveAll(t, running);
    await expect(running).resolves.toBeDefined();
    for (const id of answered) expect((await t.admin.get(`/reviews/${id}`)).collected_at).not.toBeNull();
  },
);

test("the example policy is accepted", async () => {
  const t = await newProject(server.url);
  await t.admin.put(`/projects/${t.slug}/policy`, blockOf("docs/policy.md", "json"));
  expect((await t.propose("terraform destroy")).route).toBe("deny");
});
