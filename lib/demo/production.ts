import type { Holdpoint, Review, Run } from "@/sdk";

// The end of the story: production has stale fixtures too, and the agent may not touch it.

const RUNBOOK = `## Clearing fixtures out of production

Production holds **61** fixture rows, left by last year's load test.

1. Take a backup, and check that it restores.
2. Detach the rows from their accounts. In staging, the delete cascaded to them.
3. Delete the rows in one transaction, and compare the count of accounts before committing.
4. Run a plain \`VACUUM\`, which locks nothing.`;

const STAGES = [{ stage: "Runbook" }, { stage: "Production" }];

/** Resolves to the runbook as a person approved it. */
export async function approveRunbook(run: Run, onWaiting: (review: Review) => void): Promise<string> {
  for (let draft = RUNBOOK; ; ) {
    const { approved, stage_output, feedback } = await run.gate(
      {
        stage: "Runbook",
        stages: STAGES,
        stage_output: draft,
        facts: { "Rows found": 61, "Tried in": "staging" },
        warnings: ["Nine of the rows belong to real customers' accounts"],
      },
      { onWaiting },
    );
    if (approved) return stage_output;
    draft = `${draft}\n\n**Also:** ${feedback}`;
  }
}

/** Resolves to the ticket's address. */
export async function handOver(holdpoint: Holdpoint, run: Run, runbook: string): Promise<string> {
  const { task_url } = await holdpoint.tickets.create({
    title: "Clear stale fixtures out of production",
    goal: runbook.slice(0, 2_000).toWellFormed().trim() || RUNBOOK,
    scope: ["The orders and invoices tables"],
    acceptance: ["No fixture row is older than 30 days", "The count of accounts has not changed"],
  });
  await holdpoint.run(run.id, { task_url });
  await holdpoint.tickets.handOff({
    task_url,
    owner: "cleanup-agent",
    status: "OPERATOR",
    next_action: "Follow the runbook in production, after Monday's release",
    decisions: ["Fixtures are detached from their accounts before they are deleted"],
    blockers: ["This agent has no access to production"],
    evidence: [{ description: "The same clean-up in staging", url: run.url, result: "212 rows removed" }],
  });
  return task_url;
}
