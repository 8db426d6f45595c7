import type { Issue, ResumeCondition, ResumeQuery, ResumeRecord } from "@/lib/contract/handoffs";
import { isProblem } from "@/lib/contract/problem";
import type { ChainLink } from "@/lib/contract/tickets";
import { readHandoffComment } from "@/lib/formats/handoff-comment";
import { lineUp, staleness } from "@/lib/rules/handoffs/chain";
import { unfinishedDependencies } from "./dependencies";
import { type Comment, isTrusted, type TicketSource } from "./source";

const MAX_FINDINGS = 50;

export type History = {
  issue: Issue;
  chain: ChainLink[];
  broken?: { condition: ResumeCondition; findings: string[] };
  /** Findings that change nothing. */
  remarks: string[];
  /** Handoffs by authors who do not count. */
  untrusted: (ChainLink & { association: string })[];
};

export function readHistory(issue: Issue, comments: readonly Comment[], trusted: readonly string[]): History {
  const [links, untrusted, malformed, remarks]: [ChainLink[], History["untrusted"], string[], string[]] = [
    [],
    [],
    [],
    [],
  ];
  for (const comment of comments) {
    const { url, body, author, association } = comment;
    const read = readHandoffComment(body);
    if (read.type === "discussion") continue;
    if (!isTrusted(comment, trusted)) {
      remarks.push(`${url} is by ${author}, whose association ${association} is not trusted. It counts as discussion.`);
      if (read.type === "handoff") untrusted.push({ handoff: read.handoff, url, author, association });
    } else if (read.type === "handoff") links.push({ handoff: read.handoff, url, author });
    else if (read.type === "malformed") malformed.push(`${url} is a malformed handoff. ${read.error.slice(0, 500)}`);
    else remarks.push(`${url} only quotes the handoff marker. It counts as discussion.`);
  }
  const history = { issue, chain: [], remarks: remarks.sort(), untrusted };
  if (malformed.length > 0)
    return { ...history, broken: { condition: "RESUME_CONDITION_INVALID", findings: malformed.sort() } };
  const { chain, conflicts } = lineUp(links, issue.html_url);
  return conflicts.length > 0
    ? { ...history, broken: { condition: "RESUME_CONDITION_CONFLICT", findings: conflicts } }
    : { ...history, chain };
}

export async function loadHistory(source: TicketSource, taskUrl: string): Promise<History> {
  const issue = await source.readIssue(taskUrl);
  return readHistory(issue, await source.readComments(issue), source.trusted);
}

type Asked = Omit<ResumeQuery, "task_url">;

const blankRecord = (asked: Asked, now: Date) => ({
  checkpoint: null,
  checkpoint_url: null,
  issue: null,
  checked_at: now.toISOString(),
  expected_revision: asked.revision ?? null,
});

function judge({ issue, chain, broken }: History, asked: Asked, now: Date): NonNullable<History["broken"]> {
  const tip = chain.at(-1)?.handoff;
  if (!tip) return broken ?? { condition: "RESUME_CONDITION_MISSING", findings: ["Nobody has written a handoff."] };
  const findings = staleness(tip, issue, asked, now);
  if (findings.length > 0) return { condition: "RESUME_CONDITION_STALE", findings };
  return {
    condition: "RESUME_CONDITION_READY",
    findings: asked.revision && !tip.revision ? ["The handoff names no revision, so none was compared."] : [],
  };
}

export function recordOf(history: History, asked: Asked, now = new Date()): ResumeRecord {
  const { condition, findings } = judge(history, asked, now);
  const tip = history.chain.at(-1);
  return {
    condition,
    findings: [...findings, ...history.remarks].slice(0, MAX_FINDINGS),
    ...blankRecord(asked, now),
    issue: history.issue,
    ...(tip && { checkpoint: tip.handoff, checkpoint_url: tip.url }),
  };
}

/** A source that cannot be read is a condition like the others, and no error. */
export async function resume(
  source: TicketSource,
  query: ResumeQuery,
): Promise<{ record: ResumeRecord; chain: ChainLink[] }> {
  try {
    const history = await loadHistory(source, query.task_url);
    const record = recordOf(history, query);
    if (record.checkpoint?.status !== "WORK_STATUS_DONE")
      record.unfinished_dependencies = await unfinishedDependencies(source, history.issue);
    return { record, chain: history.chain };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return {
      record: {
        condition: "RESUME_CONDITION_SOURCE_ERROR",
        findings: [error.message],
        ...blankRecord(query, new Date()),
      },
      chain: [],
    };
  }
}
