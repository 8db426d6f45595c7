// The hook's time for a routine call, against starting Node at all, and what looking at a large tree adds to a turn.
// Rounds are interleaved.
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AGENT_KEY, httpClient } from "../tests/support/client";
import { makeRepository } from "../tests/support/repository";
import { CLI, startServer } from "../tests/support/server-process";
import { tempFolder } from "../tests/support/storage";

const [WARM_UP, ROUNDS] = [50, 200];
const WORKTREES = 5;
const [FILES, TURNS] = [50_000, 15];
const server = await startServer();
const connection = join(tempFolder(), "connection.json");
writeFileSync(connection, JSON.stringify({ url: server.url, key: AGENT_KEY }));
const HOOK = [CLI, "hook", "claude-code", "--connection", connection, "--timeout", "3600"];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function time(args, input = "", folder = "") {
  const began = performance.now();
  const { stdout } = spawnSync(process.execPath, args, {
    input,
    env: { CLAUDE_PROJECT_DIR: folder },
    encoding: "utf8",
  });
  if (stdout) throw new Error(`A routine call got an opinion: ${stdout}`);
  return performance.now() - began;
}

function routineCall() {
  const repo = makeRepository({ "web/a.txt": "one\n" });
  for (let index = 0; index < WORKTREES; index++) repo.git("worktree", "add", "-q", `../linked-${index}`);
  const times = { node: [], hook: [], outside: [] };
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const call = { tool_name: "Bash", tool_input: { command: "git status && npm test" }, tool_use_id: `call-${round}` };
    times.node.push(time(["-e", "0"]));
    for (const [name, cwd] of Object.entries({ hook: join(repo.folder, "web"), outside: repo.home })) {
      const event = { hook_event_name: "PreToolUse", session_id: `call-${name}`, prompt_id: "p", cwd, ...call };
      times[name].push(time(HOOK, JSON.stringify(event), cwd));
    }
  }
  const [node, hook, outside] = Object.values(times).map((each) => median(each.slice(WARM_UP)));
  console.log(
    `Medians of ${ROUNDS}: node -e 0 ${node.toFixed(1)} ms, hook ${hook.toFixed(1)} ms, ratio ${(hook / node).toFixed(2)}`,
  );
  console.log(
    `That is in a repository with ${WORKTREES} worktrees. Outside any, the hook takes ${outside.toFixed(1)} ms.`,
  );
  rmSync(repo.home, { recursive: true });
}

/** Bash's `time` also counts the CPU of the git processes that the hook starts. */
function timeEvent(event, env) {
  const { stderr } = spawnSync("bash", ["-c", 'time "$@"', "bash", process.execPath, ...HOOK], {
    input: JSON.stringify(event),
    env: { ...env, TIMEFORMAT: "%R %U %S" },
    encoding: "utf8",
  });
  const [wall, user, system] = stderr.split(" ").map((seconds) => Number(seconds) * 1_000);
  return { wall, cpu: user + system };
}

async function turnInLargeTree() {
  const nameOf = (index) => `src/${index % 50}/${index % 2_000}/file-${index}.js`;
  const filesOf = (count, text) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [nameOf(index), `${text} ${index}\n`]));
  const repo = makeRepository(filesOf(FILES, "first"));
  const turns = { large: [], none: [] };
  for (let round = 0; round < TURNS; round++)
    for (const [name, cwd] of [
      ["large", repo.folder],
      ["none", repo.home],
    ]) {
      const [event, env] = [
        { session_id: name, prompt_id: `p${round}`, cwd },
        { ...repo.env, CLAUDE_PROJECT_DIR: cwd },
      ];
      const start = timeEvent({ ...event, hook_event_name: "UserPromptSubmit", prompt: "Edit" }, env);
      if (name === "large") repo.write(filesOf(20, `round ${round}`));
      const end = timeEvent({ ...event, hook_event_name: "Stop", last_assistant_message: "Edited" }, env);
      turns[name].push({ wall: start.wall + end.wall, cpu: start.cpu + end.cpu });
    }
  const { files } = await httpClient(server.url, AGENT_KEY).get(`/runs/large/steps/p${TURNS - 1}/evidence`);
  if (files.length !== 20) throw new Error(`The hook saw ${files.length} of 20 changed files.`);
  const of = (name, measure) => Math.round(median(turns[name].map((turn) => turn[measure])));
  for (const [measure, label] of [
    ["wall", "time"],
    ["cpu", "CPU time"],
  ])
    console.log(
      `Medians of ${TURNS} turns, ${label}: ${of("large", measure)} ms among ${FILES.toLocaleString("en")} files, ${of("none", measure)} ms outside a repository`,
    );
  rmSync(repo.home, { recursive: true });
}

const [only] = process.argv.slice(2);
try {
  if (only !== "tree") routineCall();
  if (only !== "call") await turnInLargeTree();
} finally {
  await server.stop();
}
