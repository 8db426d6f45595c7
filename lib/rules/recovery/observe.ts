import type { CallClass } from "@/lib/contract/calls";
import type { Failure } from "@/lib/contract/recovery";
import { edgeOf, stringifyExact } from "@/lib/text/json";
import { asText, head, oneLine } from "@/lib/text/plain";
import { LIMITS, type Recovery, type TaskState } from "./state";

export type SeenCall = {
  id: string;
  taskId: string;
  taskScopeId?: string | null;
  tool: string;
  args: unknown;
  summary: string;
  fingerprint: string;
  class: CallClass;
  checks: boolean;
  sourceAgent?: string | null;
  subject?: string;
};

export type Result = {
  success: boolean;
  generation: number;
  err_summary?: string;
  output?: unknown;
  blocked?: boolean;
  user_rejected?: boolean;
  cancelled?: boolean;
  provider_error?: boolean;
};

const MAX_NOTES = 4;
export const MAX_KEPT_ARGS = 16_000;
const TIMED_OUT = /\btimed?[ -]?out\b|deadline exceeded|ETIMEDOUT|^Exit code 124\b/i;

/** Whether the call never ran, or was cut off. Such a result is not a failure. */
export const wasInterrupted = (result: Omit<Result, "generation">) =>
  Boolean(result.blocked || result.user_rejected || result.cancelled || result.provider_error);

function tail(output: unknown, limit: number): string {
  const text = (typeof output === "string" ? output : asText(edgeOf(output ?? "", limit, "end"))).trimEnd();
  return text.length > limit ? `…${text.slice(-limit).replace(/^[\udc00-\udfff]/, "")}` : text;
}

function describeFailure(call: SeenCall, result: Result, repeats: number, at: Date): Failure {
  const summary = oneLine(result.err_summary ?? result.output, 500);
  return {
    // Only the start of the summary is read, because a test's own output may mention timeouts.
    class: TIMED_OUT.test(head(result.err_summary ?? "", 200))
      ? "transient"
      : call.checks
        ? "verification"
        : call.class === "unknown"
          ? "execution"
          : "mutation",
    tool: call.tool,
    args: stringifyExact(edgeOf(call.args, MAX_KEPT_ARGS)).length <= MAX_KEPT_ARGS ? call.args : undefined,
    args_summary: call.summary,
    subject: oneLine(call.subject) || undefined,
    err_summary: summary,
    output_excerpt: tail(result.output, 2_000),
    source_agent: call.sourceAgent ?? undefined,
    task_id: call.taskId,
    task_scope_id: call.taskScopeId ?? undefined,
    read_only: false,
    verification: call.checks,
    mutates: call.class !== "check",
    repeat_count: repeats,
    created_at: at.toISOString(),
    fingerprint: call.fingerprint,
    safe_retry_left: call.class === "check" && repeats === 1 ? 1 : 0,
    diagnosis_notes: [],
  };
}

function progress(task: TaskState, passedCheck: boolean): void {
  // A stopped episode keeps its evidence, since a person has yet to see it.
  if (task.stop) return;
  Object.assign(task, {
    failure: undefined,
    failedCallId: undefined,
    active: false,
    guided: false,
    operationFailures: {},
  });
  Object.assign(task, {
    failures: 0,
    rejects: 0,
    stoppedProposals: 0,
    prompts: 0,
    failedChecks: passedCheck ? 0 : task.failedChecks,
  });
}

/** Counts a call's result. Returns guidance for the agent, if there is any. */
export function observe(recovery: Recovery, call: SeenCall, result: Result, at: Date): string | null {
  const task = recovery.task(call.taskId);
  if (result.generation < task.generation) {
    recovery.count("stale_observations");
    return null;
  }
  if (wasInterrupted(result)) return null;
  if (call.class === "read") {
    const { failure } = task;
    if (result.success && task.active && failure && failure.diagnosis_notes.length < MAX_NOTES) {
      const note = [`${call.tool} ${call.summary}`, oneLine(result.output, 200)].filter(Boolean).join(" → ");
      task.failure = { ...failure, diagnosis_notes: [...failure.diagnosis_notes, note] };
    }
    return null;
  }
  if (result.success) {
    if (call.class !== "unknown") progress(task, call.checks);
    return null;
  }
  return fail(recovery, task, call, result, at);
}

function fail(recovery: Recovery, task: TaskState, call: SeenCall, result: Result, at: Date): string | null {
  const repeats = (task.operationFailures[call.fingerprint] ?? 0) + 1;
  if (!task.stop) task.operationFailures[call.fingerprint] = repeats;
  Object.assign(task, { failure: describeFailure(call, result, repeats, at), failedCallId: call.id, active: true });
  task.failures++;
  if (call.checks) task.failedChecks++;
  recovery.count("failure_events");
  if (repeats === LIMITS.operation_failures) recovery.count("operation_stops");
  if (task.failures >= LIMITS.episode_failures) recovery.stop(call.taskId, "episode_failures");
  if (task.failedChecks >= LIMITS.check_loop) recovery.stop(call.taskId, "check_loop");

  if (task.guided) return null;
  task.guided = true;
  return "That call failed. Find the cause with read-only calls before you try again, and do not repeat it unchanged unless the fault was a passing one.";
}
