import { CHECK_KINDS, type Check } from "@/lib/contract/evidence";

/** The check that says where these stand: a failure that no later pass has answered, or else the last. */
export function standingOf<Each extends Check>(checks: readonly Each[]): Each | undefined {
  const lastClear = checks.findLast(({ result }) => result !== "unclear");
  if (!lastClear) return checks.at(-1);
  // In `eslint .; ruff check` the second is no answer to the first.
  const failure = checks.findLast(({ call_id, result }) => call_id === lastClear.call_id && result === "failed");
  const isRunAgain = failure !== lastClear && failure?.command === lastClear.command;
  if (failure && !isRunAgain) return failure;
  // Running the same command again with its result hidden takes nothing from a pass that still holds.
  const last = checks.at(-1);
  return !lastClear.stale && last?.command === lastClear.command ? lastClear : last;
}

/** Where each kind of check stands, for those that ran. */
export function standingsOf<Each extends Check>(checks: readonly Each[]): Each[] {
  return CHECK_KINDS.flatMap((kind) => standingOf(checks.filter((check) => check.kind === kind)) ?? []);
}
