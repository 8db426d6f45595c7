import { z } from "zod";
import { isProblem, Problem } from "@/lib/contract/problem";
import { readHandoffComment } from "@/lib/formats/handoff-comment";
import type { GitHubApi } from "./github-api";
import type { Comment } from "./source";

/** Anyone can comment on a public issue, and each look-up spends some of the token's rate limit. */
const MAX_AUTHORS = 50;

const MayWrite = z.object({ permission: z.enum(["admin", "write"]) });

type Place = { host: string; repository: string };

/**
 * To some tokens GitHub shows an organisation's private members as CONTRIBUTOR or NONE, like any stranger. So where
 * collaborators or members count, the author of a handoff that would be ignored is looked up.
 * Make one for each operation, as it remembers the answers.
 */
export function accessChecker(api: GitHubApi, trusted: readonly string[]) {
  const known = new Map<string, boolean>();

  async function lookUp({ host, repository }: Place, author: string): Promise<boolean> {
    try {
      const path = `/repos/${repository}/collaborators/${encodeURIComponent(author)}/permission`;
      return MayWrite.safeParse((await api("GET", path, undefined, host)).json).success;
    } catch (error) {
      // These two mean a stranger, or a token that may not ask. Taking an outage for a no would drop handoffs from the chain.
      if (isProblem(error) && (error.body.code === "not_found" || error.body.upstream_status === 403)) return false;
      throw error;
    }
  }

  return async function withAccess(place: Place, comment: Comment): Promise<Comment> {
    const mayMatter =
      (trusted.includes("COLLABORATOR") || trusted.includes("MEMBER")) && !trusted.includes(comment.association);
    if (!mayMatter || !["handoff", "malformed"].includes(readHandoffComment(comment.body).type)) return comment;
    const key = `${place.host}/${place.repository}/${comment.author}`;
    if (!known.has(key)) {
      if (known.size >= MAX_AUTHORS)
        throw new Problem(
          "source_error",
          `Over ${MAX_AUTHORS} unknown accounts wrote handoffs on this issue, too many to look up. Delete their comments.`,
        );
      known.set(key, await lookUp(place, comment.author));
    }
    return { ...comment, hasWriteAccess: known.get(key) };
  };
}
