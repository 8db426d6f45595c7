import { type Command, Option } from "commander";
import { clientCommand, collect, seconds, wholeNumber } from "@/cli/options";

const onFiles = (parent: Command, usage: string, description: string) =>
  parent
    .command(usage)
    .description(description)
    .option("--repo <folder>", "the repository", ".")
    .option("--json", "print JSON and nothing else");

export function addGateCommands(program: Command): void {
  const gate = program.command("gate").description("wait for a person between the stages of a pipeline");

  clientCommand(gate, "ask", "wait at a gate; exits 0 approved, 3 rejected, 4 aborted")
    .requiredOption("--stage <name>", "the stage that is done")
    .option("--phase <number>", "its phase", wholeNumber(0, 999_999_999))
    .option("--output <text>", "its artifact")
    .option("--file <file>", "its artifact, from a file, or - for stdin")
    .option("--fact <name=value>", "a fact to show; repeat it for more", collect)
    .option("--warning <text>", "a warning to show; repeat it for more", collect)
    .option("--actions <list>", "the answers to offer (default: approve,reject,edit,abort)")
    .option("--timeout <seconds>", "default: an hour on a terminal, else a minute", seconds)
    .addOption(new Option("--run <id>", "the run, which links a pipeline's stages and attempts").env("HOLDPOINT_RUN"))
    .option("--request-id <id>", "with --run: repeat it to rejoin the same review")
    .option("--repo <folder>", "use no server: write a request file there, and wait for its response")
    .action(async (options) => (await import("./ask")).ask(options));

  gate
    .command("watch <repo>")
    .description("bring a repository's request files to the queue, and write the responses")
    .option("--run <id>", "the run (default: one for this folder)")
    .option("--timeout <seconds>", "how long people have to answer (default: a week)", seconds)
    .option("--project <slug>", "the project, when acting as a person")
    .action(async (repo, options) => (await import("./watch")).watch(repo, options));

  onFiles(gate, "list", "list a repository's request files").action(async (options) =>
    (await import("./files")).list(options),
  );

  onFiles(gate, "respond <request> [action]", "answer a request file; with only an action, the one that is waiting")
    .option("--reason <text>", "why; needed to reject")
    .option("--file <file>", "for edit: the new artifact")
    .action(async (first, second, options) => (await import("./files")).respond([first, second], options));
}
