import { basename } from "node:path";
import { messageOf, print, printJson, printTable, say } from "@/cli/output";
import { stageLabel } from "@/lib/contract/gates";
import { oneLine } from "@/lib/text/plain";
import { GateFolder } from "./folder";
import { checkedResponse } from "./prompt";

export function list({ repo, json }: { repo: string; json?: boolean }): void {
  const folder = new GateFolder(repo);
  const items = folder.requests().map((request) => {
    const { stem: name, stage, phase, state, responsePath } = request;
    try {
      return {
        name,
        state,
        ...folder.read(request),
        response: responsePath ? folder.readResponse(responsePath) : null,
      };
    } catch (error) {
      return { name, state, stage, phase, error: messageOf(error) };
    }
  });
  if (json) printJson({ items });
  else if (items.length === 0) say(`No requests are in ${folder.path}.`);
  else
    printTable([
      ["REQUEST", "STAGE", "STATE", ""],
      ...items.map((item) => [
        item.name,
        stageLabel(item),
        item.state,
        "error" in item ? String(item.error) : (item.response?.action ?? oneLine(item.stage_output, 60)),
      ]),
    ]);
}

export async function respond(
  words: [string, string?],
  options: { repo: string; reason?: string; file?: string; json?: boolean },
) {
  const [name, action] =
    words[1] === undefined ? [undefined, words[0]] : [basename(words[0]).replace(/\.ya?ml$/i, ""), words[1]];
  const folder = new GateFolder(options.repo);
  const request = folder
    .requests()
    .find(({ stem, state }) => (name ? stem.toLowerCase() === name.toLowerCase() : state === "waiting"));
  if (!request) throw new Error(`No request ${name ? `is named ${name}` : "is waiting"} in ${folder.path}.`);
  if (request.state === "dead") throw new Error("The pipeline no longer waits for that request.");
  const response = await checkedResponse(folder.read(request), action, options);
  if (request.responsePath || !folder.respond(request.stem, response))
    throw new Error("That request already has a response.");
  if (options.json) printJson({ name: request.stem, ...response });
  else print(`Answered ${request.stem}: ${response.action}`);
}
