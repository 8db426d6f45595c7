import { and, eq } from "drizzle-orm";
import type { Db } from "@/db/database";
import { people, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { type Addressees, addresseesUnder, whomToTell } from "@/lib/rules/reviews/addressees";
import { type Roster, unmetQuorums } from "@/lib/rules/reviews/approvers";
import { loadRoster } from "@/lib/server/access/roster";
import type { Tx } from "@/lib/server/base/transaction";
import { announceToPeople } from "@/lib/server/outbox/announce";
import { currentPolicy } from "./demands";
import type { SummaryRow } from "./shape";
import { type Asked, approversAmong } from "./who-may-approve";

type Addressed = Pick<ReviewRow, "kind" | "approval" | "votes" | "assignee" | "passedOn">;

/** Whom a waiting review is for now. The queue's For me, the card and personal notices all go by this. */
export async function addresseesOf(
  db: Db,
  asked: Asked & { review: Addressed },
  roster: Roster,
  approversOf = approversAmong(db, asked.run.projectPk, roster),
): Promise<Addressees> {
  const { run, review } = asked;
  return addresseesUnder({
    deciders: roster.deciders,
    approvers: await approversOf(asked),
    voterIds: review.votes.map(({ by }) => by.id),
    awaited: unmetQuorums(review.approval),
    assigneeId: review.assignee?.id ?? null,
    ownerId: run.ownerId,
    passedOn: review.passedOn,
  });
}

/** Notifies those whom a review is now for, and who have not heard of it. The caller holds the run's lock. */
export async function tellAddressees(tx: Tx, run: RunRow, review: SummaryRow): Promise<void> {
  await announceToPeople(tx, review, async () => {
    const asked = { policy: await currentPolicy(tx, run), run, review };
    return whomToTell(await addresseesOf(tx.db, asked, await loadRoster(tx.db, run.projectPk)));
  });
}

/** A review that is asked again keeps its assignee, and an agent's answer goes to whoever asked the question. */
export async function inheritedAssignee(tx: Tx, run: RunRow, earlierId: string): Promise<ReviewRow["assignee"]> {
  const [earlier] = await tx.db
    .select({ assignee: reviews.assignee, decision: reviews.decision, decidedById: reviews.decidedById })
    .from(reviews)
    .where(and(eq(reviews.id, earlierId), eq(reviews.runPk, run.pk)));
  if (!earlier) return null;
  const { assignee, decision, decidedById } = earlier;
  const wasSomeoneElses = (assignee?.id ?? run.ownerId ?? decidedById) !== decidedById;
  const id = decision?.action === "clarify" && wasSomeoneElses ? decidedById : assignee?.id;
  if (!id) return null;
  const [person] = await tx.db.select({ id: people.id, name: people.name }).from(people).where(eq(people.id, id));
  return person ?? null;
}
