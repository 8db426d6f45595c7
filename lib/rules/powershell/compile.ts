import { isResolved } from "@/lib/rules/calls/part";
import type { Call } from "./call";
import { unknown, type Value, wordsOf } from "./value";

/** Reads a text as a script, for `Invoke-Expression` and its like. */
export function compiled({ cmd, session }: Call, source: Value): Value {
  const text = wordsOf(source).join("\n");
  if (source.downloaded) cmd.risky("downloaded", "Runs code straight from the network");
  else if (!isResolved(text)) cmd.risky("unresolved", "Runs code that cannot be known beforehand");
  const block = isResolved(text) ? session.parse(text, cmd.frame) : undefined;
  if (block) session.define(block, cmd.frame);
  return { ...unknown("(a script block)"), blocks: block ? [block] : [] };
}
