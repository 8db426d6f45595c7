import { isResolved } from "@/lib/rules/calls/part";
import { mentionsHoldpoint } from "@/lib/rules/calls/sensitive";
import type { Invocation } from "./invocation";
import { TEXT_ONLY } from "./programs/builtins";
import { runFile, runNamedTask, runUnknown } from "./scripts";
import type { Stream } from "./state";

/** Folders that hold installed programs, as against a project's own scripts. */
const INSTALLED = /(^|\/)(s?bin|\.bin|Scripts)\/[^/]+$|(^|\/)(gradlew|mvnw)$/;

export function runProgram(cmd: Invocation): Stream {
  const { typed, name, args } = cmd;
  if (name !== typed) cmd.alsoSpelt([name, ...args]);
  if (!isResolved(typed) || (/[*?]|.\]/.test(typed) && !typed.includes("/"))) {
    cmd.risky("unresolved", `Runs a program that cannot be known beforehand: ${typed}`);
    return {};
  }
  if (!TEXT_ONLY.has(name) && args.some((arg) => mentionsHoldpoint(arg, cmd.site))) {
    cmd.risky("gate", "Reaches for Holdpoint itself, or its credentials");
  }

  const partsBefore = cmd.walk.parts.length;
  const program = cmd.walk.findProgram(name);
  const isFile = typed.includes("/") && !(program && INSTALLED.test(typed));
  if (isFile) {
    runFile(cmd, typed, args);
    if (program) cmd.suspect(() => program(cmd));
  } else if (args.length === 1 && /^--(help|version)$/.test(args[0] ?? "")) cmd.read();
  else if (program) program(cmd);
  else if (cmd.frame.inProject) runNamedTask(cmd, name, args);
  else runUnknown(cmd);
  // Project rules meet a command through its parts, so it needs one.
  if (cmd.walk.parts.length === partsBefore) cmd.read();
  return cmd.output;
}
