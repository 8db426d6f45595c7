import { eq } from "drizzle-orm";
import { reviews } from "@/db/schema";
import type { AssignmentInput, PersonRef } from "@/lib/contract/collaboration";
import { invalidField, Problem } from "@/lib/contract/problem";
import type { Review } from "@/lib/contract/reviews";
import { secondsAlone } from "@/lib/rules/reviews/addressees";
import { loadRoster } from "@/lib/server/access/roster";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { secondsFromNow } from "@/lib/server/base/queries";
import { type ActorTx, transact } from "@/lib/server/base/transaction";
import { notifyPeople } from "@/lib/server/outbox/announce";
import { tellAddressees } from "@/lib/server/reviews/addressees";
import { lockReview } from "@/lib/server/reviews/load";
import { toReview } from "@/lib/server/reviews/shape";
import { findRetried, storeComment } from "./comments";

async function findAssignee({ db, actor }: ActorTx, id: string): Promise<PersonRef> {
  const [person] = (await loadRoster(db, actor.project.pk, [id])).deciders;
  if (!person)
    throw invalidField("person_id", "A review can be assigned only to a supervisor or admin of its project.");
  return { id, name: person.name };
}

/** Says whom a review is for. It changes nobody's right to approve or refuse. */
export async function assignReview(ctx: Ctx, id: string, input: AssignmentInput): Promise<Review> {
  const { actor } = ctx;
  requireRole(actor, "supervisor");
  const comment = input?.comment ? { text: input.comment, request_id: input.request_id } : undefined;
  return transact(ctx, async (tx) => {
    const { review, run } = await lockReview(tx, id);
    // A retry must not take the review back from someone to whom it has been handed since.
    if (comment && (await findRetried(tx, review, comment))) return toReview(tx, review, run);
    if (review.status !== "pending")
      throw new Problem("conflict", `This review is ${review.status}, so it can no longer be handed over.`);
    const assignee = input?.person_id ? await findAssignee(tx, input.person_id) : null;
    const changes = assignee?.id !== review.assignee?.id || (assignee !== null && review.passedOn !== null);
    // First, so that an assignee who is also mentioned gets one message, which says that the review is theirs.
    if (assignee && changes)
      await notifyPeople(tx, review, { cause: "assigned", personIds: [assignee.id], byId: actor.id });
    if (comment) await storeComment(tx, { run, review }, comment);
    if (!changes) return toReview(tx, review, run);

    const passOnAt = secondsFromNow(secondsAlone((review.deadline.getTime() - Date.now()) / 1_000));
    await tx.db.update(reviews).set({ assignee, passedOn: null, passOnAt }).where(eq(reviews.pk, review.pk));
    const assigned = { ...review, assignee, passedOn: null };
    if (assignee?.id !== actor.id) await tellAddressees(tx, run, assigned);
    tx.record({ type: "review.assigned", by: actor, run, reviewId: id, data: { ...assignee } });
    return toReview(tx, assigned, run);
  });
}
