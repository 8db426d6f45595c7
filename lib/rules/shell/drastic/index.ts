import { sendingStatements } from "@/lib/rules/calls/statements";
import type { Invocation } from "../invocation";
import { judgeCredentials } from "./credentials";
import { judgeScaffolding } from "./scaffolders";

/** A script or an unknown program that is handed a whole statement is taken to run it. */
function judgeStatements(cmd: Invocation): void {
  const given = [...cmd.args, cmd.frame.stdin?.text ?? ""].map((text) => text.replace(/^--?[\w-]+=/, ""));
  const statements = given.filter((text) =>
    /^\s*(drop|delete|truncate|update|alter|create|begin|set|use|--)\s/i.test(text),
  );
  for (const part of sendingStatements(statements)) cmd.add(part);
}

/** Programs that run a script or a task, and so pass their arguments on to code that cannot be seen. */
const RUNS_SCRIPTS = /^(node|tsx|bun|deno|npm|pnpm|yarn|python[\d.]*|ruby|php|(ba|z)?sh|make|just|task|rake)$/;

/**
 * Uses that are drastic although their program is mostly routine. They are looked for in every command, apart from
 * the tables of programs, so that an entry which lets a program pass cannot let one of these pass with it.
 */
export function judgeDrasticUses(cmd: Invocation, isKnown: boolean): void {
  if (cmd.args.at(-1) === "--help") return;
  judgeCredentials(cmd);
  judgeScaffolding(cmd);
  if (!isKnown || RUNS_SCRIPTS.test(cmd.name)) judgeStatements(cmd);
}
