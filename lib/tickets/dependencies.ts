import { isTaskUrl, readIssueUrl } from "@/lib/addresses/task-url";
import type { Issue, UnfinishedDependency } from "@/lib/contract/handoffs";
import { isProblem } from "@/lib/contract/problem";
import { blocks, DEPENDENCY_CONDITIONS, DEPENDENCY_TEXT, MAX_BLOCKERS } from "@/lib/contract/tickets";
import type { TicketSource } from "./source";

const BLOCKING = DEPENDENCY_CONDITIONS.filter((condition) => blocks({ condition })).map(
  (condition) => DEPENDENCY_TEXT[condition],
);

/** The addresses of what must be finished first, from the table that `writeTicketBody` puts in a ticket's text. */
export function blockersIn(body: string): string[] {
  const urls = body.split("\n").flatMap((line) => {
    const [before, url = "", condition = ""] = line.split("|", 3).map((cell) => cell.trim());
    return before === "" && BLOCKING.includes(condition) && isTaskUrl(url) ? [url] : [];
  });
  return [...new Set(urls)];
}

/** A dependency that cannot be read is listed too, since nothing shows that it is finished. */
export async function unfinishedDependencies(source: TicketSource, issue: Issue): Promise<UnfinishedDependency[]> {
  const ownHost = readIssueUrl(issue.html_url)?.host;
  async function whyUnfinished(url: string, index: number): Promise<string | undefined> {
    if (index >= MAX_BLOCKERS) return `It was not read, as only the first ${MAX_BLOCKERS} are.`;
    // Whoever can edit the issue writes these addresses, and `gh` would send a credential to the host in them.
    if (ownHost && readIssueUrl(url)?.host !== ownHost) return "It was not read, as it is not on the same GitHub.";
    try {
      return (await source.isFinished(url)) ? undefined : "It is not finished.";
    } catch (error) {
      if (!isProblem(error)) throw error;
      return `It could not be read. ${error.message}`;
    }
  }
  const unfinished = [];
  for (const [index, issue_url] of blockersIn(issue.body).entries()) {
    const reason = await whyUnfinished(issue_url, index);
    if (reason) unfinished.push({ issue_url, reason });
  }
  return unfinished;
}
