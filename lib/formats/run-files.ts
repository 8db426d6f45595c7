import type { LoggedCall } from "@/lib/contract/calls";
import type { Evidence } from "@/lib/contract/evidence";
import type { Page } from "@/lib/contract/fields";
import type { Message } from "@/lib/contract/messages";
import type { Step } from "@/lib/contract/steps";
import { stringifyExact } from "@/lib/text/json";
import { toFileName, writeStepFiles } from "./step-files";

export async function allPages<Item>(read: (cursor: string) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const page = await read(cursor);
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  return items;
}

/** What an export holds. The calls, evidence and messages end in .ndjson, so that importing the folder again passes them over. */
export function writeRunFiles(
  run: { id: string; imported: boolean },
  trail: readonly Step[],
  calls: readonly LoggedCall[],
  evidence?: Evidence,
  messages: readonly Message[] = [],
) {
  const log = {
    path: `calls/${toFileName(run.id)}.ndjson`,
    text: calls.map((call) => `${stringifyExact(call)}\n`).join(""),
  };
  const observed = { path: `evidence/${toFileName(run.id)}.ndjson`, text: `${JSON.stringify(evidence)}\n` };
  const told = {
    path: `messages/${toFileName(run.id)}.ndjson`,
    text: messages
      .toReversed()
      .map((message) => `${JSON.stringify(message)}\n`)
      .join(""),
  };
  const hasEvidence =
    evidence && (evidence.files.length + evidence.checks.length + evidence.effects.length > 0 || evidence.usage);
  return [
    ...writeStepFiles(run, trail),
    ...(calls.length > 0 ? [log] : []),
    ...(hasEvidence ? [observed] : []),
    ...(messages.length > 0 ? [told] : []),
  ];
}
