import { randomUUID } from "node:crypto";
import { userInfo } from "node:os";
import { type ClientOptions, connect } from "@/cli/connection";
import { readFields } from "@/cli/files";
import { git } from "@/cli/git";
import { print, printJson, say, UsageError } from "@/cli/output";
import { tidyTaskUrl } from "@/lib/addresses/task-url";
import { Handoff, ResumeQuery, type ResumeRecord } from "@/lib/contract/handoffs";
import { parseInput } from "@/lib/contract/problem";
import { resume as resumeFrom } from "@/lib/tickets/resume";
import { writeHandoff } from "@/lib/tickets/write";
import { WORK_STATUS_TEXT } from "@/lib/wording/labels";
import { VERDICT_TEXT, verdictOf } from "@/lib/wording/resume-verdict";
import { usersGitHub } from "./gh";

type Common = ClientOptions & { gh?: boolean; revision?: string };

const checkedOut = () => git("rev-parse", "--verify", "HEAD");

/** A branch or a short id will do, where git knows it. */
const fullRevision = (name: string | undefined) =>
  name && (git("rev-parse", "--verify", "--end-of-options", `${name}^{commit}`) ?? name.toLowerCase());

export const connectForTickets = (options: ClientOptions) => connect(["key", "token", "secret"], options);

function show(record: ResumeRecord, { json }: Common): void {
  const { findings, checkpoint: tip, issue, checkpoint_url, unfinished_dependencies = [] } = record;
  if (json) printJson(record);
  else {
    const lines = [
      `${VERDICT_TEXT[verdictOf(record)]}${issue ? `: ${issue.title}` : ""}`,
      ...findings.map((finding) => `  ${finding}`),
      ...(tip ? [`${WORK_STATUS_TEXT[tip.status]}, with ${tip.owner}`, `Next: ${tip.next_action}`] : []),
      ...unfinished_dependencies.map(({ issue_url, reason }) => `Depends on: ${issue_url} ${reason}`),
      ...(tip?.blockers ?? []).map((text) => `Blocker: ${text}`),
      ...(tip?.decisions ?? []).map((text) => `Decided: ${text}`),
      ...(tip?.evidence ?? []).map(({ description, result, url }) => `Evidence: ${description}: ${result} (${url})`),
      checkpoint_url ?? issue?.html_url,
    ];
    print(lines.filter(Boolean).join("\n"));
  }
  // The server keeps its own log of these.
  if (tip?.trace_context) say(`Trace ${tip.trace_context.trace_id}`);
}

type WriteOptions = Common &
  Partial<Record<"task" | "id" | "owner" | "status" | "next" | "after", string>> &
  Partial<Record<"decision" | "blocker" | "evidence", string[]>>;

function evidenceIn(words: string[] | undefined) {
  if (words && words.length % 3 !== 0)
    throw new UsageError("Each --evidence takes a description, an address and a result.");
  return words?.flatMap((description, index) =>
    index % 3 === 0 ? [{ description, url: words[index + 1], result: words[index + 2] }] : [],
  );
}

export async function write(file: string | undefined, options: WriteOptions): Promise<void> {
  const { task, id, owner, status, next, after, decision, blocker, evidence } = options;
  const flags = {
    task_url: task,
    id,
    owner,
    status,
    next_action: next,
    predecessor_id: after,
    revision: fullRevision(options.revision),
    decisions: decision,
    blockers: blocker,
    evidence: evidenceIn(evidence),
  };
  const given = {
    ...(file && (await readFields(file))),
    ...Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined)),
  };
  if (typeof given.task_url !== "string")
    throw new UsageError("Name the ticket with --task URL, or as task_url in a file.");
  const handoff = parseInput(Handoff, {
    id: randomUUID(),
    owner: userInfo().username,
    revision: checkedOut(),
    ...given,
    task_url: tidyTaskUrl(given.task_url),
  });
  if (!given.id) say(`Its id is ${handoff.id}. If this fails, repeat it with --id ${handoff.id}.`);
  show(
    await (options.gh
      ? writeHandoff(usersGitHub(), handoff)
      : connectForTickets(options)<ResumeRecord>("POST", "/handoffs", handoff)),
    options,
  );
}

export async function resume(url: string, options: Common & { anyRevision?: boolean; maxAge?: number }): Promise<void> {
  const revision = options.anyRevision ? undefined : (fullRevision(options.revision) ?? checkedOut());
  const query = parseInput(ResumeQuery, { task_url: tidyTaskUrl(url), revision, max_age_seconds: options.maxAge });
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value ?? "")]));
  const record = options.gh
    ? (await resumeFrom(usersGitHub(), query)).record
    : await connectForTickets(options)<ResumeRecord>("GET", `/handoffs/resume?${search}`);
  show(record, options);
  if (!revision && !options.anyRevision && record.checkpoint?.revision)
    throw new Error("No commit is checked out here to compare with the handoff's. Give --revision, or --any-revision.");
  if (record.condition !== "RESUME_CONDITION_READY") process.exitCode = 1;
}
