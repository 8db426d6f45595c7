import { and, arrayContains, eq } from "drizzle-orm";
import { channels, deliveries, projects } from "@/db/schema";
import { hasProblemCode, Problem } from "@/lib/contract/problem";
import type { Review } from "@/lib/contract/reviews";
import { riskUnderRules } from "@/lib/rules/recovery/describe";
import { resolveDecision } from "@/lib/rules/reviews";
import { enterProject } from "@/lib/server/access/enter-project";
import { withStanding } from "@/lib/server/access/standing";
import { type Actor, requireRole } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import type { Locked } from "@/lib/server/base/review-hooks";
import { type ActorTx, transact } from "@/lib/server/base/transaction";
import { briefOfReview } from "@/lib/server/notifications/brief";
import { destinationOf } from "@/lib/server/notifications/destinations";
import { announceChanged } from "@/lib/server/outbox/announce";
import { isAmongVoters } from "@/lib/server/reviews/cast-vote";
import { decideReview } from "@/lib/server/reviews/decide-review";
import { readReview } from "@/lib/server/reviews/load";
import { toReview } from "@/lib/server/reviews/shape";
import type { Choice } from "@/lib/services/slack/blocks";
import { describeStatus } from "@/lib/wording/labels";
import { personInSlack } from "./links";

export type Click = { userId: string; choice: Choice };

async function findMessage({ db }: Services, { message, review }: Choice) {
  const [found] = await db
    .select({ channel: channels, slug: projects.slug, runPk: deliveries.runPk })
    .from(deliveries)
    .innerJoin(channels, eq(channels.pk, deliveries.channelPk))
    .innerJoin(projects, eq(projects.pk, channels.projectPk))
    .where(and(eq(deliveries.id, message), arrayContains(deliveries.reviewIds, [review])));
  if (!found)
    throw new Problem("not_found", "Holdpoint no longer knows this message. Its channel or its run was removed.");
  return found;
}

/** The member who clicked, in the project of the channel that carried the message. */
async function identify(ctx: Services, { userId, choice }: Click): Promise<Actor> {
  const person = await personInSlack(ctx, userId);
  const { channel, slug } = await findMessage(ctx, choice);
  const actor = await enterProject({ ...ctx, actor: person }, slug).catch((error) => {
    throw hasProblemCode(error, "not_found")
      ? new Problem("forbidden", "You are not a member of this card's project.")
      : error;
  });
  requireRole(actor, "supervisor");
  if (destinationOf(ctx, channel)?.decide !== true)
    throw new Problem("conflict", "An admin has turned off deciding in this channel. Open the card in Holdpoint.");
  return actor;
}

function requireWaiting(review: Review): void {
  if (review.status === "pending") return;
  throw new Problem("already_decided", `This card is already closed: ${describeStatus(review)}.`);
}

/** It runs under the review's lock, so that nothing can change between the check and the yes. */
async function requireAsShown(tx: ActorTx, { run, review }: Locked, { action, seal }: Choice): Promise<void> {
  if (await isAmongVoters(tx.db, tx.actor, review))
    throw new Problem("already_decided", "You have approved this already. It waits for someone else.");
  const brief = await briefOfReview(tx, run, review);
  if (brief.yes !== action || brief.seal !== seal)
    throw new Problem("conflict", "The card has changed since this message showed it. Read it again.");
  const met = await tx.reviewHooks[review.kind].rulesMet?.(tx, { run, review }, undefined);
  if (riskUnderRules("low", met?.proposed ?? []) === "high")
    throw new Problem("forbidden", "A rule now makes this a high-risk card, which is approved only in Holdpoint.");
}

/** Throws what a decision would be refused with, as far as that is known before its note is. */
export async function requireDecidable(services: Services, click: Click): Promise<void> {
  const ctx = { ...services, actor: await identify(services, click) };
  const { review, run } = await readReview(ctx, click.choice.review);
  requireWaiting(toReview(ctx, review, run));
}

/** Brings up to date a message whose buttons have turned out to be stale. */
async function rewrite(ctx: Services, choice: Choice): Promise<void> {
  const { runPk } = await findMessage(ctx, choice);
  if (runPk) await transact(ctx, (tx) => announceChanged(tx, { id: choice.review, runPk }));
}

export async function decideInSlack(services: Services, click: Click, note?: string): Promise<Review> {
  const { choice } = click;
  const input = { action: choice.action, note: note?.trim() ? note : undefined };
  async function check(tx: ActorTx, { run, review }: Locked): Promise<void> {
    requireWaiting(toReview(tx, review, run));
    if (resolveDecision(review, input).outcome === "proceed") await requireAsShown(tx, { run, review }, choice);
  }
  try {
    return await withStanding(
      services,
      () => identify(services, click),
      (ctx) => decideReview(ctx, choice.review, input, check),
    );
  } catch (error) {
    if (hasProblemCode(error, "conflict")) await rewrite(services, choice);
    throw error;
  }
}
