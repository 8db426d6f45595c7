import { createContext, Script } from "node:vm";

// Node can interrupt running code only inside a script of its `vm` module. Nothing that an agent wrote is evaluated here.
const callWork = new Script("work()");
let context: { work?: () => void } | undefined;

export function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1_000;
}

/**
 * Runs `work`, and returns false if it had to be interrupted. If the time went to other processes and not to `work`,
 * it starts again with more, so that a busy machine does not change the result.
 */
export function finishesWithin(limitMs: number, work: () => void): boolean {
  context ??= createContext({});
  context.work = work;
  try {
    for (let timeout = limitMs; ; timeout *= 2) {
      const before = processorMs();
      try {
        callWork.runInContext(context, { timeout });
        return true;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
        if (processorMs() - before >= limitMs * 0.75) return false;
      }
    }
  } finally {
    context.work = undefined;
  }
}
