import { Failure } from "@/lib/contract/recovery";
import { isJsonObject, type JsonObject, toPlainNumber } from "@/lib/text/json";
import { lowerKeys } from "./decode";
import type { History } from "./history";

export const RECOVERY_ENDING = /\.recovery\.json$/i;

/** Only the failures are read. Older files also hold cards and counts, which must not take effect again. */
export function readRecoveryFile(file: JsonObject, name: string): History {
  const tasks = lowerKeys(file).tasks ?? {};
  if (!isJsonObject(tasks)) throw new Error('Its "tasks" is not an object.');
  const failures = Object.entries(tasks).flatMap(([task_id, task]) => {
    const { last_failure, failure } = isJsonObject(task) ? lowerKeys(task) : {};
    const given = last_failure ?? failure;
    if (!given) return [];
    const fields = Object.entries(isJsonObject(given) ? lowerKeys(given) : {}).map(([key, value]) => [
      key,
      key === "args" ? value : toPlainNumber(value),
    ]);
    const { data, error } = Failure.safeParse(Object.fromEntries(fields));
    if (!data)
      throw new Error(
        `The failure of task "${task_id}" cannot be read: ${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`,
      );
    return [{ task_id, failure: data }];
  });
  return {
    source: "recovery_file",
    runId: name.replace(RECOVERY_ENDING, "").replace(/\.json$/i, ""),
    details: {},
    attempts: [],
    calls: [],
    failures,
    warnings: [],
  };
}
