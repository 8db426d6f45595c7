import type { ReviewSummary } from "@/lib/contract/reviews";
import { maskLine, maskTokens } from "@/lib/text/mask";
import { describeQuorums } from "./approvers";
import { describeStatus, KIND_TEXT, RISK_TEXT } from "./labels";

/** All that a notification says. No output of an agent is ever in it. */
export type Notice = {
  type:
    | "review.opened"
    | "review.reminder"
    | "review.closed"
    | "key.flood"
    | "handoff.operator"
    | "call.unpermitted"
    | "test";
  heading: string;
  title: string;
  agent: string;
  /** The name of the run's owner. */
  owner?: string;
  repository?: string;
  reason: string;
  deadline: string | null;
  url: string;
  project: string;
  review?: Pick<ReviewSummary, "id" | "kind" | "risk" | "run_id">;
  /** Of a review whose approvers a rule names, such as "2 from finance". */
  waits_for?: string;
  /** Of a message that is about a run, and about none of its reviews. */
  run_id?: string;
  /** Of a message about a flood: how many reviews are waiting. */
  waiting?: number;
  /** Further reviews of the same run, for which this one stands too. */
  more: string[];
};

type Origin = Pick<ReviewSummary, "owner" | "repository">;

const originOf = ({ owner, repository }: Origin): Pick<Notice, "owner" | "repository"> => ({
  owner: owner?.name,
  repository: repository ? maskLine(repository) : undefined,
});

export function noticeOf(
  type: Extract<Notice["type"], `review.${string}`>,
  review: ReviewSummary,
  project: string,
  more: string[] = [],
  ownLead?: string,
): Notice {
  const { id, kind, risk } = review;
  const lead = {
    "review.opened": "Needs you",
    "review.reminder": "About to expire",
    "review.closed": describeStatus(review),
  }[type];
  return {
    type,
    heading: `${ownLead ?? lead} · ${KIND_TEXT[kind]} · ${RISK_TEXT[risk]}`,
    title: maskLine(review.title),
    agent: maskTokens(review.agent),
    ...originOf(review),
    reason: maskLine(review.why),
    deadline: review.deadline,
    url: review.url,
    project,
    review: { id, kind, risk, run_id: maskTokens(review.run_id) },
    waits_for: describeQuorums(review.waiting_for) || undefined,
    more,
  };
}

export function handoffNotice(
  ticket: { title: string; owner: string | null; blocker: string | null },
  url: string,
  project: string,
): Notice {
  return {
    type: "handoff.operator",
    heading: "Needs you · Handoff",
    title: maskLine(ticket.title),
    agent: maskLine(ticket.owner ?? ""),
    reason: maskLine(ticket.blocker ?? ""),
    deadline: null,
    url,
    project,
    more: [],
  };
}

export function unpermittedCallNotice(
  run: { id: string; title: string | null; agent: string } & Origin,
  url: string,
  project: string,
): Notice {
  return {
    type: "call.unpermitted",
    heading: `Ran without permission · ${RISK_TEXT.high}`,
    title: maskLine(run.title || run.id),
    agent: maskTokens(run.agent),
    ...originOf(run),
    reason: "A tool call that was not allowed ran all the same",
    deadline: null,
    url,
    project,
    run_id: maskTokens(run.id),
    more: [],
  };
}

export function floodNotice(flood: {
  waiting: number;
  agent: string;
  owner?: string;
  url: string;
  project: string;
}): Notice {
  return {
    ...flood,
    type: "key.flood",
    heading: "Needs you · Many reviews",
    title: `${flood.waiting.toLocaleString("en")} ${flood.waiting === 1 ? "review is" : "reviews are"} waiting`,
    agent: maskTokens(flood.agent),
    reason: "Reviews are arriving too fast for a message each",
    deadline: null,
    more: [],
  };
}

export function testNotice(project: string, url: string): Notice {
  const deadline = new Date(Date.now() + 3_600_000).toISOString();
  return {
    type: "test",
    heading: "A test from Holdpoint",
    title: "This channel works",
    agent: "No agent",
    reason: "Someone sent a test",
    deadline,
    url,
    project,
    more: [],
  };
}

/** The facts under the title, as plain lines. */
export function factsOf({
  type,
  agent,
  owner,
  repository,
  reason,
  deadline,
  project,
  waits_for,
  more,
}: Notice): string[] {
  return [
    `Why: ${reason}`,
    `Agent: ${agent}${owner ? ` for ${owner}` : ""}, in ${project}`,
    ...(repository ? [`Repository: ${repository}`] : []),
    ...(waits_for ? [`Waits for: ${waits_for}`] : []),
    ...(type === "review.closed" || !deadline ? [] : [`Answer by: ${deadline.slice(0, 16).replace("T", " ")} UTC`]),
    ...(more.length > 0 ? [`And ${more.length} more from the same run`] : []),
  ];
}
