import { Argument, Command, Option } from "commander";
import { MODES } from "@/lib/contract/modes";
import manifest from "@/package.json";
import { addGateCommands } from "./gate/commands";
import { HARNESS_NAMES, HARNESSES } from "./harnesses";
import { clientCommand, collect, seconds, wholeNumber } from "./options";
import { addPolicyCommands } from "./policy/commands";
import { addSnapshotCommands } from "./snapshot/commands";
import { addTicketCommands } from "./tickets/commands";

export const program = new Command("holdpoint")
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride();

// Each command is loaded when it is called, so that a client command does not pay for loading the server.
program
  .command("serve")
  .description("migrate the database and serve the dashboard and the API")
  .option("--port <number>", "the port", wholeNumber(0, 65_535), 3000)
  .option("--host <address>", "the address to listen on", "127.0.0.1")
  .option("--dev", "reload pages as their source changes (in a clone)")
  .action(async (options) => (await import("./host/serve")).serve(options));

program
  .command("login [url]")
  .description("give this machine an agent key of your own, by confirming a code in the browser")
  .option("--name <name>", "what to call this machine (default: its host name)")
  .action(async (url, options) => (await import("./login/login")).login(url, options));

program
  .command("logout")
  .description("revoke the keys that `login` gave this machine")
  .action(async () => (await import("./login/login")).logout());

program
  .command("login-link")
  .description("print a one-time sign-in link")
  .option("--json", "print the API's reply and nothing else")
  .action(async (options) => (await import("./login-link")).loginLink(options));

program
  .command("demo")
  .description("run scripted agents that wait for your decisions")
  .option("--remove", "delete what the demo made")
  .action(async ({ remove }) => (await import("./demo"))[remove ? "removeDemo" : "playDemo"]());

clientCommand(program, "import <paths...>", "import step files and coding agents' transcripts, or folders of them")
  .option("--run <id>", "import under this run id")
  .action(async (paths, options) => (await import("./import")).importPaths(paths, options));

clientCommand(program, "export <run>", "write a run as step files")
  .requiredOption("--out <folder>", "where to write them")
  .action(async (run, options) => (await import("./export")).exportRun(run, options));

program
  .command("replay <files...>")
  .description("show which calls would have been held, and which reports did not hold up; needs no server")
  .option("--policy <file>", "apply the rules and triggers of this policy file, in YAML or JSON")
  .option("--json", "print JSON and nothing else")
  .action(async (files, options) => (await import("./replay")).replayFiles(files, options));

const reviews = program.command("reviews").description("list, read and decide reviews");
clientCommand(reviews, "list", "list reviews")
  .option("--status <status>", "pending, decided, expired, withdrawn, closed or all", "pending")
  .option("--kind <kind>", "only this kind")
  .option("--run <id>", "only this run")
  .option("--limit <number>", "at most this many")
  .option("--cursor <cursor>", "go on from an earlier page")
  .action(async (options) => (await import("./reviews")).list(options));
clientCommand(reviews, "show <id>", "show a review with its evidence").action(async (id, options) =>
  (await import("./reviews")).show(id, options),
);
clientCommand(reviews, "decide <id> <action>", "decide a review; needs HOLDPOINT_TOKEN")
  .option("--note <text>", "what to tell the agent")
  .option("--edits <json>", "for the action edit: the call's whole new arguments")
  .option("--answer <text>", "the answer to a question; repeat it for each question", collect)
  .action(async (id, action, options) => (await import("./reviews")).decide(id, action, options));

clientCommand(
  program.command("runs").description("read runs"),
  "status <run>",
  "exit with 0 if the run completed and nothing that it needed expired or was refused; else say why, and exit with 3",
).action(async (run, options) => (await import("./run-status")).runStatus(run, options));

const audit = program.command("audit").description("export and check the audit log");
clientCommand(audit, "export", "seal what is outstanding, and print the log as JSON Lines")
  .option("--csv", "print it for a spreadsheet, without its signatures")
  .action(async (options) => (await import("./audit")).exportAudit(options));
audit
  .command("verify <file>")
  .description("check an export, and name the first row that was changed, removed or reordered")
  .option("--public-key <key>", "the key, or a file that holds it; without it, the server is asked")
  .option("--json", "print JSON and nothing else")
  .action(async (file, options) => (await import("./audit")).verifyAudit(file, options));

const connect = program.command("connect").description("install Holdpoint's hooks in an agent");
const hook = program.command("hook").description("answer one event of an agent, read from stdin");
for (const name of HARNESS_NAMES) {
  const { label, settingsFile } = HARNESSES[name];
  connect
    .command(name)
    .description(`merge the hooks into ${settingsFile} of this folder`)
    .option("--global", "connect all your folders, through your user settings")
    .addOption(new Option("--mode <mode>", "the mode in which sessions start; human reviews every turn").choices(MODES))
    .option("--unattended", `allow routine calls, and bring ${label}'s own prompts to the queue`)
    .option("--timeout <seconds>", "how long people have to answer", seconds, 3_600)
    .option("--no-commitment", "do not ask the agent, with each prompt, to say what it understood")
    .option("--project <slug>", "which login to use, or where to create a key, if HOLDPOINT_KEY is not set")
    .option("--undo", "remove the hooks and the stored key")
    .addOption(
      new Option("--print", "change nothing, and print hooks for managed settings").conflicts([
        "undo",
        "global",
        "project",
      ]),
    )
    .action(async (options) => (await import("./hook/connect")).connectHarness(name, options));
  hook
    .command(`${name} [flags...]`)
    .description("takes --unattended, --commitment, --mode MODE, --timeout SECONDS and --connection FILE")
    .allowUnknownOption()
    .action(async (flags) => (await import("./hook/run-hook")).runHook(name, flags));
}

program
  .command("mcp-proxy [command...]")
  .description("be an MCP server on stdio that passes everything to the one given after --, and holds its tool calls")
  .option("--url <url>", "pass to this HTTP server, in place of a command")
  .option("--header <header>", 'send "Name: value" to it, with $VARIABLE filled in; repeat it for each', collect)
  .option("--name <name>", "the server's name in the client's settings (default: from its command or address)")
  .option("--run <id>", "record the calls in this run (default: a new one)")
  .option("--wait <seconds>", "how long a held call waits before the agent is told to make it again", seconds, 45)
  .option("--project <slug>", "which login to use, if HOLDPOINT_KEY is not set")
  .action(async (command, options) => (await import("./mcp-proxy/command")).mcpProxy(command, options));

program
  .command("doctor")
  .addArgument(new Argument("[harness]", "check only this one").choices(HARNESS_NAMES))
  .description("check the address, the key, and that the installed hook holds a call")
  .option("--json", "print JSON and nothing else")
  .action(async (name, options) => (await import("./hook/doctor")).doctor(name, options));

const db = program.command("db").description("back up and restore the database that the settings name");
db.command("backup [file]")
  .description("write a backup to the file, or to stdout; the server may be running")
  .option("--out <file>", "the same as naming the file")
  .action(async (file, { out }) => (await import("./host/db")).backup(file ?? out));
db.command("restore [file]")
  .description("load a backup from the file, or from stdin, into an empty database")
  .option("--replace", "delete what the database holds; stop its servers first")
  .action(async (file, options) => (await import("./host/db")).restore(file, options));

addPolicyCommands(program);
addGateCommands(program);
addTicketCommands(program);
addSnapshotCommands(program);
