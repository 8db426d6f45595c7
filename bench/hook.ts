// Each harness's hook's time for a routine call, against starting Node at all, and what looking at a large tree adds to a turn.
// Rounds are interleaved.
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HARNESS_NAMES, HARNESSES, type HarnessName } from "@/cli/harnesses";
import { AGENT_KEY, httpClient, newProject } from "../tests/support/client";
import { makeRepository } from "../tests/support/repository";
import { CLI, startServer } from "../tests/support/server-process";
import { tempFolder } from "../tests/support/storage";

const [WARM_UP, ROUNDS] = [50, 200];
const WORKTREES = 5;
const [FILES, TURNS] = [50_000, 15];
const SHELL_TOOLS = {
  "claude-code": "Bash",
  codex: "Bash",
  gemini: "run_shell_command",
  copilot: "bash",
  cursor: "Shell",
};
const server = await startServer();
const connection = join(tempFolder(), "connection.json");
writeFileSync(connection, JSON.stringify({ url: server.url, key: AGENT_KEY }));
const HOOK = [CLI, "hook", "claude-code", "--connection", connection, "--timeout", "3600"];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

type Contender = { name: string; args: string[]; env?: NodeJS.ProcessEnv; eventFor?: (round: number) => object };

function time({ name, args, env, eventFor }: Contender, round: number): number {
  const input = eventFor ? JSON.stringify(eventFor(round)) : "";
  const began = performance.now();
  const { stdout, status } = spawnSync(process.execPath, args, { input, env: { ...env }, encoding: "utf8" });
  const taken = performance.now() - began;
  if (status !== 0 || stdout.includes("deny")) throw new Error(`${name} did not pass a routine call: ${stdout}`);
  return taken;
}

async function hookOf(harness: HarnessName, cwd: string, key: string, name: string): Promise<Contender> {
  const { loadInstaller, workspaceVariable } = HARNESSES[harness];
  const installer = await loadInstaller();
  const home = tempFolder();
  const file = join(home, "connection.json");
  writeFileSync(file, JSON.stringify({ url: server.url, key }));
  const call = { tool: SHELL_TOOLS[harness], args: { command: "git status && npm test" } };
  return {
    name,
    args: [CLI, "hook", harness, "--connection", file, "--timeout", "3600"],
    env: { HOME: home, ...(workspaceVariable && { [workspaceVariable]: cwd }) },
    eventFor: (round) => installer.eventBefore({ ...call, callId: `call-${round}` }, { sessionId: harness, cwd }),
  };
}

async function routineCall(): Promise<void> {
  const repo = makeRepository({ "web/a.txt": "one\n" });
  for (let index = 0; index < WORKTREES; index++) repo.git("worktree", "add", "-q", `../linked-${index}`);
  const cwd = join(repo.folder, "web");
  const lenient = await newProject(server.url);
  await lenient.admin.put(`/projects/${lenient.slug}/policy`, { offline: "routine" });
  const contenders: Contender[] = [
    { name: "node -e 0", args: ["-e", "0"] },
    ...(await Promise.all(HARNESS_NAMES.map((name) => hookOf(name, cwd, AGENT_KEY, HARNESSES[name].label)))),
    await hookOf("claude-code", cwd, lenient.key, "Claude Code, with offline: routine"),
  ];
  const rounds = Array.from({ length: WARM_UP + ROUNDS }, (_, round) => contenders.map((each) => time(each, round)));
  const medians = contenders.map((_, place) => median(rounds.slice(WARM_UP).map((times) => times[place])));
  console.log(`Medians of ${ROUNDS} routine calls, in a repository with ${WORKTREES} worktrees:`);
  for (const [place, { name }] of contenders.entries())
    console.log(`${name}: ${medians[place].toFixed(1)} ms, ratio ${(medians[place] / medians[0]).toFixed(2)}`);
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
  // The turns block this process, so it has not yet heard that the server closed its idle connection.
  await sleep(100);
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
  if (only !== "tree") await routineCall();
  if (only !== "call") await turnInLargeTree();
} finally {
  await server.stop();
}
