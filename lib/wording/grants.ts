import { type Bounds, EVERY_ARGUMENT } from "@/lib/contract/grants";
import { withThousands } from "@/lib/text/decimal";
import { head, plural } from "@/lib/text/plain";
import { describeTest } from "./conditions";

const MAX_WORDS_LENGTH = 10_000;

const inOneList = new Intl.ListFormat("en-GB");

/** For example "Use the tool refund where amount is at most 120, with no other amount or recipient and nothing risky". */
export function describeBounds(tool: string, { when, totals, any }: Bounds): string {
  const isOpen = any.includes(EVERY_ARGUMENT);
  const clauses = [
    ...when.map((condition) => `${condition.arg} ${describeTest(condition)}`),
    ...totals.map(({ arg, max }) => `${arg} comes to at most ${withThousands(String(max))} in all`),
    ...(isOpen ? [] : any.filter((arg) => !when.some((each) => each.arg === arg)).map((arg) => `${arg} is anything`)),
  ];
  const where = clauses.length > 0 ? ` where ${inOneList.format(clauses)}` : "";
  const rest = `${isOpen ? "any" : "no"}${where && " other"} amount or recipient`;
  return head(`Use the tool ${tool}${where}, with ${rest} and nothing risky`, MAX_WORDS_LENGTH);
}

/** "2 uses", or "1 of 3 uses left". */
export const describeUses = (uses: number, max: number | null): string =>
  max === null ? plural(uses, "use") : `${max - uses} of ${plural(max, "use")} left`;
