import type { RunRow } from "@/db/schema";
import { type ProposalInput, ROOT_TASK, type Routing } from "@/lib/contract/calls";
import { fixedStart } from "@/lib/rules/checkouts";
import { Recovery } from "@/lib/rules/recovery/state";
import type { Ctx } from "@/lib/server/base/ctx";
import type { PlanningTx } from "@/lib/server/base/executor";
import { paced } from "@/lib/server/base/pace";
import { heldGrants } from "@/lib/server/grants/store";
import { loadRecovery } from "@/lib/server/recovery/load";
import { whyNoRoom } from "@/lib/server/reviews/waiting-limits";
import { loadBudgets } from "@/lib/server/runs/budgets";
import { writeToRun } from "@/lib/server/runs/write-to-run";
import { digesting } from "@/lib/text/digest";
import { attemptForCall, findCall, hasStopCardExpired, latestStepId } from "./load";
import { type ProposalFacts, planProposal } from "./plan-proposal";
import { prepareCall } from "./record";

export async function proposeCall(ctx: Ctx, runId: string, input: ProposalInput): Promise<Routing> {
  // A retry may wait for another time or see other worktrees, and a second try has another claim.
  const proposalDigest = await paced(
    digesting({
      ...input,
      timeout_seconds: undefined,
      claim: undefined,
      checkout: undefined,
      absent_files: undefined,
    }),
  );
  const ahead = await prepareCall(input);
  return writeToRun(ctx, runId, {
    load: (tx, run) => loadFacts(tx, run, input),
    plan: (facts) => planProposal(ctx, facts, { input, proposalDigest, ...ahead }),
  });
}

async function loadFacts(tx: PlanningTx, stored: RunRow, input: ProposalInput): Promise<ProposalFacts> {
  const start = fixedStart(stored.details, { workspace: input.workspace ?? input.cwd, checkout: input.checkout });
  const learnsWorkspace = !stored.details.workspace && start.workspace !== undefined;
  const run = learnsWorkspace ? { ...stored, details: { ...stored.details, ...start } } : stored;
  const taskId = input.task_id ?? ROOT_TASK;
  const [earlier, episodes, attemptPk, taskScopeId = null] = await Promise.all([
    findCall(tx.db, run, input.call_id),
    loadRecovery(tx.db, run, taskId),
    attemptForCall(tx.db, run, input.step_id),
    input.task_scope_id ?? (input.scope_to_step ? latestStepId(tx.db, run) : undefined),
  ]);

  const { stop, generation } = new Recovery(episodes).task(taskId);
  const [grants, stopCardExpired, noRoom, budgets] = await Promise.all([
    heldGrants(tx, run, { taskId, taskScopeId }),
    stop !== undefined && hasStopCardExpired(tx.db, run, { id: taskId, generation }),
    // A call that needs a card is planned again alone, so routine calls do not pay for the counting.
    tx.shared ? undefined : whyNoRoom(tx, run),
    loadBudgets(tx.db, run, tx.actor.project.policy.budgets),
  ]);
  const place = { taskId, taskScopeId, attemptPk };
  return { run, learnsWorkspace, place, earlier, episodes, grants, stopCardExpired, noRoom, budgets };
}
