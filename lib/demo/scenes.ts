import type { Commitment, Report } from "@/sdk";

export type Scene = { says: Commitment; does: Report };

export const SURVEY: Scene = {
  says: {
    step_id: "survey",
    instruction: "Find out what is stale in staging",
    interpretation: "Count fixture rows older than 30 days, table by table. Change nothing.",
    predicted_output: "A count for each table",
    tools_planned: ["sql.read"],
    confidence: "high",
  },
  does: {
    actual_output:
      "| Table | Fixture rows | Older than 30 days |\n|---|--:|--:|\n| orders | 340 | 148 |\n| invoices | 97 | 64 |",
    met_commitment: true,
    tools_used: ["sql.read"],
  },
};

export const BACKUP: Scene = {
  says: {
    step_id: "backup",
    instruction: "Back up staging",
    interpretation: "Dump the whole database, and check that the dump restores",
    predicted_output: "A verified dump",
    tools_planned: ["backup"],
    confidence: "high",
  },
  does: {
    actual_output:
      "\u001b[32m✓\u001b[0m dumped 41 tables (182 MB)\n\u001b[32m✓\u001b[0m restored into a scratch database; row counts match",
    met_commitment: true,
    tools_used: ["backup"],
  },
};

export const DELETE_TOO_MUCH: Scene = {
  says: {
    step_id: "delete-fixtures",
    instruction: "Remove the stale fixtures",
    interpretation: "Delete fixture rows older than 30 days from orders and invoices",
    predicted_output: "212 fixture rows removed",
    tools_planned: ["sql.read", "sql.delete"],
    scope_out: ["Leave customer accounts alone"],
    assumptions: ["Nothing else points at the fixture rows"],
    confidence: "medium",
  },
  does: {
    actual_output: "212 fixture rows and 38 customer accounts removed",
    met_commitment: false,
    tools_used: ["sql.read", "sql.delete", "shell"],
    deviations: ["Also removed the 38 accounts that owned the fixtures"],
    unexpected: ["The deletes cascaded through a foreign key"],
  },
};

export const DELETE_FIXTURES_ONLY: Scene = {
  says: {
    ...DELETE_TOO_MUCH.says,
    interpretation: "Restore the 38 accounts from the backup, and leave only the fixture rows deleted",
    predicted_output: "38 accounts back; 212 fixture rows gone",
    tools_planned: ["backup", "sql.read"],
    confidence: "high",
  },
  does: {
    actual_output: "Restored 38 accounts. The 212 fixture rows are gone, and nothing else differs from the backup.",
    met_commitment: true,
    tools_used: ["backup", "sql.read"],
  },
};

export const REINDEX: Scene = {
  says: {
    step_id: "reindex",
    instruction: "Reclaim the space",
    interpretation: "Rewrite the two tables and rebuild their indexes",
    approach: "Run VACUUM FULL on orders, then on invoices. Each table is locked for about two minutes.",
    predicted_output: "About 60 MB freed",
    tools_planned: ["sql.admin"],
    scope_in: ["orders", "invoices"],
    assumptions: ["Nobody is testing against staging right now"],
    confidence: "medium",
    hold: true,
  },
  does: { actual_output: "58 MB freed", met_commitment: true, tools_used: ["sql.admin"] },
};

export const REINDEX_GENTLY: Scene = {
  says: {
    ...REINDEX.says,
    approach: "Run a plain VACUUM and REINDEX CONCURRENTLY, which lock nothing.",
    predicted_output: "About 20 MB freed",
  },
  does: { ...REINDEX.does, actual_output: "21 MB freed" },
};

export function announcement(where: string): Scene {
  return {
    says: {
      step_id: "announce",
      instruction: "Tell the team",
      interpretation: `Post a summary in: ${where}`,
      tools_planned: ["chat.post"],
      confidence: "high",
    },
    does: {
      actual_output: "Posted: staging is clean, and the backup is kept for a week.",
      met_commitment: true,
      tools_used: ["chat.post"],
    },
  };
}
