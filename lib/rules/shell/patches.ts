import { isResolved, type Part } from "@/lib/rules/calls/part";
import { patching } from "@/lib/rules/calls/patches";
import type { Invocation } from "./invocation";

const partsOf = (cmd: Invocation, patch: string): Part[] =>
  cmd.frame.state.cwds.flatMap((cwd) => patching(patch, { ...cmd.site, cwd }));

/** Codex's file tool, as a program. It takes the patch as its argument or from its input. */
export function applyPatch(cmd: Invocation): void {
  const patch = cmd.args[0] ?? cmd.frame.stdin?.text;
  if (patch === undefined || !isResolved(patch))
    return cmd.risky("unresolved", "Applies a patch that cannot be known beforehand");
  const parts = partsOf(cmd, patch);
  if (parts.length === 0) cmd.risky("unparsable", "Changes a file, but does not say which");
  for (const part of parts) cmd.add(part);
}

/** For `patch` and `git apply`: what the diff does, where the command itself spells it out. */
export function patchesFed(cmd: Invocation, files: string[]): void {
  const written = files.flatMap((file) => cmd.paths(file)).map((path) => cmd.walk.files.get(path));
  for (const stream of [cmd.frame.stdin, ...written])
    for (const part of partsOf(cmd, stream?.text ?? "")) cmd.add(part);
}
