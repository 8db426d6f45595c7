import { ROOT_TASK } from "@/lib/contract/calls";
import type { OfflineTerms, PassedCall, RunStanding } from "@/lib/contract/offline";
import { checkoutsFor, fixedStart } from "@/lib/rules/checkouts";
import { assess, ORDINARY_RUN } from "@/lib/rules/recovery/assess";
import { whyItWouldStop } from "@/lib/rules/recovery/describe";
import { observe, type Result, type SeenCall } from "@/lib/rules/recovery/observe";
import { routeProposal } from "@/lib/rules/recovery/route";
import type { Recovery } from "@/lib/rules/recovery/state";
import { ROUTE_REASON_TEXT } from "@/lib/wording/labels";
import { recoveryOf } from "./episodes";

/** What the counts of failures need to know of a call. */
export type Counted = Pick<SeenCall, "taskId" | "fingerprint" | "class" | "checks">;

/** A result that the server has yet to hear of. */
export type Unreported = Counted & Pick<Result, "success" | "cancelled">;

type Known = { terms: OfflineTerms; run: RunStanding; unreported: Unreported[] };

/** A run that the server has not heard of. */
export const newRun = (agent: string): RunStanding => ({
  status: "running",
  mode: "supervised",
  agent,
  contested: [],
  reads_only: false,
  tasks: [],
});

export function whyNothingPasses({ terms, run }: Omit<Known, "unreported">): string | undefined {
  if (run.status !== "running") return `The run was last known to be ${run.status}.`;
  if (terms.braked) return "The emergency brake was on.";
  if ([run.mode, terms.least_mode].includes("human")) return "A person has to see every step of this run.";
  return terms.has_budgets ? "The project has a budget, which only Holdpoint can check." : undefined;
}

function assessIn({ terms, run }: Known, call: PassedCall) {
  const start = fixedStart(run, { workspace: call.workspace ?? call.cwd, checkout: call.checkout });
  return assess(call, {
    workspace: start.workspace,
    checkouts: checkoutsFor(start, call.checkout),
    cwd: call.cwd,
    absent_files: call.absent_files,
    agent: run.agent,
    rules: terms.rules,
    holdpoint: terms.holdpoint,
  });
}

/** The run's episodes as they will stand once the server has heard every result. */
function recoveryNow({ run, unreported }: Known): Recovery {
  const recovery = recoveryOf(run.tasks);
  // Reads count for nothing, and would only be noted on a failure, of which the hook has no text.
  for (const result of unreported.filter((each) => each.class !== "read")) {
    const { generation } = recovery.task(result.taskId);
    observe(recovery, { ...result, id: "", tool: "", args: {}, summary: "" }, { ...result, generation }, new Date(0));
  }
  return recovery;
}

/** A call passes while the server is away only if the server's own routing would call it routine. */
export function judgeOffline(call: PassedCall, known: Known): { why: string } | { counted: Counted } {
  const { terms, run } = known;
  const barred = whyNothingPasses(known);
  if (barred) return { why: barred };
  const { classing, fingerprint, weigh } = assessIn(known, call);
  const [consent, taskId] = [weigh(), call.task_id ?? ROOT_TASK];
  if (run.contested.includes(fingerprint))
    return { why: "A person has refused this call, or has yet to answer about it." };
  if (consent.limits.length > 0) return { why: "It counts towards a limit, which only Holdpoint can check." };
  if (run.reads_only && classing.class !== "read")
    return { why: "The run waits for a person, so only reading passes." };

  const around = { ...ORDINARY_RUN, hasModel: terms.has_model };
  const verdict = routeProposal(recoveryNow(known), { taskId, fingerprint, classing, consent }, around);
  if (verdict.route === "allow")
    return { counted: { taskId, fingerprint, class: classing.class, checks: classing.checks } };
  const cause = whyItWouldStop(verdict, consent) ?? ROUTE_REASON_TEXT[verdict.reason];
  return { why: `Only routine calls pass meanwhile. ${cause.replace(/\.$/, "")}.` };
}
