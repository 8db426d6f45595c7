import { randomUUID } from "node:crypto";
import type { ClientOptions } from "@/cli/connection";
import { readFields } from "@/cli/files";
import { messageOf, print, printJson, say, UsageError } from "@/cli/output";
import { localTicketId, tidyTaskUrl } from "@/lib/addresses/task-url";
import { parseInput } from "@/lib/contract/problem";
import { type Links, TicketSpec } from "@/lib/contract/tickets";
import { TICKET_TEMPLATE, writeTicketBody } from "@/lib/formats/ticket-body";
import { parseFields } from "@/lib/formats/yaml";
import { isJsonObject } from "@/lib/text/json";
import { prepareTicket } from "@/lib/tickets/create";
import { usersGitHub } from "./gh";
import { connectForTickets } from "./handoff";

const tidied = (dependency: unknown) =>
  isJsonObject(dependency) && typeof dependency.issue_url === "string"
    ? { ...dependency, issue_url: tidyTaskUrl(dependency.issue_url) }
    : dependency;

async function readSpec(file: string): Promise<TicketSpec> {
  const { dependencies, ...fields } = await readFields(file);
  try {
    return parseInput(TicketSpec, {
      ...fields,
      dependencies: Array.isArray(dependencies) ? dependencies.map(tidied) : dependencies,
    });
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

export const template = ({ json }: ClientOptions) =>
  json ? printJson(parseFields(TICKET_TEMPLATE)) : print(TICKET_TEMPLATE.trimEnd());

export async function render(file: string, { json }: ClientOptions): Promise<void> {
  const spec = await readSpec(file);
  if (json) printJson({ title: spec.title, body: writeTicketBody(spec) });
  else print(`# ${spec.title}\n\n${writeTicketBody(spec).trimEnd()}`);
}

export async function create(file: string, options: ClientOptions & { gh?: boolean; source?: string }): Promise<void> {
  const spec = await readSpec(file);
  if (options.gh && spec.source === "holdpoint")
    throw new UsageError("The spec's source is holdpoint, so --gh does not apply.");
  const receipt = options.gh
    ? await (await prepareTicket(usersGitHub(), spec))()
    : await connectForTickets(options)<Links>("POST", "/tickets", {
        ...spec,
        source: options.source ?? spec.source,
        request_id: spec.request_id ?? randomUUID(),
      });
  if (options.json) printJson(receipt);
  else print(receipt.issue.html_url);
  if (spec.repository && localTicketId(receipt.issue.html_url))
    say(`It is kept in Holdpoint, not in ${spec.repository}. For GitHub, use --gh or give the server a token.`);
  for (const { issue_url, error } of receipt.failed_dependencies) {
    say(`The ticket exists, but is not linked to ${issue_url}. Link it by hand; do not create it again. ${error}`);
    process.exitCode = 1;
  }
}
