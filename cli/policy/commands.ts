import type { Command } from "commander";
import { clientCommand } from "../options";

export function addPolicyCommands(program: Command): void {
  const policy = program.command("policy").description("keep a project's policy in a YAML file");
  clientCommand(policy, "pull [file]", "print the policy, or update the file and keep its comments and examples")
    .option("--force", "overwrite edits that are neither pushed nor committed")
    .action(async (file, options) => (await import("./pull")).pull(file, options));
  clientCommand(policy, "push <file>", "test the file, show what it changes, and save it as the project's policy")
    .option("--dry-run", "save nothing")
    .option("--force", "overwrite a change that the file has not seen")
    .action(async (file, options) => (await import("./push")).push(file, options));
  policy
    .command("test <file>")
    .description("check that each example in the file takes its expected route; needs no server")
    .option("--json", "print JSON and nothing else")
    .action(async (file, options) => (await import("./test")).test(file, options));
}
