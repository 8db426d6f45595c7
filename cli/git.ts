import { spawnSync } from "node:child_process";

/** What git prints; nothing if it fails, as it does outside a repository. */
export function git(...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}
