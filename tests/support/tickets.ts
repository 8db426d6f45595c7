import { createHash } from "node:crypto";

export const SPEC = {
  title: "Add currencies",
  goal: "Invoices have a currency",
  scope: ["The ledger"],
  acceptance: ["Tests pass"],
};

export const REVISION = "a".repeat(40);

export const handoff = (task_url, more = {}) => ({
  id: "one",
  task_url,
  revision: REVISION,
  owner: "billing-agent",
  status: "WORK_STATUS_ACTIVE",
  next_action: "Backfill the rows",
  ...more,
});

/** A comment as the other tool writes it, for an issue of the stand-in. */
export function comment({ issue }, more = {}) {
  const task_fingerprint = createHash("sha256")
    .update([issue.html_url, issue.title, issue.body ?? "", issue.state].join("\0"))
    .digest("hex");
  const whole = handoff(issue.html_url, {
    schema_version: 1,
    recorded_at: new Date().toISOString(),
    task_fingerprint,
    ...more,
  });
  return `<!-- candace-work-checkpoint:v1 -->\n\`\`\`json\n${JSON.stringify(whole)}\n\`\`\``;
}
