import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { stringifyExact } from "@/lib/text/json";
import { readLines } from "./lines";
import { TOO_LARGE } from "./messages";
import { messagesIn, type Upstream, type UpstreamEvents } from "./upstream";

/** How long the server gets at each step of being ended. A client gives the proxy only a few seconds in all. */
const GRACE_MS = 800;

/** A tool that shows the environment must not show the key. */
export const environmentForServer = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^HOLDPOINT_/i.test(name))) as NodeJS.ProcessEnv;

export function startProcess([program = "", ...args]: string[], { onMessage, onEnd }: UpstreamEvents): Upstream {
  // Not Node's own `spawn`, which cannot start `npx` on Windows.
  const child = spawn(program, args, { env: environmentForServer(), stdio: ["pipe", "pipe", "inherit"] });
  const ended = new Promise<string>((resolve) => {
    const describe = (code: number | null, signal: string | null) =>
      `The MCP server ${signal ? `was ended by ${signal}` : `exited with code ${code}`}.`;
    child.on("error", (error) => resolve(`The MCP server could not be started: ${error.message}.`));
    child.on("close", (code, signal) => resolve(describe(code, signal)));
    // A process that the server started can keep its stdout open.
    child.on("exit", (code, signal) => setTimeout(resolve, GRACE_MS, describe(code, signal)));
  });
  void ended.then(onEnd);
  // A write to a server that has died fails, and `ended` says why.
  child.stdin?.on("error", () => {});
  if (child.stdout)
    readLines(child.stdout, {
      onLine: (line) => messagesIn(line).forEach(onMessage),
      // Which request it answers cannot be known, and that request must not wait for ever.
      onTooLong: () => onEnd(`The MCP server sent too much. ${TOO_LARGE}`),
    });

  return {
    send: (message) => void child.stdin?.write(`${stringifyExact(message)}\n`),
    async close() {
      child.stdin?.end();
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        if (await Promise.race([ended, sleep(GRACE_MS)])) return;
        child.kill(signal);
      }
    },
  };
}
