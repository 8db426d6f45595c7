import type { LoggedCall } from "@/lib/contract/calls";
import type { Page } from "@/lib/contract/fields";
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

/** What an export holds. The calls end in .ndjson, so that importing the folder again passes them over. */
export function writeRunFiles(
  run: { id: string; imported: boolean },
  trail: readonly Step[],
  calls: readonly LoggedCall[],
) {
  const log = {
    path: `calls/${toFileName(run.id)}.ndjson`,
    text: calls.map((call) => `${stringifyExact(call)}\n`).join(""),
  };
  return [...writeStepFiles(run, trail), ...(calls.length > 0 ? [log] : [])];
}
