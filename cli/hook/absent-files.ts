// Copying .env.example to .env sets up a new checkout, and loses the secrets of an old one. Only this machine knows which.
import { statSync } from "node:fs";
import { MAX_ABSENT_FILES } from "@/lib/contract/limits";
import { TEMPLATE } from "@/lib/rules/calls/irreplaceable";
import type { ToolCall } from "./events";
import type { Session } from "./session";

function holdsNothing(file: string): boolean {
  try {
    return !statSync(file, { throwIfNoEntry: false })?.size;
  } catch {
    return false;
  }
}

/** The files that a call would make from a template, and that are not there yet. Other calls never load the parser. */
export async function absentFiles({ workspace, origin }: Session, call: ToolCall): Promise<string[] | undefined> {
  const { command, cmd, script, commands } = Object(call.args);
  const text = [command, cmd, script, commands]
    .flat()
    .filter((word) => typeof word === "string")
    .join(" ");
  const start = workspace ?? origin.cwd;
  if (!start || !/\b(cpi?|copy\w*)\b/i.test(text) || !TEMPLATE.test(text)) return undefined;
  const { localPath, readHeldCall } = await import("./previews/commands");
  const { parts } = readHeldCall(call, { workspace: start, cwd: origin.cwd });
  const files = new Set(parts.flatMap(({ isFromTemplate, path }) => (isFromTemplate && path ? path : [])));
  const found = [...files].filter((file) => holdsNothing(localPath(file))).slice(0, MAX_ABSENT_FILES);
  return found.length > 0 ? found : undefined;
}
