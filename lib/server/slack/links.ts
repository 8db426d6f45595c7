import { randomBytes } from "node:crypto";
import { and, eq, gt, isNull, or } from "drizzle-orm";
import { dbNow, people, slackLinkCodes, slackLinks } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import type { SlackAccount, SlackLinkCode, SlackStatus } from "@/lib/contract/slack";
import { type Person, type Principal, requirePerson } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { lockName } from "@/lib/server/base/lock-name";
import { only, secondsFromNow } from "@/lib/server/base/queries";
import { sha256 } from "@/lib/server/base/tokens";
import { transact } from "@/lib/server/base/transaction";
import { recordAbout } from "@/lib/server/people/record";
import { NOT_SET_UP } from "@/lib/services/slack/app";

// A link takes three steps: the person gets a code here, types it in Slack, and confirms here the account that typed it.
// Without the last, whoever saw the code could decide in their name.

const CODE_SECONDS = 600;

const isLive = gt(slackLinkCodes.expiresAt, dbNow);

/** A link that was made in another workspace counts for nothing. */
const inWorkspace = ({ slack }: Services) => eq(slackLinks.workspaceId, slack?.workspaceId() ?? "");

function requireWorkspace({ slack }: Services): string {
  const id = slack?.workspaceId();
  if (!id) throw new Problem("conflict", slack ? "Holdpoint is not connected to Slack. Try again later." : NOT_SET_UP);
  return id;
}

export async function getSlackStatus(ctx: Ctx<Principal>): Promise<SlackStatus> {
  const { db, actor, slack } = ctx;
  requirePerson(actor);
  const [[link], [code]] = await Promise.all([
    db.select().from(slackLinks).where(eq(slackLinks.personId, actor.id)),
    db
      .select()
      .from(slackLinkCodes)
      .where(and(eq(slackLinkCodes.personId, actor.id), isLive)),
  ]);
  // While Slack is away the workspace is unknown, and the person must still be able to unlink.
  const counts = link && link.workspaceId === (slack?.workspaceId() ?? link.workspaceId);
  return {
    connection: slack?.connection() ?? { state: "not_set_up", workspace: null, error: null },
    linked: counts ? { id: link.userId, name: link.userName } : null,
    to_confirm: code?.userId ? { id: code.userId, name: code.userName ?? "" } : null,
  };
}

export async function beginSlackLink(ctx: Ctx<Person>): Promise<SlackLinkCode> {
  requireWorkspace(ctx);
  const code = randomBytes(10).toString("hex");
  const fresh = { hash: sha256(code), expiresAt: secondsFromNow(CODE_SECONDS), userId: null, userName: null };
  return transact(ctx, async (tx) => {
    tx.actsFor(tx.actor);
    await tx.db
      .insert(slackLinkCodes)
      .values({ personId: tx.actor.id, ...fresh })
      .onConflictDoUpdate({ target: slackLinkCodes.personId, set: fresh });
    return { command: `/holdpoint link ${code}`, lasts_seconds: CODE_SECONDS };
  });
}

/** Notes which account typed a code, and returns the name of the person whose code it is. */
export async function claimSlackCode({ db }: Services, code: string, account: SlackAccount): Promise<string> {
  const isUnused = or(isNull(slackLinkCodes.userId), eq(slackLinkCodes.userId, account.id));
  const [claimed] = await db
    .update(slackLinkCodes)
    .set({ userId: account.id, userName: account.name })
    .where(and(eq(slackLinkCodes.hash, sha256(code)), isLive, isUnused))
    .returning();
  if (!claimed)
    throw new Problem(
      "not_found",
      "This code is wrong, used or expired. Get a new one on your account page in Holdpoint.",
    );
  return only(await db.select({ name: people.name }).from(people).where(eq(people.id, claimed.personId))).name;
}

/** `userId` is the account that the page showed. */
export async function confirmSlackLink(ctx: Ctx<Person>, userId: string): Promise<void> {
  const { actor } = ctx;
  const workspaceId = requireWorkspace(ctx);
  await transact(ctx, async (tx) => {
    await lockName(tx, `slack account ${userId}`);
    const [holder] = await tx.db
      .select()
      .from(slackLinks)
      .where(and(inWorkspace(tx), eq(slackLinks.userId, userId)));
    if (holder && holder.personId !== actor.id)
      throw new Problem(
        "conflict",
        "This Slack account is linked to someone else. Type /holdpoint unlink in Slack first.",
      );
    const [code] = await tx.db
      .delete(slackLinkCodes)
      .where(and(eq(slackLinkCodes.personId, actor.id), eq(slackLinkCodes.userId, userId), isLive))
      .returning();
    if (holder) return;
    if (!code) throw new Problem("conflict", "The code has expired, or was replaced. Start again.");
    const link = { workspaceId, userId, userName: code.userName ?? "", createdAt: dbNow };
    await tx.db
      .insert(slackLinks)
      .values({ personId: actor.id, ...link })
      .onConflictDoUpdate({ target: slackLinks.personId, set: link });
    const data = { slack_user: userId, slack_name: link.userName };
    await recordAbout(tx, actor, { type: "slack.linked", by: actor, affects: actor.id, data });
  });
}

/** Also gives up a link that was only begun. */
export async function unlinkSlack(ctx: Ctx<Person>): Promise<void> {
  const { actor } = ctx;
  await transact(ctx, async (tx) => {
    await tx.db.delete(slackLinkCodes).where(eq(slackLinkCodes.personId, actor.id));
    const [link] = await tx.db.delete(slackLinks).where(eq(slackLinks.personId, actor.id)).returning();
    if (!link) return;
    const data = { slack_user: link.userId, slack_name: link.userName };
    await recordAbout(tx, actor, { type: "slack.unlinked", by: actor, affects: actor.id, data });
  });
}

export async function personInSlack(ctx: Services, userId: string): Promise<Person> {
  const [person] = await ctx.db
    .select({ id: people.id, name: people.name, isAdmin: people.isAdmin })
    .from(slackLinks)
    .innerJoin(people, eq(people.id, slackLinks.personId))
    .where(and(inWorkspace(ctx), eq(slackLinks.userId, userId)));
  if (!person)
    throw new Problem(
      "unauthenticated",
      `Your Slack account is not linked to a member of Holdpoint. Members link theirs on their account page, at ${ctx.publicUrl}.`,
    );
  return { type: "person", via: "slack", ...person };
}
