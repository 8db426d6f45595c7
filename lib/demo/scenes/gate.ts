import type { Scene, Stage } from "../stage";

const AGENT = "demo-planner";

const RUNBOOK = `## Correcting last month's invoices

The old rounding left **61** invoices one cent short.

1. Take a backup, and check that it restores.
2. Work out each invoice's tax again, in one transaction.
3. Compare the totals with the ledger before committing.
4. Send a corrected invoice to each customer.`;

const STAGES = [{ stage: "Runbook" }, { stage: "Production" }];

/** Resolves to the runbook as a person approved it. */
async function approveRunbook({ run, onWaiting }: Stage): Promise<string> {
  for (let draft = RUNBOOK; ; ) {
    const { approved, stage_output, feedback } = await run.gate(
      {
        stage: "Runbook",
        stages: STAGES,
        stage_output: draft,
        facts: { "Invoices to correct": 61, "Tried in": "staging" },
        warnings: ["Nine of the invoices have already been paid"],
      },
      { onWaiting },
    );
    if (approved) return stage_output;
    draft = `${draft}\n\n**Also:** ${feedback}`;
  }
}

async function handOver({ holdpoint, run, say }: Stage, runbook: string): Promise<void> {
  const { task_url } = await holdpoint.tickets.create({
    title: "Correct last month's invoices in production",
    goal: runbook.slice(0, 2_000).toWellFormed().trim() || RUNBOOK,
    scope: ["The invoices table"],
    acceptance: ["Every invoice's tax is rounded half up", "The totals match the ledger"],
  });
  await holdpoint.run(run.id, { task_url });
  await holdpoint.tickets.handOff({
    task_url,
    owner: AGENT,
    status: "OPERATOR",
    next_action: "Follow the runbook in production, after Monday's release",
    decisions: ["Invoices that were paid are corrected too"],
    blockers: ["This agent has no access to production"],
    evidence: [{ description: "The approved runbook", url: run.url, result: "Approved at its gate" }],
  });
  say(`The work is handed over at ${task_url}`);
}

export const gate: Scene = {
  details: { agent: AGENT, goal: "Plan the correction of last month's invoices" },
  play: async (stage) => handOver(stage, await approveRunbook(stage)),
};
