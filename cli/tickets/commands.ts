import { type Command, Option } from "commander";
import { clientCommand, collect, wholeNumber } from "@/cli/options";

const withGh = (command: Command) => command.option("--gh", "reach GitHub through your own gh, with no server");

export function addTicketCommands(program: Command): void {
  const ticket = program.command("ticket").description("write and create tickets");
  ticket
    .command("template")
    .description("print a spec to fill in")
    .option("--json", "as JSON, not YAML")
    .action(async (options) => (await import("./ticket")).template(options));
  ticket
    .command("render <file>")
    .description("check a spec in YAML or JSON, and print the ticket that it would make")
    .option("--json", "print JSON and nothing else")
    .action(async (file, options) => (await import("./ticket")).render(file, options));
  withGh(clientCommand(ticket, "create <file>", "create a ticket, and print its address"))
    .addOption(
      new Option("--source <where>", "where the server keeps it").choices(["holdpoint", "github"]).conflicts("gh"),
    )
    .action(async (file, options) => (await import("./ticket")).create(file, options));

  const handoff = program.command("handoff").description("pass work on, and pick it up");
  withGh(clientCommand(handoff, "write [file]", "add the next handoff, from a YAML or JSON file and these options"))
    .option("--task <url>", "the ticket")
    .option("--status <status>", "queued, active, blocked, operator or done")
    .option("--next <text>", "the next action")
    .option("--owner <name>", "who has the work (default: your user name)")
    .option("--decision <text>", "something that was decided; repeat it for more", collect)
    .option("--blocker <text>", "what blocks the work; repeat it for more", collect)
    .option("--evidence <words...>", "a description, an address and a result; repeat it for more")
    .option("--revision <commit>", "default: the one checked out here")
    .option("--after <id>", "refuse unless this is the latest handoff")
    .option("--id <id>", "repeat it to retry safely")
    .action(async (file, options) => (await import("./handoff")).write(file, options));
  withGh(clientCommand(handoff, "resume <url>", "print the latest handoff; exits 0 only if it is current"))
    .option("--revision <commit>", "default: the one checked out here")
    .option("--any-revision", "compare no revision")
    .option("--max-age <seconds>", "default: a day", wholeNumber(0, 2 ** 31 - 1))
    .action(async (url, options) => (await import("./handoff")).resume(url, options));
}
