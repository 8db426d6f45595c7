import { eq, sql } from "drizzle-orm";
import { prepared } from "@/db/prepared";
import { dbNow, type ReviewRow, reviews } from "@/db/schema";
import type { DecisionInput } from "@/lib/contract/reviews";
import type { Resolution } from "@/lib/rules/reviews/kind";
import { type Identity, madeIn } from "@/lib/server/base/actor";
import { only } from "@/lib/server/base/queries";
import type { Locked } from "@/lib/server/base/review-hooks";
import { digest } from "@/lib/server/base/tokens";
import type { Tx } from "@/lib/server/base/transaction";
import { announceClosed } from "@/lib/server/outbox/announce";

export const answerOf = ({ action, note, edits, answers, grant, extend }: DecisionInput) => ({
  action,
  note: note ?? null,
  edits: edits ?? null,
  answers: answers ?? null,
  ...(grant && { grant }),
  ...(extend && { extend }),
});

const storeDecision = prepared((db) => {
  const given = (name: "status" | "outcome" | "message" | "decision" | "action" | "decidedById" | "votes") =>
    sql`${sql.param(sql.placeholder(name), reviews[name])}`;
  return db
    .update(reviews)
    .set({
      status: given("status"),
      outcome: given("outcome"),
      message: given("message"),
      decision: given("decision"),
      action: given("action"),
      decidedById: given("decidedById"),
      votes: given("votes"),
      closedAt: dbNow,
      modelUntil: null,
      collectBy: sql`${dbNow} + make_interval(secs => ${sql.placeholder("collectWithin")})`,
    })
    .where(eq(reviews.pk, sql.placeholder("pk")))
    .returning({ closedAt: reviews.closedAt, collectBy: reviews.collectBy });
});

/** Closes a pending review, for a person or a model. The caller holds the locks of run and review. */
export async function applyDecision(
  tx: Tx,
  { run, review }: Locked,
  {
    by,
    input,
    resolution,
    cause,
  }: { by: Identity; input: DecisionInput; resolution: Resolution; cause?: "pause_lifted" | "budget_extended" },
): Promise<ReviewRow> {
  const { outcome, message } = resolution;
  const hooks = tx.reviewHooks[review.kind];
  const answer = {
    status: "decided" as const,
    outcome,
    message,
    decision: { ...answerOf(input), decided_by: { type: by.type, name: by.name, ...madeIn(by) } },
    action: input.action,
    decidedById: by.id,
    modelUntil: null,
    // One refusal is enough, however many approvals the review needs.
    votes: outcome === "proceed" ? review.votes : [],
  };
  const collectWithin = (outcome === "proceed" && hooks.yesLastsSeconds?.(review)) || null;
  const [stored] = await Promise.all([
    storeDecision(tx.db, { ...answer, pk: review.pk, collectWithin }),
    announceClosed(tx, [review]),
  ]);
  const decided = { ...review, ...answer, ...only(stored) };
  tx.record({
    type: "review.decided",
    by,
    run,
    reviewId: review.id,
    data: {
      action: input.action,
      outcome,
      cause,
      ...madeIn(by),
      whole_run: input.grant?.whole_run || undefined,
      request_digest: digest(review.request),
      answer_digest: digest(answerOf(input)),
    },
  });
  await hooks.onDecision(tx, { run, review }, { by, resolution });
  return decided;
}
