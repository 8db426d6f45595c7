import { type Command, InvalidArgumentError } from "commander";
import { clientCommand, collect, seconds, wholeNumber } from "@/cli/options";

const MAX = 2 ** 31 - 1;

/** `--var NAME VALUE` as one argument, since Commander would take a value that starts with a dash for an option. */
export function joinVariables(args: readonly string[]): string[] {
  // What follows `--` belongs to another program.
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const joined = args.slice(0, end);
  for (let at = joined.indexOf("--var"); at !== -1; at = joined.indexOf("--var", at + 1)) {
    const [name = "", value] = joined.slice(at + 1);
    if (!name.includes("=") && value !== undefined) joined.splice(at, 3, `--var=${name}=${value}`);
  }
  return [...joined, ...args.slice(end)];
}

const inContext = (parent: Command, usage: string, description: string) =>
  clientCommand(parent, usage, description).option("--context <name>", "default: this folder's name");

const paged = (command: Command) =>
  command
    .option("--limit <number>", "at most this many", wholeNumber(1, 500))
    .option("--cursor <cursor>", "go on from an earlier page");

const commands = () => import("./snapshots");

export function addSnapshotCommands(program: Command): void {
  const snapshot = program
    .command("snapshot")
    .alias("checkpoint")
    .description("save and get back an agent's working state");
  inContext(snapshot, "now", "save a snapshot; what is not given carries over, notes aside")
    .option("--notes <text>", "what this snapshot is about")
    .option("--phase <phase>", "where the work stands")
    .option("--var <name value>", "set a variable; repeat it for more", collect)
    .option("--state <file>", "fields in JSON or YAML, or - for stdin")
    .option("--run <id>", "take tasks and outputs from this run")
    .action(async (options) => (await commands()).now(options));
  inContext(snapshot, "load [id]", "print the latest snapshot, or that one").action(async (id, options) =>
    (await commands()).load(id, options),
  );
  inContext(snapshot, "diff", "show what changed")
    .option("--from <id>", "default: the one before")
    .option("--to <id>", "default: the latest")
    .action(async (options) => (await commands()).diff(options));
  paged(inContext(snapshot, "list", "list snapshots, newest first")).action(async (options) =>
    (await commands()).list(options),
  );
  inContext(snapshot, "summary", "print text to hand to a model")
    .option("--level <level>", "minimal, compact, standard or full", summaryLevel, "compact")
    .action(async (options) => (await commands()).summary(options));
  inContext(snapshot, "prune", "remove all but the newest snapshots")
    .option("--keep <number>", "default: 50", wholeNumber(0, MAX))
    .action(async (options) => (await commands()).prune(options));

  const queue = snapshot.command("queue").description("instructions that wait for the agent");
  paged(inContext(queue, "list", "list them: highest priority first, then oldest")).action(async (options) =>
    (await commands()).listQueue(options),
  );
  inContext(queue, "add", "queue an instruction")
    .requiredOption("--instruction <text>", "what to do")
    .option("--priority <number>", "the highest goes first (default: 0)", wholeNumber(-MAX, MAX))
    .action(async (options) => (await commands()).add(options));
  inContext(queue, "pop", "take the next one off, and print it").action(async (options) =>
    (await commands()).pop(options),
  );
  inContext(queue, "clear", "remove them all").action(async (options) => (await commands()).clear(options));

  inContext(snapshot, "auto-orchestrate", "have a model carry out instructions on this machine, under supervision")
    .requiredOption("--model <model>", "minimax, gemini, gemini-pro, or a model's id")
    .option("--instruction <text>", "repeat it for more (default: the queue)", collect)
    .option("--dry-run", "show the plan, and execute nothing")
    .option("--confirm", "hold each plan for a person first")
    .option("--max-turns <number>", "of the model, for one instruction", wholeNumber(1, 1_000), 20)
    .option("--command-timeout <seconds>", "for one command", seconds, 120)
    .action(async (options) => (await import("@/cli/orchestrate/orchestrate")).orchestrate(options));
}

function summaryLevel(text: string): string {
  if (!/^(minimal|compact|standard|full)$/i.test(text))
    throw new InvalidArgumentError("It must be minimal, compact, standard or full.");
  return text;
}
