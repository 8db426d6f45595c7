import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { namesFromDotEnv } from "@/cli/environment";

/** Of a command's output, this much is kept from each end. */
const KEPT = 8_000;

/**
 * The environment for the model's commands. It lacks Holdpoint's and the model's settings, under any name, and whatever
 * came from `.env`.
 */
export function commandEnvironment(env = process.env): NodeJS.ProcessEnv {
  const isOurs = (name: string) => /^(HOLDPOINT_|OPENROUTER_|DATABASE_(LISTEN_)?URL$)/i.test(name);
  const keys = Object.entries(env).flatMap(([name, value]) =>
    isOurs(name) && /KEY|TOKEN|SECRET/i.test(name) && value && value.length >= 8 ? [value] : [],
  );
  const kept = Object.entries(env).filter(
    ([name, value]) => !isOurs(name) && !namesFromDotEnv.has(name) && !keys.some((key) => value?.includes(key)),
  );
  return Object.fromEntries(kept) as NodeJS.ProcessEnv;
}

/**
 * Waits for its stdin to close, which it also does when this program is killed. Then it ends the session of $1: its
 * process group, and where there is a /proc the further groups that programs such as `timeout` make.
 */
const REAPER = `read -r _; session=$1; kill -KILL -- "-$session"
for stat in /proc/[0-9]*/stat; do
  read -r line < "$stat" || continue
  set -- \${line##*) }
  [ "$4" = "$session" ] && kill -KILL "\${line%% *}"
done`;

export type Ran = { output: string; error?: string };

/** Runs a command in a session of its own, which ends with it. */
export async function runCommand(command: string, timeoutSeconds: number, signal: AbortSignal): Promise<Ran> {
  signal.throwIfAborted();
  // The risk rules read commands as Bash does.
  const shell = existsSync("/bin/bash") ? "/bin/bash" : "bash";
  const child = spawn(shell, ["-c", command], {
    env: commandEnvironment(),
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  let [start, end, length] = ["", "", 0];
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      const room = KEPT - start.length;
      [start, end, length] = [start + text.slice(0, room), (end + text.slice(room)).slice(-KEPT), length + text.length];
    });
  }

  const reaper = spawn(shell, ["-c", REAPER, "reaper", String(child.pid)], {
    env: {} as NodeJS.ProcessEnv,
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  const reaped = once(reaper, "exit").catch(() => {});
  const killAll = () => void reaper.stdin.on("error", () => {}).end();
  const limit = AbortSignal.timeout(timeoutSeconds * 1_000);
  for (const reason of [signal, limit]) reason.addEventListener("abort", killAll);
  const closed = once(child, "close").catch(() => {});
  const [code, killedBy] = await once(child, "exit").finally(() => {
    for (const reason of [signal, limit]) reason.removeEventListener("abort", killAll);
  });
  const timedOut = limit.aborted;
  killAll();
  await reaped;
  // A process that left the session could hold the pipes open for ever.
  const giveUp = setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], 1_000);
  await closed.finally(() => clearTimeout(giveUp));
  signal.throwIfAborted();

  const cut = length - start.length - end.length;
  const output = cut > 0 ? `${start}\n[… ${cut} characters cut …]\n${end}` : start + end;
  if (timedOut) return { output, error: `It timed out after ${timeoutSeconds} s.` };
  return code === 0 ? { output } : { output, error: killedBy ? `It was ended by ${killedBy}.` : `Exit code ${code}.` };
}
