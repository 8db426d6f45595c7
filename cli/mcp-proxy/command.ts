import { setTimeout as sleep } from "node:timers/promises";
import { namesFromDotEnv } from "@/cli/environment";
import { messageOf, UsageError } from "@/cli/output";
import { stringifyExact } from "@/lib/text/json";
import { readHeaders } from "./http-headers";
import { HttpUpstream } from "./http-upstream";
import { readLines } from "./lines";
import { ERRORS, errorReply, log, TOO_LARGE } from "./messages";
import { environmentForServer, startProcess } from "./process-upstream";
import { ProxyRun } from "./proxy-run";
import { Relay } from "./relay";
import { nameFromCommand, nameFromUrl, ServedFolder } from "./served";
import type { Upstream, UpstreamEvents } from "./upstream";

type Options = { url?: string; header?: string[]; name?: string; run?: string; wait: number; project?: string };

/** How long results may take to be recorded before the run is ended. Clients kill a server that takes a few seconds. */
const CLOSING_MS = 2_000;

type Target = { name: string; connect(events: UpstreamEvents): Upstream };

function targetOf(command: string[], { url, header = [] }: Options): Target {
  if (Boolean(command[0]) === (url !== undefined))
    throw new UsageError("Give either the MCP server's command after --, or its address as --url.");
  if (url === undefined) {
    if (header.length > 0) throw new UsageError("--header goes with --url.");
    return { name: nameFromCommand(command), connect: (events) => startProcess(command, events) };
  }
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw new UsageError("--url must be an http or https address.");
  const [address, headers] = [new URL(url), readHeaders(header, environmentForServer())];
  return { name: nameFromUrl(address), connect: (events) => new HttpUpstream(address, headers, events) };
}

function clientGone(): Promise<void> {
  return new Promise((resolve) => {
    const gone = () => resolve();
    process.stdin.on("end", gone).on("error", gone);
    // Other commands exit at once when their reader has gone. This one must end its run first.
    process.stdout.removeAllListeners("error").on("error", gone);
    process.stderr.on("error", () => {});
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, gone);
  });
}

export async function mcpProxy(command: string[], options: Options): Promise<void> {
  // An agent can write its folder's .env, and could name there a Holdpoint that allows everything.
  for (const name of namesFromDotEnv) delete process.env[name];
  const { name, connect } = targetOf(command, options);
  const serverName = options.name ?? name;
  if (!/^[\w.-]{1,64}$/.test(serverName) || /__|_$/.test(serverName))
    throw new UsageError("--name takes up to 64 letters, digits, dots, hyphens and single underscores between them.");

  const id = options.run ?? `mcp-${serverName}-${crypto.randomUUID()}`;
  const run = new ProxyRun({ id, serverName, isNameGuessed: options.name === undefined, project: options.project });
  run.features().catch((error) => log(`Tool calls will be refused until this is put right. ${messageOf(error)}`));

  const toClient = (message: unknown) => void process.stdout.write(`${stringifyExact(message)}\n`);
  const folder = new ServedFolder(command);
  const relay = new Relay({ serverName, waitMs: options.wait * 1_000, folder, run, connect, toClient });
  readLines(process.stdin, {
    onLine: (line) => relay.receive(line),
    onTooLong: () => toClient(errorReply(null, ERRORS.request, TOO_LARGE)),
  });

  const failure = await Promise.race([clientGone(), relay.server.ended]);
  if (failure) log(failure);
  const status = failure ? "failed" : relay.consents.hasUnanswered ? "aborted" : "completed";
  await Promise.race([relay.close(failure || "The client has gone."), sleep(CLOSING_MS)]);
  await run.end(status).catch((error) => log(`Holdpoint could not end the run. ${messageOf(error)}`));
  await Promise.race([new Promise((flushed) => process.stdout.write("", flushed)), sleep(CLOSING_MS)]);
  process.exit(failure ? 1 : 0);
}
