import { isResolved } from "@/lib/rules/calls/part";
import { mentionsHoldpoint } from "@/lib/rules/calls/sensitive";
import { placeOf } from "@/lib/rules/calls/site";
import { judgeDrasticUses } from "./drastic";
import { onlyAsksForHelp } from "./help";
import type { Invocation } from "./invocation";
import { TEXT_ONLY } from "./programs/builtins";
import { runFile, runUnlisted } from "./scripts";
import type { Stream } from "./state";

/** Folders that hold installed programs, as against a project's own scripts. */
const INSTALLED = /(^|\/)(s?bin|\.bin|Scripts)\/[^/]+$|(^|\/)(gradlew|mvnw)(\.bat|\.cmd)?$/;
/** A project's `bin/test` is its own script, though the system has a program of that name. */
const isOwnScript = (cmd: Invocation) =>
  /(^|\/)bin\/(test|install|watch|serve|format|fmt|sync|start)$/.test(cmd.typed) &&
  cmd.paths(cmd.typed).every((path) => placeOf(path, cmd.site) === "workspace");
/** As in `$JAVA_HOME/bin/java`: where the tool chain lies is not known, but which program it is, is. */
const IN_TOOLCHAIN = /^\0\$(\w*(?:HOME|ROOT|PATH|PREFIX|ENV))(\/[\w.-]+)*\/(bin|platform-tools)\/[\w.+-]+$/;

export function runProgram(cmd: Invocation): Stream {
  const { typed, name, args } = cmd;
  if (name !== typed) cmd.alsoSpelt([name, ...args]);
  const toolchain = IN_TOOLCHAIN.exec(typed)?.[1];
  if (toolchain && !cmd.frame.state.assigned.has(toolchain) && cmd.walk.findProgram(name)) {
    cmd.run([name, ...args], { inProject: toolchain === "VIRTUAL_ENV" });
    return cmd.output;
  }
  if (!isResolved(typed) || (/[*?]|.\]/.test(typed) && !typed.includes("/"))) {
    cmd.risky("unresolved", `Runs a program that cannot be known beforehand: ${typed}`);
    return {};
  }
  if (!TEXT_ONLY.has(name) && args.some((arg) => mentionsHoldpoint(arg, cmd.site))) {
    cmd.risky("gate", "Reaches for Holdpoint itself, or its credentials");
  }

  const partsBefore = cmd.walk.parts.length;
  const program = cmd.walk.findProgram(name);
  const isFile = typed.includes("/") && (!(program && INSTALLED.test(typed)) || isOwnScript(cmd));
  if (isFile) {
    runFile(cmd, typed, args);
    if (program) cmd.suspect(() => program(cmd));
  } else if (onlyAsksForHelp(cmd)) cmd.read();
  else if (program) program(cmd);
  else runUnlisted(cmd);
  judgeDrasticUses(cmd, program !== undefined);
  // Project rules meet a command through its parts, so it needs one.
  if (cmd.walk.parts.length === partsBefore) cmd.read();
  return cmd.output;
}
