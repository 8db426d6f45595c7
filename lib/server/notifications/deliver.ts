import { and, eq, inArray, isNull, sql } from "drizzle-orm";
import { calls, channels, deliveries, projects, reviews, runs, statementTime, tickets } from "@/db/schema";
import { paths } from "@/lib/addresses/pages";
import { isIn, teamsOf, unmetQuorums } from "@/lib/rules/reviews/approvers";
import { loadRoster } from "@/lib/server/access/roster";
import type { Services } from "@/lib/server/base/ctx";
import { createLeaseLoop } from "@/lib/server/base/lease-loop";
import { secondsFromNow } from "@/lib/server/base/queries";
import { type SummaryRow, summaryColumns, toSummary } from "@/lib/server/reviews/shape";
import { runOwner } from "@/lib/server/runs/owner";
import { tryAgain } from "@/lib/services/egress";
import { headlineOf } from "@/lib/wording/headline";
import { floodNotice, handoffNotice, type Notice, noticeOf, unpermittedCallNotice } from "@/lib/wording/notice";
import { loadBrief } from "./brief";
import type { ChannelRow } from "./destinations";
import { isToldAnyway, leadOf, recipientOf } from "./personal";
import { sendTo, toDeliveryError } from "./send";

type Row = typeof deliveries.$inferSelect;
type Project = typeof projects.$inferSelect;
/** Whose reviews a message counts. */
type Scope = { projectPk: number; team: string | null };

/** Longer than any send. After it, a delivery whose replica died is sent again, under the same id. */
const LEASE_SECONDS = 30;
const BACKOFF_SECONDS = [5, 30, 120, 600, 1_800, 3_600];
const SENDS_PER_CHANNEL = 4;

const origin = { repository: runs.repository, owner: runOwner };

/** Each channel has slots of its own and there is no shared limit, so one that never answers delays only itself. */
export function createOutboxLoop(ctx: Services) {
  return createLeaseLoop(ctx, {
    lease: (_room, sending: Row[]) => leaseDeliveries(ctx, sending),
    work: (row) => deliver(ctx, row),
    atOnce: Number.POSITIVE_INFINITY,
  });
}

/** The rewrites of one message go one at a time, or an older one could arrive last and bring its buttons back. */
const awaitsEarlierRewrite = sql`(deliveries.replaces_pk is not null and exists (
  select from ${deliveries} earlier
  where earlier.run_pk = deliveries.run_pk and earlier.channel_pk = deliveries.channel_pk and earlier.pk < deliveries.pk
    and earlier.status = 'pending' and deliveries.replaces_pk in (earlier.pk, earlier.replaces_pk)))`;

function leaseDeliveries(ctx: Services, sending: Row[]): Promise<Row[]> {
  const takenSlots = `{${sending.map(({ channelPk }) => channelPk).join(",")}}`;
  const next = sql`
    select due.pk from ${channels} channel cross join lateral (
      select pk from ${deliveries}
      where channel_pk = channel.pk and status = 'pending' and due_at <= ${statementTime} and not ${awaitsEarlierRewrite}
      order by due_at
      limit ${SENDS_PER_CHANNEL} - cardinality(array_positions(${takenSlots}::text::bigint[], channel.pk))
      for update skip locked
    ) due`;
  // The error is cleared, so that nobody can press Retry and send the message a second time.
  return ctx.db
    .update(deliveries)
    .set({ attempts: sql`${deliveries.attempts} + 1`, dueAt: secondsFromNow(LEASE_SECONDS), error: null })
    .where(sql`${deliveries.pk} = any(array(${next}))`)
    .returning();
}

/** The waiting reviews that a message is about, with the teams for which each waits. A team's channel has only its own. */
async function waitingFor({ db }: Services, { type, keyId, reviewIds }: Row, scope: Scope) {
  const about =
    type === "key.flood" && keyId
      ? and(eq(runs.creatorId, keyId), isNull(reviews.modelUntil))
      : inArray(reviews.id, reviewIds);
  const rows = await db
    .select({ agent: runs.agent, owner: runOwner, approval: reviews.approval })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .where(and(eq(reviews.projectPk, scope.projectPk), eq(reviews.status, "pending"), about));
  return rows.flatMap(({ agent, owner, approval }) => {
    const teams = teamsOf(unmetQuorums(approval)).filter((team) => scope.team === null || team === scope.team);
    return scope.team === null || teams.length > 0 ? [{ agent, owner, teams }] : [];
  });
}
type Waiting = Awaited<ReturnType<typeof waitingFor>>;

/** It counts without the channel's filter. */
function composeFlood(ctx: Services, keyId: string, project: Project, waiting: Waiting): Notice | undefined {
  const agents = new Set(waiting.map(({ agent }) => agent));
  const [first] = agents;
  if (first === undefined) return undefined;
  const agent = agents.size > 1 ? `${agents.size} agents` : first;
  const url = `${ctx.publicUrl}${paths.queue(project.slug)}?${new URLSearchParams({ key: keyId })}`;
  return floodNotice({ waiting: waiting.length, agent, owner: waiting[0]?.owner?.name, url, project: project.name });
}

/** Once a vote is for other arguments, those are what the next approver is asked about. */
function asEdited(review: SummaryRow, tool: string | null): SummaryRow {
  const edits = review.votes.at(-1)?.edits;
  return tool && edits ? { ...review, title: headlineOf(tool, edits), why: "A supervisor edited this call" } : review;
}

/** Returns nothing if the message is no longer needed. */
async function compose(
  ctx: Services,
  delivery: Row,
  inProject: Project,
  ofMessage: Waiting,
): Promise<Notice | undefined> {
  const { name: project, slug } = inProject;
  if (delivery.type === "key.flood" && delivery.keyId) return composeFlood(ctx, delivery.keyId, inProject, ofMessage);
  if (delivery.type === "call.unpermitted" && delivery.runPk) {
    const [run] = await ctx.db
      .select({ id: runs.id, title: runs.title, agent: runs.agent, ...origin })
      .from(runs)
      .where(eq(runs.pk, delivery.runPk));
    return run && unpermittedCallNotice(run, ctx.publicUrl + paths.run(slug, run.id), project);
  }
  if (delivery.ticketPk) {
    const [ticket] = await ctx.db
      .select()
      .from(tickets)
      .where(and(eq(tickets.pk, delivery.ticketPk), eq(tickets.status, "WORK_STATUS_OPERATOR")));
    return ticket && handoffNotice(ticket, ctx.publicUrl + paths.ticket(ticket.id), project);
  }
  const rows = await ctx.db
    .select({ review: summaryColumns, run: { id: runs.id, agent: runs.agent }, origin, tool: calls.tool })
    .from(reviews)
    .innerJoin(runs, eq(runs.pk, reviews.runPk))
    .leftJoin(calls, eq(calls.pk, reviews.callPk))
    .where(inArray(reviews.id, delivery.reviewIds))
    .orderBy(reviews.riskRank, reviews.pk);
  const all = rows.map(({ review, run, origin, tool }) => ({
    ...toSummary(ctx, asEdited(review, tool), run),
    ...origin,
  }));
  // A comment is worth reading after its card has closed.
  const [waiting, ...more] = all.filter(({ status }) => status === "pending" || delivery.cause === "mentioned");
  if (waiting)
    return noticeOf(
      delivery.type === "review.reminder" ? delivery.type : "review.opened",
      waiting,
      project,
      more.map(({ id }) => id),
      await leadOf(ctx, delivery),
    );
  return delivery.type === "review.closed" && all[0] ? noticeOf("review.closed", all[0], project) : undefined;
}

async function addressesOfApprovers({ db }: Services, projectPk: number, waiting: Waiting): Promise<string[]> {
  const teams = teamsOf(waiting);
  if (teams.length === 0) return [];
  const { deciders } = await loadRoster(db, projectPk);
  return deciders.flatMap((person) => (isIn(person, teams) && person.email) || []);
}

/** Where a message for one person goes. Nothing, if they should not get it after all. */
async function personalRoute(ctx: Services, delivery: Row, personId: string, carrier: ChannelRow, projectPk: number) {
  const recipient = await recipientOf(ctx, personId, carrier, projectPk);
  if (!recipient?.address) return recipient;
  const approvers = async ({ team }: ChannelRow) =>
    addressesOfApprovers(ctx, projectPk, await waitingFor(ctx, delivery, { projectPk, team }));
  return (await isToldAnyway(ctx, delivery, { carrier, address: recipient.address, approvers }))
    ? undefined
    : recipient;
}

async function send(ctx: Services, delivery: Row, channel: ChannelRow, project: Project): Promise<Partial<Row>> {
  const [earlier] = delivery.replacesPk
    ? await ctx.db.select().from(deliveries).where(eq(deliveries.pk, delivery.replacesPk))
    : [];
  if (earlier?.status === "pending") throw tryAgain("The message that it rewrites has not been sent yet.");
  const { personId } = delivery;
  const personal = personId ? await personalRoute(ctx, delivery, personId, channel, project.pk) : undefined;
  if (personId && !personal) return { status: "skipped", error: null };
  const waiting = await waitingFor(ctx, delivery, { projectPk: project.pk, team: personal ? null : channel.team });
  const notice = await compose(ctx, delivery, project, waiting);
  if (!notice || (delivery.replacesPk && !earlier?.sentAs)) return { status: "skipped", error: null };
  const approvers = personal ? [] : await addressesOfApprovers(ctx, project.pk, waiting);
  const message = { id: delivery.id, notice, approvers, personal, earlier: delivery.sentAs ?? undefined };
  // A message that several cards share moves on to the next when one closes, and a second click would land on that one.
  const only = delivery.reviewIds.length === 1 && !(earlier ?? delivery).personId ? notice.review : undefined;
  const brief = only && { loadBrief: () => loadBrief(ctx, only.id) };
  const sentAs = await sendTo(ctx, channel, { ...message, ...brief }, earlier?.sentAs ?? undefined);
  return { status: "sent", error: null, sentAs, sentAt: new Date() };
}

export async function deliver(ctx: Services, delivery: Row): Promise<void> {
  const { db, bus } = ctx;
  // A device serves all of its owner's projects.
  const ofRun = sql`(select project_pk from ${runs} where pk = ${delivery.runPk})`;
  const [found] = await db
    .select()
    .from(channels)
    .innerJoin(projects, eq(projects.pk, sql`coalesce(${channels.projectPk}, ${ofRun})`))
    .where(eq(channels.pk, delivery.channelPk));
  if (!found) return;
  const thisTry = and(eq(deliveries.pk, delivery.pk), eq(deliveries.attempts, delivery.attempts));
  try {
    await db
      .update(deliveries)
      .set(await send(ctx, delivery, found.channels, found.projects))
      .where(thisTry);
  } catch (thrown) {
    const error = toDeliveryError(ctx, thrown);
    const { retryAfterMs, receipt } = error.advice;
    const backoff = retryAfterMs === undefined ? undefined : BACKOFF_SECONDS[delivery.attempts - 1];
    const wait =
      backoff &&
      Math.min(retryAfterMs && retryAfterMs > 0 ? retryAfterMs / 1_000 : backoff * (1 + Math.random() / 4), 86_400);
    await db
      .update(deliveries)
      .set({
        error: error.message,
        sentAs: receipt,
        ...(wait ? { dueAt: secondsFromNow(wait) } : { status: "failed" }),
      })
      .where(thisTry);
  }
  bus.publish([{ project: found.projects.pk }]);
}
