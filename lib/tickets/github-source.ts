import { z } from "zod";
import { readIssueUrl } from "@/lib/addresses/task-url";
import { Issue } from "@/lib/contract/handoffs";
import { invalidField, Problem } from "@/lib/contract/problem";
import { accessChecker } from "./github-access";
import { type GitHubApi, MAX_READ_BYTES } from "./github-api";
import type { TicketSource } from "./source";

const PER_PAGE = 100;
const MAX_PAGES = 100;

const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? "");
const IssueReply = Issue.extend({
  html_url: z.string().refine((url) => /^https?:\/\/\S+$/.test(url)),
  body: Text,
  pull_request: z.unknown().optional(),
});
const CommentReply = z
  .object({
    html_url: z.string(),
    body: Text,
    user: z.object({ login: z.string() }).nullish(),
    author_association: Text,
  })
  .transform(({ html_url, body, user, author_association }) => ({
    url: html_url,
    body,
    author: user?.login ?? "a deleted account",
    association: author_association,
  }));

function read<Schema extends z.ZodType>(schema: Schema, { json }: { json: unknown }): z.output<Schema> {
  const result = schema.safeParse(json);
  if (!result.success) throw new Problem("source_error", "GitHub's reply was not what its API describes.");
  return result.data;
}

/** Under what name each token's last comment appeared. */
const authors = new WeakMap<GitHubApi, string>();

type Options = {
  trusted: readonly string[];
  /** Throws unless this repository may be used. */
  requireAllowed?(repository: string): void;
};

export function githubSource(api: GitHubApi, { trusted, requireAllowed }: Options): TicketSource {
  const withAccess = accessChecker(api, trusted);

  function placeOf(issueUrl: string) {
    const place = readIssueUrl(issueUrl);
    if (!place) throw new Problem("not_found", "That is not the address of an issue on GitHub.");
    requireAllowed?.(place.repository);
    return place;
  }

  function call(method: "GET" | "POST", issueUrl: string, rest = "", body?: object) {
    const place = placeOf(issueUrl);
    return api(method, `/repos/${place.repository}/issues/${place.number}${rest}`, body, place.host);
  }

  async function readIssue(url: string): Promise<Issue> {
    const { pull_request, ...issue } = read(IssueReply, await call("GET", url));
    if (pull_request) throw invalidField("task_url", "That is a pull request, not an issue.");
    // The API may be another GitHub's, which has an issue of the same name and number.
    if (issue.html_url.toLowerCase() !== url.toLowerCase())
      throw new Problem("not_found", `GitHub knows that issue as ${issue.html_url}.`);
    return issue;
  }

  return {
    trusted,
    readIssue,
    isFinished: async (url) => (await readIssue(url)).state === "closed",
    async readComments({ html_url }) {
      const comments = [];
      for (let [page, bytes] = [1, 0]; page <= MAX_PAGES; page++) {
        // The next address is built here, so that the token goes nowhere that a reply names.
        const reply = await call("GET", html_url, `/comments?per_page=${PER_PAGE}&page=${page}`);
        bytes += Buffer.byteLength(reply.text);
        if (bytes > MAX_READ_BYTES) break;
        for (const comment of read(z.array(CommentReply), reply))
          comments.push(await withAccess(placeOf(html_url), comment));
        if (!/rel="next"/.test(reply.headers.get("link") ?? "")) return comments;
      }
      throw new Problem(
        "source_error",
        `The issue has over ${MAX_PAGES * PER_PAGE} comments or 16 MiB of them, so it cannot be read whole. Go on in a new one.`,
      );
    },
    async postHandoff({ html_url }, body) {
      const comment = read(CommentReply, await call("POST", html_url, "/comments", { body }));
      authors.set(api, comment.author);
      return withAccess(placeOf(html_url), comment);
    },
    // An app's token may not ask this.
    ownName: () =>
      api("GET", "/user")
        .then((reply) => read(z.object({ login: z.string() }), reply).login)
        .catch(() => authors.get(api)),
    async createIssue({ repository, title, body }) {
      if (!repository) throw invalidField("repository", "A ticket on GitHub needs one, as owner/name.");
      requireAllowed?.(repository);
      return Issue.parse(read(IssueReply, await api("POST", `/repos/${repository}/issues`, { title, body })));
    },
    linkBlocker: async ({ html_url }, blocker) =>
      void (await call("POST", html_url, "/dependencies/blocked_by", { issue_id: blocker.id })),
  };
}
