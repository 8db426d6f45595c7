// A run's episodes on their way to a hook: the counts, without the text of any failure.
import type { TaskStanding } from "@/lib/contract/offline";
import type { Failure } from "@/lib/contract/recovery";
import { Recovery, type RecoveryState } from "@/lib/rules/recovery/state";

export function tasksWithFailures(episodes: RecoveryState): TaskStanding[] {
  return new Recovery(episodes).state.tasks
    .filter(([, task]) => task.active || task.stop || task.failedChecks > 0)
    .map(([id, task]) => ({
      id,
      failures: task.failures,
      failed_checks: task.failedChecks,
      operation_failures: task.operationFailures,
      last_failed: task.active ? task.failure?.fingerprint : undefined,
      stop: task.stop,
    }));
}

export function recoveryOf(tasks: TaskStanding[]): Recovery {
  const recovery = new Recovery();
  for (const { id, failures, failed_checks, operation_failures, last_failed, stop } of tasks) {
    const task = recovery.task(id);
    task.failures = failures;
    task.failedChecks = failed_checks;
    task.operationFailures = { ...operation_failures };
    task.stop = stop;
    task.active = last_failed !== undefined;
    // Routing reads no more of a failure than this.
    if (last_failed) task.failure = { fingerprint: last_failed, safe_retry_left: 0 } as Failure;
  }
  return recovery;
}
