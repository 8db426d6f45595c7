import { sql } from "drizzle-orm";
import { insertMany } from "@/db/bulk";
import { prepared } from "@/db/prepared";
import { calls, recoveries } from "@/db/schema";
import { type ProposalInput, ROOT_TASK, type Routing } from "@/lib/contract/calls";
import { assess } from "@/lib/rules/recovery/assess";
import { messageFor } from "@/lib/rules/recovery/describe";
import { routeProposal } from "@/lib/rules/recovery/route";
import { Recovery, type RecoveryState } from "@/lib/rules/recovery/state";
import { canBeWorkspace } from "@/lib/rules/workspace";
import type { Services } from "@/lib/server/base/ctx";
import { isPaused } from "@/lib/server/runs/paused";
import { type Routine, routineLane } from "@/lib/server/runs/routine-lane";
import { sameJson } from "@/lib/text/json";
import { classedColumns, contextOf, describedColumns, proposalDigestOf, proposedEvent } from "./record";

/** A row for each proposal, in order. The attempt is chosen as `insertCall` chooses it. */
const selectFacts = prepared((db) =>
  db
    .select({
      repeats: sql<true | null>`(select true from calls c where c.run_pk = given.run and c.id = given.call)`,
      state: sql`(select state from recoveries r where r.run_pk = given.run)`.mapWith(recoveries.state),
      attemptPk: sql`case when given.step is null
        then (select pk from attempts a where a.run_pk = given.run and a.post is null and not a.superseded order by position desc limit 1)
        else (select pk from attempts a where a.run_pk = given.run and a.step_id = given.step order by attempt desc limit 1) end`.mapWith(
        Number,
      ),
    })
    .from(
      sql`rows from (json_to_recordset(${sql.placeholder("given")}::text::json) as (run bigint, call text, step text)) with ordinality given`,
    )
    .orderBy(sql`given.ordinality`),
);

/** Only for a call that passes and changes nothing else: no grant is looked at, no budget spent, no workspace learnt. */
function routeIfRoutine(
  ctx: Services,
  { actor, run, input }: Routine<ProposalInput>,
  state: RecoveryState | undefined,
) {
  const offered = input.workspace ?? input.cwd;
  if ((!run.details.workspace && offered && canBeWorkspace(offered)) || (input.scope_to_step && !input.task_scope_id))
    return undefined;
  const assessment = assess(input, contextOf(ctx, run, input.cwd, actor.project.policy.rules));
  const { classing, fingerprint, weigh } = assessment;
  if (classing.parts.some(({ scope }) => scope)) return undefined;

  const recovery = new Recovery(state);
  const taskId = input.task_id ?? ROOT_TASK;
  const verdict = routeProposal(
    recovery,
    { ...input, taskId, fingerprint, classing, consent: weigh() },
    {
      run: { ended: false, paused: isPaused(actor, run), mode: run.mode },
      stopCardExpired: false,
      hasModel: ctx.model !== undefined,
    },
  );
  const isPlain =
    verdict.route === "allow" && (verdict.wouldBe?.route ?? "allow") === "allow" && recovery.happenings.length === 0;
  const { generation } = recovery.task(taskId);
  if (!isPlain || !sameJson(recovery.state, state)) return undefined;
  return {
    ...classedColumns(run, input, assessment),
    route: verdict.route,
    reason: verdict.reason,
    message: messageFor(verdict),
    generation,
  };
}

export const proposeRoutinely = routineLane<ProposalInput, Routing>(
  ({ call_id }) => call_id,
  async (tx, batch) => {
    const given = JSON.stringify(
      batch.map(({ run, input }) => ({ run: run.pk, call: input.call_id, step: input.step_id })),
    );
    const facts = await selectFacts(tx.db, { given });
    const rows: (typeof calls.$inferInsert)[] = [];
    const routings = batch.map((item, index) => {
      const { actor, run, input } = item;
      const { repeats = true, state, attemptPk } = facts[index] ?? {};
      const routed = repeats ? undefined : routeIfRoutine(tx, item, (state ?? undefined) as RecoveryState | undefined);
      if (!routed) return undefined;
      const row = {
        ...describedColumns(run, input),
        ...routed,
        attemptPk,
        grantIds: [],
        claim: input.claim,
        proposalDigest: proposalDigestOf(input),
      };
      rows.push(row);
      tx.record(proposedEvent(actor, run, row));
      const { route, reason, message, generation } = routed;
      return { route, reason, message, generation, grant_ids: [], review: null };
    });
    tx.writeAtEnd(insertMany(calls, rows));
    return routings;
  },
);
