import { and, arrayContains, desc, eq, gt, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { insert } from "@/db/changes";
import { lookup, wanted } from "@/db/lookup";
import { channels, dbNow, deliveries, type ReviewRow, reviews, runs } from "@/db/schema";
import type { Cause } from "@/lib/contract/personal-notices";
import type { Approval } from "@/lib/contract/teams";
import { teamsOf, unmetQuorums } from "@/lib/rules/reviews/approvers";
import type { Identity } from "@/lib/server/base/actor";
import { only, secondsFromNow } from "@/lib/server/base/queries";
import { newId } from "@/lib/server/base/tokens";
import type { Tx } from "@/lib/server/base/transaction";
import { CHANNEL_TYPES, channelTypeNamed } from "@/lib/services/channels";
import { channelsForReview, type Listening, projectChannels } from "./audience";
import { announceFlood, isFlooding, type Recipient, sentTo } from "./floods";
import { type Listener, loadListeners } from "./people";

/** After a message about a run, further reviews that it opens within this time share one more. */
const BURST_SECONDS = 10;
/** What one person does to a card within this time, such as assigning it and leaving a comment, makes one message. */
const ONE_ACT_SECONDS = 60;
const MAX_REMINDER_LEAD_MS = 15 * 60_000;

const inLastBurst = (runPk: number, to: Recipient, type: typeof deliveries.$inferSelect.type) =>
  and(
    eq(deliveries.runPk, runPk),
    sentTo(to),
    to.cause && eq(deliveries.cause, to.cause),
    eq(deliveries.type, type),
    gt(deliveries.createdAt, secondsFromNow(-BURST_SECONDS)),
  );

/** A handoff has no deadline, and so no reminder. */
export async function announceHandoff(tx: Tx, ticket: { pk: number; projectPk: number }): Promise<void> {
  for (const { pk, escalation } of await projectChannels(tx, ticket.projectPk, { kind: "handoff", risk: "medium" })) {
    if (!escalation)
      await tx.db
        .insert(deliveries)
        .values({ id: newId("msg"), channelPk: pk, ticketPk: ticket.pk, type: "handoff.operator", reviewIds: [] });
  }
}

/** Queues word that a call ran which was not allowed. A burst of them makes one message. The caller holds the run's lock. */
export async function announceUnpermittedCall(tx: Tx, run: { pk: number; projectPk: number }): Promise<void> {
  const type = "call.unpermitted";
  for (const { pk, escalation } of await projectChannels(tx, run.projectPk, { kind: "tool", risk: "high" })) {
    if (escalation || (await tx.db.$count(deliveries, inLastBurst(run.pk, { channelPk: pk }, type))) > 0) continue;
    await tx.db.insert(deliveries).values({ id: newId("msg"), channelPk: pk, runPk: run.pk, type, reviewIds: [] });
  }
}

type Waiting = Pick<
  ReviewRow,
  "id" | "projectPk" | "runPk" | "kind" | "riskRank" | "approval" | "deadline" | "createdAt"
>;

/** Queues the messages for a review that now waits for people. The caller holds the run's lock. */
export async function announce(tx: Tx, review: Waiting): Promise<void> {
  await queueFor(tx, review, (await channelsForReview(tx, review, unmetQuorums(review.approval))).map(asTarget));
}

/** The same for a review that was announced, if an edit or a new policy has made it wait for other people than `before`. */
export async function announceNewApprovers(tx: Tx, review: Waiting, before: Approval | null): Promise<void> {
  const [was, awaited] = [unmetQuorums(before), unmetQuorums(review.approval)];
  const told = teamsOf(was);
  const added = awaited.filter(({ teams }) => teams.some((team) => !told.includes(team)));
  const isOpenAgain = told.length > 0 && review.approval === null;
  if (added.length === 0 && !isOpenAgain) return;
  // The project's escalation channels have their reminder queued already.
  const listening = (await channelsForReview(tx, review, added)).filter(({ team, escalation }) => team || !escalation);
  await queueFor(tx, review, listening.map(asTarget));
}

/** The messages about a review that have been queued for single people. */
const personalMessages = ({ db }: Tx, review: Waiting, since?: SQL) =>
  db
    .select()
    .from(deliveries)
    .where(
      and(
        eq(deliveries.runPk, review.runPk),
        isNotNull(deliveries.personId),
        arrayContains(deliveries.reviewIds, [review.id]),
        since && gt(deliveries.createdAt, since),
      ),
    );

const got = ({ channel, personId }: Listener, message: typeof deliveries.$inferSelect) =>
  message.channelPk === channel.pk && message.personId === personId;

/** Tells the people whom a review needs, and those who hear of every review, unless they have had a message about it. */
export async function announceToPeople(
  tx: Tx & { actor?: Identity & { via?: string } },
  review: Waiting,
  findNeeded: () => Promise<string[]>,
): Promise<void> {
  // What a person's token does may be an agent's work, of which they do want to hear.
  const byId = tx.actor?.via === "session" ? tx.actor.id : undefined;
  const listeners = (await loadListeners(tx.db, review.projectPk)).filter(
    ({ personId, causes }) => personId !== byId && (causes.includes("for_me") || causes.includes("every")),
  );
  if (listeners.length === 0) return;
  const needed = await findNeeded();
  const earlier = await personalMessages(tx, review);
  const targets = listeners.flatMap((listener): Target[] => {
    const { channel, personId, causes } = listener;
    const isNeeded = needed.includes(personId);
    if ((!isNeeded && !causes.includes("every")) || earlier.some((message) => got(listener, message))) return [];
    return [{ channelPk: channel.pk, personId, cause: isNeeded ? "for_me" : "every" }];
  });
  await queueFor(tx, review, targets);
}

type PersonalNotice = {
  cause: Exclude<Cause, "for_me" | "every">;
  personIds: string[];
  /** The person whose act it reports, who is not told. */
  byId?: string;
};

/** Tells people of something that happened to a review, wherever each wants that. The caller holds the run's lock. */
export async function notifyPeople(tx: Tx, review: Waiting, { cause, personIds, byId }: PersonalNotice): Promise<void> {
  const others = personIds.filter((id) => id !== byId);
  if (others.length === 0) return;
  const listeners = await loadListeners(tx.db, review.projectPk, others);
  const wanting = listeners.filter(({ causes }) => causes.includes(cause));
  if (wanting.length === 0) return;
  const earlier = await personalMessages(tx, review, byId ? secondsFromNow(-ONE_ACT_SECONDS) : undefined);
  const ofThisAct = earlier.filter((message) => (byId ? message.byId === byId : message.cause === cause));
  const targets = wanting
    .filter((listener) => !ofThisAct.some((message) => got(listener, message)))
    .map(({ channel, personId }) => ({ channelPk: channel.pk, personId, cause }));
  // Without a person behind it, it comes as often as an agent opens reviews, and so needs the same bounds.
  if (!byId) return queueFor(tx, review, targets);
  const message = { type: "review.opened" as const, runPk: review.runPk, reviewIds: [review.id], byId };
  for (const target of targets) await tx.db.insert(deliveries).values({ ...target, ...message, id: newId("msg") });
}

type Target = Recipient & { escalation?: boolean };

const asTarget = ({ pk, escalation }: Listening): Target => ({ channelPk: pk, escalation });

async function queueFor(tx: Tx, review: Waiting, targets: Target[]): Promise<void> {
  for (const { escalation, ...to } of targets) {
    const type = escalation ? "review.reminder" : "review.opened";
    const recent = inLastBurst(review.runPk, to, type);
    const [last] = await tx.db.select().from(deliveries).where(recent).orderBy(desc(deliveries.pk)).limit(1);
    const inBurst =
      last &&
      (await tx.db.$count(reviews, and(inArray(reviews.id, last.reviewIds), eq(reviews.status, "pending")))) > 0;

    const span = review.deadline.getTime() - review.createdAt.getTime();
    const reminderAt = new Date(review.deadline.getTime() - Math.min(span / 4, MAX_REMINDER_LEAD_MS));
    const joinable =
      inBurst && (!escalation || Math.abs(last.dueAt.getTime() - reminderAt.getTime()) <= BURST_SECONDS * 1_000);
    const unsent = joinable && and(eq(deliveries.pk, last.pk), eq(deliveries.attempts, 0), gt(deliveries.dueAt, dbNow));
    const joined = unsent
      ? await tx.db
          .update(deliveries)
          .set({ reviewIds: sql`array_append(review_ids, ${review.id})` })
          .where(unsent)
          .returning({ pk: deliveries.pk })
      : [];
    if (joined.length > 0) continue;

    const run = only(await tx.db.select({ keyId: runs.creatorId }).from(runs).where(eq(runs.pk, review.runPk)));
    const source = { ...to, runPk: review.runPk, keyId: run.keyId };
    if (await isFlooding(tx, source)) {
      await announceFlood(tx, source, escalation ? reminderAt : undefined);
      continue;
    }
    const dueAt = escalation ? reminderAt : secondsFromNow(inBurst ? Math.min(BURST_SECONDS, span / 4_000) : 0);
    await tx.db.insert(deliveries).values({ ...source, id: newId("msg"), type, reviewIds: [review.id], dueAt });
  }
}

const REWRITING_TYPES = Object.entries(CHANNEL_TYPES).flatMap(([name, { update }]) => (update ? [name] : []));

const selectRewritable = lookup((db) =>
  db
    .select({
      place: wanted.place,
      pk: deliveries.pk,
      runPk: deliveries.runPk,
      channelPk: deliveries.channelPk,
      channelType: channels.type,
      reviewIds: deliveries.reviewIds,
    })
    .from(deliveries)
    .innerJoin(channels, and(eq(channels.pk, deliveries.channelPk), inArray(channels.type, REWRITING_TYPES)))
    .where(
      and(
        eq(deliveries.runPk, wanted.pk),
        sql`${wanted.name} = any(${deliveries.reviewIds})`,
        gt(deliveries.attempts, 0),
        sql`${deliveries.replacesPk} is null`,
      ),
    )
    .for("key share", { of: channels }),
);

type Announced = { id: string; runPk: number };

/** Queues the rewriting of messages about a review that has closed or was erased, where a channel can do that. */
export const announceClosed = (tx: Tx, closed: Announced[]): Promise<void> => queueRewrites(tx, closed, () => true);

/** The same for a review that still waits, where a message shows its arguments and its votes. */
export const announceChanged = (tx: Tx, review: Announced): Promise<void> =>
  queueRewrites(tx, [review], (type) => channelTypeNamed(type).showsBrief === true);

/** The same for every waiting review in a channel whose destination has changed, since that says what they may show. */
export async function announceChannelChanged(tx: Tx, channel: { pk: number; type: string }): Promise<void> {
  if (!channelTypeNamed(channel.type).showsBrief) return;
  const waiting = await tx.db
    .selectDistinct({ id: reviews.id, runPk: reviews.runPk })
    .from(reviews)
    .innerJoin(deliveries, and(eq(deliveries.runPk, reviews.runPk), eq(deliveries.channelPk, channel.pk)))
    .where(eq(reviews.status, "pending"));
  await queueRewrites(tx, waiting, (type) => type === channel.type);
}

async function queueRewrites(tx: Tx, about: Announced[], concerns: (channelType: string) => boolean): Promise<void> {
  const found = await Promise.all(about.map(({ id, runPk }) => selectRewritable(tx.db, { pk: runPk, name: id })));
  // One message can be about many of them, and is rewritten once.
  const posted = new Map(
    found.flat().flatMap(({ channelType, ...row }) => (concerns(channelType) ? [[row.pk, row] as const] : [])),
  );
  tx.changeAtEnd(
    [...posted.values()].map(({ pk, ...row }) =>
      insert(deliveries, { ...row, id: newId("msg"), replacesPk: pk, type: "review.closed" }),
    ),
  );
}
