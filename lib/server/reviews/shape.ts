import { getTableColumns } from "drizzle-orm";
import { type ReviewRow, reviews } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import { type Review, type ReviewSummary, RISKS, type Vote } from "@/lib/contract/reviews";
import { teamsOf, unmetQuorums } from "@/lib/rules/reviews/approvers";
import type { Services } from "@/lib/server/base/ctx";
import { describeReasons } from "@/lib/wording/labels";

const { request: _request, searchText: _searchText, ...lightColumns } = getTableColumns(reviews);

/** A review's columns without its request, which can be megabytes. */
export const summaryColumns = lightColumns;
export type SummaryRow = Omit<ReviewRow, "request" | "searchText">;

type RunLabel = { id: string; agent: string };

function decisionOf({ decision, closedAt }: SummaryRow) {
  return decision && closedAt && { ...decision, decided_at: closedAt.toISOString() };
}

const toShownVote = ({ action, note, grant, extend, by, at }: Vote) => ({
  action,
  grant,
  extend,
  note: note ?? null,
  decided_by: { type: "person" as const, name: by.name, via: by.via },
  decided_at: at,
});

export const isWaitedFor = ({ status, waitedUntil }: SummaryRow): boolean =>
  status === "pending" && (waitedUntil?.getTime() ?? 0) > Date.now();

export function toSummary(ctx: Pick<Services, "publicUrl">, row: SummaryRow, run: RunLabel): ReviewSummary {
  const decision = decisionOf(row);
  const vote = decision && {
    action: decision.action,
    note: decision.note,
    grant: decision.grant,
    extend: decision.extend,
    decided_by: decision.decided_by,
    decided_at: decision.decided_at,
  };
  const quorums = row.approval?.quorums ?? [];
  const awaited = row.status === "pending" ? unmetQuorums(row.approval) : [];
  return {
    id: row.id,
    url: ctx.publicUrl + paths.review(row.id),
    kind: row.kind,
    status: row.status,
    run_id: run.id,
    agent: run.agent,
    title: row.title,
    reasons: row.reasons,
    why: row.why ?? describeReasons(row.reasons),
    with_model: row.modelUntil !== null,
    model_note: row.modelNote,
    risk: RISKS[row.riskRank] ?? "high",
    actions: row.actions,
    deadline: row.deadline.toISOString(),
    assignee: row.assignee,
    approvals_required: Math.max(
      row.approvalsRequired,
      ...quorums.map(({ approvals }) => approvals),
      ...awaited.map(({ missing }) => row.votes.length + missing),
    ),
    approvers: [...new Set([...(row.approval?.restrictedTo ?? []), ...teamsOf(quorums)])],
    waiting_for: awaited,
    votes: row.votes.length > 0 ? row.votes.map(toShownVote) : vote ? [vote] : [],
    outcome: row.outcome,
    message: row.message,
    decision: vote && { ...vote, answers: decision.answers },
    created_at: row.createdAt.toISOString(),
    closed_at: row.closedAt?.toISOString() ?? null,
    collected_at: row.collectedAt?.toISOString() ?? null,
    taken_back_at: row.takenBackAt?.toISOString() ?? null,
    renewed_from: row.renewedFrom,
    follows: row.follows,
    agent_waiting: isWaitedFor(row),
  };
}

export function toReview(ctx: Pick<Services, "publicUrl">, row: Omit<ReviewRow, "searchText">, run: RunLabel): Review {
  return { ...toSummary(ctx, row, run), decision: decisionOf(row), request: row.request };
}
