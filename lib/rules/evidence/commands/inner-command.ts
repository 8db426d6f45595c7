import { Options } from "@/lib/rules/shell/options";
import { fromPowerShell } from "./powershell";

/** "C:/Go/bin/go.exe" is "go". */
export const programName = (typed = "") =>
  typed.slice(Math.max(typed.lastIndexOf("/"), typed.lastIndexOf("\\")) + 1).replace(/\.(exe|cmd|bat)$/i, "");

const after = (args: string[], valued: string) => new Options(args, valued, { stopAtOperand: true }).rest;
const withoutSettings = (words: string[]) =>
  words.slice(
    Math.max(
      0,
      words.findIndex((word) => !/^\w+=/.test(word)),
    ),
  );

const CONTAINER_OPTIONS =
  "-e --env --env-file -v --volume -w --workdir -u --user -p --name --network --platform --entrypoint --mount";

/** Wrappers that the rules for calls hold without looking further, or that may stand before a shell. */
function unwrap([first, ...args]: string[]): string[] | undefined {
  const name = programName(first);
  if (name === "wsl") return after(args, "-d --distribution -u --user --cd");
  if (name === "sudo" || name === "env") return withoutSettings(after(args, "-u -g --user"));
  if (name === "timeout") return after(args, "-k -s").slice(1);
  if (!/^(docker|podman)(-compose)?$/.test(name)) return undefined;
  const valued = "-f --file -p --profile";
  const rest = after(args, valued);
  const [verb, ...others] = rest[0] === "compose" ? after(rest.slice(1), valued) : rest;
  return verb === "exec" || verb === "run" ? after(others, CONTAINER_OPTIONS).slice(1) : undefined;
}

const MAX_WRAPPERS = 4;

/** What a command has something else run: a line of shell, or other words. */
export function innerCommand(typed: string[]): string | string[] {
  let words = typed;
  for (let depth = 0; depth < MAX_WRAPPERS; depth++) {
    const inner = unwrap(words);
    if (!inner?.length) break;
    words = inner;
  }
  const name = programName(words[0]).toLowerCase();
  if (/^(ba|z|da)?sh$/.test(name)) {
    const options = new Options(words.slice(1), "-o", { stopAtOperand: true });
    const settings = `${options.has("-e") ? "set -e; " : ""}${options.values("-o").includes("pipefail") ? "set -o pipefail; " : ""}`;
    return options.has("-c") ? settings + (options.rest[0] ?? "") : words;
  }
  const at = /^(pwsh|powershell|cmd)$/.test(name)
    ? words.findIndex((word) => /^(-c|-command|\/\/?c)$/i.test(word))
    : -1;
  return at === -1 ? words : (fromPowerShell(words.slice(at + 1).join(" ")) ?? words);
}
