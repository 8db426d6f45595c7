import { and, eq } from "drizzle-orm";
import { ticketRequests } from "@/db/schema";
import { isProblem, usedRequestId } from "@/lib/contract/problem";
import type { Receipt, TicketSpec } from "@/lib/contract/tickets";
import { requireWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { digest, newId } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";
import { prepareTicket } from "@/lib/tickets/create";
import { mayHaveWritten } from "@/lib/tickets/source";
import { localSource, serversGitHub, sourceOf } from "./sources";
import { putOnBoard } from "./store";

const LOOK_FIRST =
  "Your earlier try may have created this ticket after all. Look for it first, because sending this again creates a new one.";

export async function createTicket(
  ctx: Ctx,
  { request_id: requestId = newId("req"), ...spec }: TicketSpec,
): Promise<Receipt> {
  const { actor, db, github } = ctx;
  requireWriter(actor);
  const projectPk = actor.project.pk;
  const thisRequest = and(eq(ticketRequests.projectPk, projectPk), eq(ticketRequests.requestId, requestId));
  const repeated = async () => {
    const [earlier] = await db.select().from(ticketRequests).where(thisRequest);
    if (earlier && earlier.digest !== digest(spec))
      throw usedRequestId("This request_id was used for another ticket.", LOOK_FIRST);
    if (earlier && !earlier.receipt)
      throw usedRequestId(
        "An earlier try may have created this ticket. Look before you send it under a new request_id.",
        LOOK_FIRST,
      );
    return earlier?.receipt;
  };
  const stored = await repeated();
  if (stored) return stored;

  const onGitHub = spec.source ? spec.source === "github" : spec.repository && github;
  const create = await (onGitHub
    ? prepareTicket(serversGitHub(ctx), spec)
    : prepareTicket(localSource(ctx), spec, (url) => sourceOf(ctx, url).readIssue(url)));
  const claimed = await db
    .insert(ticketRequests)
    .values({ projectPk, requestId, digest: digest(spec) })
    .onConflictDoNothing()
    .returning();
  if (claimed.length === 0) return createTicket(ctx, { ...spec, request_id: requestId });
  const links = await create().catch(async (error) => {
    if (isProblem(error) && !mayHaveWritten(error)) await db.delete(ticketRequests).where(thisRequest);
    throw error;
  });

  return transact(ctx, async (tx) => {
    const { id, url } = await putOnBoard(tx, {
      issue: links.issue,
      condition: "RESUME_CONDITION_MISSING",
      checkpoint: null,
    });
    const receipt = { ticket_id: id, task_url: url, ...links };
    await tx.db.update(ticketRequests).set({ ticketId: id, receipt }).where(thisRequest);
    tx.record({ type: "ticket.created", by: actor, projectPk, data: { ticket_id: id, digest: digest(spec) } });
    return receipt;
  });
}
