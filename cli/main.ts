import { CommanderError } from "commander";
import { loadDotEnv } from "./environment";
import { printError, UsageError } from "./output";
import { program } from "./program";
import { joinVariables } from "./snapshot/commands";

// A closed pipe, as in `holdpoint reviews list | head`, is not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  loadDotEnv();
  await program.parseAsync(joinVariables(process.argv));
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  printError(error);
  process.exit(error instanceof UsageError ? 2 : 1);
}
