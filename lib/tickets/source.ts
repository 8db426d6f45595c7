import type { Handoff, Issue } from "@/lib/contract/handoffs";
import { isProblem, type Problem } from "@/lib/contract/problem";

export type Comment = {
  url: string;
  body: string;
  author: string;
  association: string;
  /** Looked up only where the association alone would not make a handoff count. */
  hasWriteAccess?: boolean;
};

export const isTrusted = ({ association, hasWriteAccess }: Comment, trusted: readonly string[]) =>
  trusted.includes(association) || hasWriteAccess === true;

/** Where tickets live: GitHub, or Holdpoint's own database. Each method throws a Problem that says what went wrong. */
export type TicketSource = {
  /** The associations whose comments count. */
  trusted: readonly string[];
  readIssue(url: string): Promise<Issue>;
  /** Whether the ticket at this address no longer blocks those that depend on it. */
  isFinished(url: string): Promise<boolean>;
  /** Returns all of the comments, or throws. */
  readComments(issue: Issue): Promise<Comment[]>;
  /** Posts once and never retries, because an error can follow a write that succeeded. */
  postHandoff(issue: Issue, comment: string, handoff: Handoff): Promise<Comment>;
  /** The author of what this source posts, if it can be learnt. */
  ownName(): Promise<string | undefined>;
  createIssue(draft: { repository?: string; title: string; body: string }): Promise<Issue>;
  linkBlocker(issue: Issue, blocker: Issue): Promise<void>;
};

/** After a refusal, nothing was written. After a timeout or a server's error, that is not known. */
export const mayHaveWritten = (error: unknown): error is Problem =>
  isProblem(error) && error.body.code === "source_error" && !(Number(error.body.upstream_status) < 500);
