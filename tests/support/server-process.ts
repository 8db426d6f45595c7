import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { ADMIN_TOKEN, AGENT_KEY } from "./client";
import { QUICK_WASM } from "./embedded-template";
import { freshStorage, tempFolder } from "./storage";

export const CLI = resolve("dist/cli/holdpoint.cjs");

/** The built command, with none of the developer's own settings. */
export function holdpoint(args, { env = {}, cwd = tempFolder(), input = "", cli = CLI, user = {} } = {}) {
  // A benchmark's server and an installed copy run as they do for a user.
  const isBrief = process.env.TEST_BRIEF_SERVERS && !env.DATABASE_URL && ["serve", "db"].includes(args[0]);
  const child = spawn(process.execPath, [...(isBrief ? [QUICK_WASM] : []), cli, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
    ...user,
  });
  child.stdin.on("error", () => {}).end(input);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const done = once(child, "close").then(([code]) => ({ code, ...output }));
  return Object.assign(done, { child, output });
}

/** A production server in a process of its own. Pass an earlier server's `env` and `port` to restart it. */
export async function startServer({ env = undefined, more = {}, port = 0, ...how } = {}) {
  env ??= {
    ...(await freshStorage()),
    HOLDPOINT_INIT_ADMIN_TOKEN: ADMIN_TOKEN,
    HOLDPOINT_INIT_AGENT_KEY: AGENT_KEY,
    HOLDPOINT_SLACK_API_URL: "http://127.0.0.1:1",
    ...more,
  };
  const running = holdpoint(["serve", "--port", String(port)], { env, ...how });
  const link = await new Promise((started, failed) => {
    running.child.stdout.on("data", () => {
      const found = /(http\S+token=\S+)\n/.exec(running.output.stdout);
      if (found) started(found[1]);
    });
    running.then(({ stderr }) => failed(new Error(`The server ended: ${stderr}`)));
  });
  port ||= Number(new URL(link).port);
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    link,
    env,
    output: running.output,
    pid: running.child.pid,
    child: running.child,
    stop(signal = "SIGTERM") {
      running.child.kill(signal);
      return running;
    },
  };
}
