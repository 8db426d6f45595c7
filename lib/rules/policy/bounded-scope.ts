// A scope's bounds are part of its key. So whatever copies a scope, such as a rule made from a grant, cannot lose them.

import type { Finding } from "@/lib/contract/calls";
import { Bounds, EVERY_ARGUMENT, type GrantTerms } from "@/lib/contract/grants";
import { boundsFor, setsBound } from "@/lib/grants/bounds";
import { isCopyField, type Stake, stakesOf } from "@/lib/grants/stakes";
import { toolScope } from "@/lib/rules/calls/class-call";
import type { Scope } from "@/lib/rules/calls/part";
import { withThousands } from "@/lib/text/decimal";
import { oneLine } from "@/lib/text/plain";
import { describeBounds } from "@/lib/wording/grants";
import { CallArguments } from "./conditions/call-arguments";

/** A key is JSON on one line, so it has no line break of its own. */
const BEFORE_BOUNDS = "\n";

export const withoutBounds = (key: string): string => key.split(BEFORE_BOUNDS, 1)[0] ?? key;

export const isScopeOfTool = ({ key }: Scope, tool: string): boolean => withoutBounds(key) === toolScope(tool).key;

/** The tool, for calls within the bounds of this one. Nothing, if those cannot be stated. */
export function boundedScope(tool: string, args: unknown, terms?: GrantTerms): Scope | undefined {
  const bounds = boundsFor(tool, args, terms);
  return (
    bounds && { key: toolScope(tool).key + BEFORE_BOUNDS + JSON.stringify(bounds), words: describeBounds(tool, bounds) }
  );
}

/** Nothing, if the key has none or they cannot be read. An admin can send a rule with any key. */
export function boundsIn(key: string): Bounds | undefined {
  try {
    return Bounds.parse(JSON.parse(key.slice(withoutBounds(key).length)));
  } catch {
    return undefined;
  }
}

/** Sets one call's arguments against the bounds of scopes. */
export class CallBounds {
  readonly #arguments: CallArguments;
  #found?: { stakes: Stake[] | undefined };

  constructor(readonly args: unknown) {
    this.#arguments = new CallArguments(args);
  }

  /** Whether the scope with this key covers a part of the call. */
  covers(key: string, part: Scope | undefined): boolean {
    return withoutBounds(key) === part?.key && this.excess(key).length === 0;
  }

  /** Where the call goes beyond the bounds in a key. */
  excess(key: string): Finding[] {
    if (!key.includes(BEFORE_BOUNDS)) return [];
    const bounds = boundsIn(key);
    if (!bounds) return [{ arg: "", sentence: "Its terms cannot be read" }];
    this.#found ??= { stakes: stakesOf(this.args) };
    const { stakes } = this.#found;
    if (!stakes) return [{ arg: "", sentence: "The arguments are too many to compare" }];
    return [...this.#unmet(bounds, stakes), ...overTotals(bounds, stakes), ...unforeseen(bounds, stakes)];
  }

  #unmet({ when }: Bounds, stakes: Stake[]): Finding[] {
    return [...new Set(when.map(({ arg }) => arg))]
      .filter((arg) => !isCopyField(arg) || stakes.some((stake) => stake.arg === arg))
      .flatMap((arg) => this.#arguments.obstacle(when.filter((each) => each.arg === arg)) ?? []);
  }
}

function overTotals({ totals }: Bounds, stakes: Stake[]): Finding[] {
  return totals.flatMap(({ arg, max }) => {
    const total = stakes.find((stake) => stake.arg === arg && stake.total)?.total;
    if (!total) return [{ arg, sentence: `${arg} has no amounts to add up` }];
    const [sum, most] = [total.toFixed(), String(max)].map(withThousands);
    return total.gt(max) ? [{ arg, sentence: `${arg} comes to ${sum} in all, which is over ${most}` }] : [];
  });
}

/** An amount or a recipient that the approved call did not have, such as a bcc. */
function unforeseen({ when, any }: Bounds, stakes: Stake[]): Finding[] {
  const named = new Set([...when.filter(setsBound).map(({ arg }) => arg), ...any]);
  if (any.includes(EVERY_ARGUMENT)) return [];
  return stakes
    .filter(({ arg, role }) => role !== "reference" && !named.has(arg))
    .map(({ arg }) => ({ arg, sentence: `${oneLine(arg.replaceAll("..", ""), 200)} was not in the approved call` }));
}
