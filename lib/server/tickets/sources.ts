import { eq } from "drizzle-orm";
import { handoffs, type TicketRow, tickets } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import { localTicketId } from "@/lib/addresses/task-url";
import type { Issue } from "@/lib/contract/handoffs";
import { Problem } from "@/lib/contract/problem";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";
import { oneLine } from "@/lib/text/plain";
import { githubSource } from "@/lib/tickets/github-source";
import type { TicketSource } from "@/lib/tickets/source";
import { findTicket, noteHandoff } from "./store";

function toIssue({ pk, url, content }: TicketRow): Issue {
  if (!content) throw new Problem("not_found", `This ticket is on GitHub. Its task_url is ${url}.`);
  return { id: pk, number: pk, html_url: url, ...content, state: "open" };
}

/** Whoever could write here was checked first, so every handoff counts. */
export function localSource(ctx: Ctx): TicketSource {
  const { actor, db, publicUrl } = ctx;
  const toComment = (issue: Issue, { id, comment, author }: typeof handoffs.$inferSelect) => ({
    url: `${issue.html_url}#${id}`,
    body: comment,
    author,
    association: "OWNER",
  });
  return {
    trusted: ["OWNER"],
    readIssue: async (url) => toIssue(await findTicket(ctx, localTicketId(url) ?? "")),
    async isFinished(url) {
      const id = localTicketId(url);
      return id ? (await findTicket(ctx, id)).status === "WORK_STATUS_DONE" : serversGitHub(ctx).isFinished(url);
    },
    readComments: async (issue) =>
      (await db.select().from(handoffs).where(eq(handoffs.ticketPk, issue.id))).map((row) => toComment(issue, row)),
    postHandoff: (issue, comment, handoff) =>
      transact(ctx, async (tx) => {
        const [kept] = await tx.db
          .select({ pk: tickets.pk })
          .from(tickets)
          .where(eq(tickets.pk, issue.id))
          .for("no key update");
        if (!kept) throw new Problem("not_found", "This ticket was removed.");
        const row = {
          ticketPk: issue.id,
          id: handoff.id,
          predecessorId: handoff.predecessor_id ?? "",
          comment,
          author: actor.name,
        };
        const won = await tx.db.insert(handoffs).values(row).onConflictDoNothing().returning({ id: handoffs.id });
        if (won.length === 0)
          throw new Problem("conflict", "Someone else wrote the next handoff first. Read it, and write yours again.");
        await noteHandoff(tx, issue, handoff);
        return toComment(issue, row);
      }),
    ownName: async () => actor.name,
    async createIssue({ title, body }) {
      const id = newId("tkt");
      const row = {
        id,
        key: id,
        projectPk: actor.project.pk,
        url: publicUrl + paths.ticket(id),
        title: oneLine(title, 256),
        content: { title, body },
      };
      return toIssue(only(await db.insert(tickets).values(row).returning()));
    },
    // The table in the ticket's text is its only link.
    linkBlocker: async () => {},
  };
}

/** The server's token, on the listed repositories only. */
export function serversGitHub(ctx: Services): TicketSource {
  const { github, settings } = ctx;
  const noToken = () =>
    Promise.reject(
      new Problem(
        "forbidden",
        "This server has no HOLDPOINT_GITHUB_TOKEN. Set one, or use the command line with --gh.",
      ),
    );
  return githubSource(github ?? noToken, {
    trusted: settings.HOLDPOINT_GITHUB_TRUSTED,
    requireAllowed(repository) {
      const names = [repository, repository.replace(/\/.*/, "/*")].map((name) => name.toLowerCase());
      if (github && !settings.HOLDPOINT_GITHUB_REPOS.some((allowed) => names.includes(allowed.toLowerCase())))
        throw new Problem("forbidden", `${repository} is not in this server's HOLDPOINT_GITHUB_REPOS.`);
    },
  });
}

export const sourceOf = (ctx: Ctx, taskUrl: string) => (localTicketId(taskUrl) ? localSource(ctx) : serversGitHub(ctx));
