import { HOLE } from "@/lib/rules/calls/part";
import type { Invocation } from "../invocation";
import { EXITS_ON_FAILURE } from "../state";

/** Kept among the variables, under a name that none can have, so that it is forgotten where branches disagree. */
const TRAIL = "(trail)";

/** `previous` is for `cd -`, and `stack` for `popd`. They hold only while the shell is still `at` that folder. */
type Trail = { at?: string; previous?: string; stack: string[] };

const MAX_STACK = 8;

function trailOf({ frame: { state }, folder }: Invocation): Trail {
  const trail: Trail = JSON.parse(state.variables.get(TRAIL) ?? '{"stack":[]}');
  return folder && trail.at === folder && !state.assigned.has("OLDPWD") ? trail : { stack: [] };
}

/** `cd`, `pushd` and `popd`. */
export function changeFolder(cmd: Invocation): void {
  const { name, args, folder: from = HOLE } = cmd;
  const { state } = cmd.frame;
  const { previous = HOLE, stack } = trailOf(cmd);
  const [operand = name === "cd" ? "~" : HOLE] = cmd.options().operands;
  const turnsStack = name !== "cd" && (args.length !== (name === "pushd" ? 1 : 0) || /^[+-]./.test(args[0] ?? ""));
  const target = name === "popd" ? (stack.shift() ?? HOLE) : operand === "-" ? previous : operand;
  if (name === "pushd") stack.unshift(from);
  state.cwds = turnsStack || /[*?]/.test(target) ? [HOLE] : cmd.paths(target);
  state.variables.set(TRAIL, JSON.stringify({ at: cmd.folder, previous: from, stack: stack.slice(0, MAX_STACK) }));
  state.folderLeft = cmd.frame.isTested || state.variables.has(EXITS_ON_FAILURE) ? undefined : from;
  cmd.read();
}
