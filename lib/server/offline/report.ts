import { insert, update } from "@/db/changes";
import { attempts, calls, type RunRow } from "@/db/schema";
import { ROOT_TASK } from "@/lib/contract/calls";
import type { OfflineReport, PassedCall } from "@/lib/contract/offline";
import { Problem } from "@/lib/contract/problem";
import { checkoutsFor } from "@/lib/rules/checkouts";
import { assess, ORDINARY_RUN } from "@/lib/rules/recovery/assess";
import { whyItWouldStop } from "@/lib/rules/recovery/describe";
import { routeProposal } from "@/lib/rules/recovery/route";
import { Recovery } from "@/lib/rules/recovery/state";
import type { Ctx, PlanCtx } from "@/lib/server/base/ctx";
import type { Plan, PlanningTx } from "@/lib/server/base/executor";
import { paced } from "@/lib/server/base/pace";
import { attemptForCall, findCall, findSummarised } from "@/lib/server/calls/load";
import { observeCall } from "@/lib/server/calls/observe-call";
import { classedColumns, contextOf, describedColumns, type PreparedCall, prepareCall } from "@/lib/server/calls/record";
import { loadRecovery } from "@/lib/server/recovery/load";
import { detailColumns } from "@/lib/server/runs/load";
import { touchRun, writeToRun } from "@/lib/server/runs/write-to-run";
import { digesting } from "@/lib/text/digest";

async function loadFacts(tx: PlanningTx, stored: RunRow, call: PassedCall) {
  const { details, agent } = detailColumns(stored.id, stored.agent, stored.details, {
    agent: stored.details.agent ?? call.agent,
    workspace: call.workspace ?? call.cwd,
    checkout: call.checkout,
  });
  const run = { ...stored, details, agent };
  const [earlier, episodes, attemptPk] = await Promise.all([
    findCall(tx.db, run, call.call_id),
    loadRecovery(tx.db, run, call.task_id ?? ROOT_TASK),
    attemptForCall(tx.db, run, call.step_id),
  ]);
  return { run, earlier, episodes, attemptPk, summarised: await findSummarised(tx.db, attemptPk) };
}

type Facts = Awaited<ReturnType<typeof loadFacts>>;
type Reported = PreparedCall & { call: PassedCall; digest: string; passedAt: Date };

function plan(ctx: PlanCtx, facts: Facts, { call, digest, passedAt, fingerprint, storedArgs }: Reported): Plan<void> {
  const { run, earlier, episodes, attemptPk, summarised } = facts;
  if (earlier?.proposalDigest === digest) return { reply: undefined };
  // Otherwise an agent could relabel a call that waits or was refused.
  if (earlier) throw new Problem("conflict", "This run already has another call under this call_id.");

  const placed = { ...call, checkouts: checkoutsFor(run.details, call.checkout) };
  const described = describedColumns(run, placed);
  const { taskId } = described;
  const assessment = assess(call, contextOf(ctx, run, placed, ctx.actor.project.policy.rules), fingerprint);
  const consent = assessment.weigh();
  // A person's refusal counts against the call. Failures do not, since they may have come after it.
  const today = routeProposal(
    new Recovery({ ...episodes, tasks: [] }),
    { taskId, fingerprint, classing: assessment.classing, consent },
    ORDINARY_RUN,
  );
  const { route, reason } = today;
  const wouldBe = route === "allow" ? null : { route, reason, why: whyItWouldStop(today, consent) };
  const row = insert(calls, {
    ...described,
    ...classedColumns(run, call, assessment),
    context: { ...described.context, passed_at: passedAt.toISOString() },
    args: storedArgs,
    attemptPk,
    generation: new Recovery(episodes).task(taskId).generation,
    // No proposal has this digest, so none can use the row as a yes.
    proposalDigest: digest,
    route: "allow",
    reason: "offline",
    wouldBe,
  });
  const data = { call_id: call.call_id, would_be: wouldBe?.route, digest };
  return {
    changes: [
      row,
      touchRun(run, { details: run.details, agent: run.agent }),
      ...(summarised ? [update(attempts, summarised, { summary: null })] : []),
    ],
    events: [{ type: "call.passed_offline", by: ctx.actor, run, data }],
    reply: undefined,
  };
}

async function recordCall(ctx: Ctx, runId: string, call: PassedCall): Promise<void> {
  const reported = {
    call,
    passedAt: new Date(Date.now() - call.seconds_ago * 1_000),
    digest: await paced(digesting(["offline", call.tool, call.args])),
    ...(await prepareCall(call)),
  };
  return writeToRun(ctx, runId, {
    load: (tx, run) => loadFacts(tx, run, call),
    plan: (facts) => plan(ctx, facts, reported),
  });
}

/** Records what a hook passed while the server was away. That is over, so it is kept whatever the policy says today. */
export async function reportOffline(ctx: Ctx, runId: string, { call, result }: OfflineReport): Promise<object> {
  if (call) await recordCall(ctx, runId, call);
  if (result) await observeCall(ctx, runId, result, { isLate: true });
  return {};
}
