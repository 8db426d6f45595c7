const ISSUE = /^https?:\/\/([\w.-]+(?::\d+)?)\/((?!\.+\/)[\w.-]+\/(?!\.+\/)[\w.-]+)\/issues\/([1-9]\d{0,14})$/;
const LOCAL = /^https?:\/\/[^/\s]+(?:\/p\/[\w-]+)?\/tickets\/(tkt_[0-9a-f]{24})$/;

/** An issue's address exactly: no query, fragment or pull request. */
export function readIssueUrl(url: string): { host: string; repository: string; number: number } | undefined {
  const [, host, repository, number] = ISSUE.exec(url) ?? [];
  return host && repository ? { host, repository, number: Number(number) } : undefined;
}

/** It accepts any host, because the server's address may have changed since the ticket was made. */
export const localTicketId = (url: string) => LOCAL.exec(url)?.[1];

export const isTaskUrl = (url: string) => Boolean(readIssueUrl(url) ?? localTicketId(url));

/** What someone pasted or typed, such as a comment's link or `owner/name#7`, as the issue's own address. */
export function tidyTaskUrl(pasted: string): string {
  const text = pasted
    .trim()
    .replace(/^<|>$/g, "")
    .replace(/^([\w.-]+\/[\w.-]+)#(\d+)$/, "github.com/$1/issues/$2");
  const address = /^https?:\/\//i.test(text) ? text : `https://${text}`;
  if (!URL.canParse(address)) return pasted;
  const { origin, pathname } = new URL(address);
  const tidy =
    origin.replace(/^https?:\/\/(www\.)?github\.com$/, "https://github.com") +
    pathname.replace(/\/$/, "").replace(/\/issues\/(?=\d+$)/i, "/issues/");
  return isTaskUrl(tidy) ? tidy : pasted;
}

/** One name for a ticket, however its address was written. */
export function ticketKeyOf(url: string): string | undefined {
  const tidy = tidyTaskUrl(url);
  return localTicketId(tidy) ?? (readIssueUrl(tidy) && tidy.toLowerCase());
}
