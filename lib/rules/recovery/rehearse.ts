import { ROOT_TASK } from "@/lib/contract/calls";
import type { Call } from "@/lib/rules/calls/class-call";
import { summariseCall } from "@/lib/rules/calls/summary";
import type { HeldGrant } from "@/lib/rules/policy/held-grants";
import { Tally } from "@/lib/rules/policy/tally";
import { applyAnswer } from "./answer";
import { assess, type Context, ORDINARY_RUN } from "./assess";
import { observe } from "./observe";
import { countsTowardsLimits, routeProposal } from "./route";
import type { Recovery } from "./state";

export type RecordedCall = Call & { id: string; taskId?: string; success?: boolean; error?: string; at?: Date };

/** In a recording these are results like any other, but the call never ran. */
const NEVER_RAN =
  /doesn't want to (proceed|take this action)|tool use was rejected|Request interrupted|requires approval|[Pp]ermission to use .* (denied|has not been granted)|haven't granted it|Sibling tool call errored|blocked by PreToolUse hook|^(exec command |patch )?(rejected|aborted) by user/;

export const neverRan = (error = "") => NEVER_RAN.test(error.slice(0, 500));

/** What earlier calls have left, besides their episodes. */
type Earlier = { grants?: readonly HeldGrant[]; tally?: Tally };

/** Plays one recorded call through the rules, as if a person had allowed whatever was asked. */
export function rehearse(
  recovery: Recovery,
  call: RecordedCall,
  context: Context,
  { grants = [], tally = new Tally() }: Earlier = {},
) {
  const { classing, fingerprint, weigh } = assess(call, context);
  const consent = tally.weigh(weigh(grants), call.at);
  const taskId = call.taskId ?? ROOT_TASK;
  const verdict = routeProposal(recovery, { ...call, taskId, fingerprint, classing, consent }, ORDINARY_RUN);
  if (countsTowardsLimits(verdict)) tally.count(consent, call.at);
  const { generation, stop } = recovery.task(taskId);
  if (verdict.route === "review") {
    applyAnswer(
      recovery,
      { taskId, fingerprint, generation, episodeStopped: stop !== undefined },
      { reviewId: "", allowed: true, byPerson: true },
    );
  }

  const summary = summariseCall(call, context.workspace);
  const ranIn = recovery.task(taskId).generation;
  const interrupted = call.success === false && neverRan(call.error);
  if (call.success !== undefined) {
    const seen = {
      id: call.id,
      taskId,
      tool: call.tool,
      args: call.args,
      summary,
      fingerprint,
      class: classing.class,
      checks: classing.checks,
    };
    observe(
      recovery,
      seen,
      {
        success: call.success,
        err_summary: call.error,
        output: call.error,
        user_rejected: interrupted,
        generation: ranIn,
      },
      call.at ?? new Date(0),
    );
  }
  return { classing, consent, verdict, fingerprint, summary, interrupted, generation: ranIn };
}
