// The hook's time for a routine call, against starting Node at all. Rounds are interleaved.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { AGENT_KEY } from "../tests/support/client";
import { CLI, startServer } from "../tests/support/server-process";
import { tempFolder } from "../tests/support/storage";

const [WARM_UP, ROUNDS] = [50, 200];
const server = await startServer();
const connection = join(tempFolder(), "connection.json");
writeFileSync(connection, JSON.stringify({ url: server.url, key: AGENT_KEY }));

function time(args, input = "") {
  const began = performance.now();
  const { stdout } = spawnSync(process.execPath, args, {
    input,
    env: { CLAUDE_PROJECT_DIR: "/home/dev/app" },
    encoding: "utf8",
  });
  if (stdout) throw new Error(`A routine call got an opinion: ${stdout}`);
  return performance.now() - began;
}

const times = { node: [], hook: [] };
for (let round = 0; round < WARM_UP + ROUNDS; round++) {
  const call = { tool_name: "Bash", tool_input: { command: "git status && npm test" }, tool_use_id: `call-${round}` };
  const event = { hook_event_name: "PreToolUse", session_id: "bench", prompt_id: "p", cwd: "/home/dev/app", ...call };
  times.node.push(time(["-e", "0"]));
  times.hook.push(
    time([CLI, "hook", "claude-code", "--connection", connection, "--timeout", "3600"], JSON.stringify(event)),
  );
}
await server.stop();

const [node, hook] = Object.values(times).map((each) => each.slice(WARM_UP).sort((a, b) => a - b)[ROUNDS / 2]);
console.log(
  `Medians of ${ROUNDS}: node -e 0 ${node.toFixed(1)} ms, hook ${hook.toFixed(1)} ms, ratio ${(hook / node).toFixed(2)}`,
);
