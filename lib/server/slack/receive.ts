import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { isProblem, Problem } from "@/lib/contract/problem";
import { withStanding } from "@/lib/server/access/standing";
import type { Services } from "@/lib/server/base/ctx";
import { toProblem } from "@/lib/server/base/errors";
import type { SlackApp } from "@/lib/services/slack/app";
import { Choice, FormState, fit, NOTE_FIELD, refusalForm } from "@/lib/services/slack/blocks";
import type { Envelope } from "@/lib/services/slack/connect";
import { oneLine } from "@/lib/text/plain";
import { decideInSlack, requireDecidable } from "./decide";
import { claimSlackCode, personInSlack, unlinkSlack } from "./links";

type SlackCtx = Services & { slack: SlackApp };

/** Slack allows three seconds for an acknowledgement, and for opening a form. The rest is left for the network. */
const PATIENCE_MS = 1_500;

const inJson = <Schema extends z.ZodType>(schema: Schema) =>
  z
    .string()
    .transform((text): unknown => {
      try {
        return JSON.parse(text);
      } catch {
        return undefined;
      }
    })
    .pipe(schema);

const User = z.object({ id: z.string(), team_id: z.string().optional() });
type User = z.infer<typeof User>;

const Press = z.object({
  type: z.literal("block_actions"),
  user: User,
  channel: z.object({ id: z.string() }),
  trigger_id: z.string(),
  actions: z.tuple([z.object({ value: inJson(Choice) })]),
});

const Submission = z.object({
  type: z.literal("view_submission"),
  user: User,
  view: z.object({
    private_metadata: inJson(FormState),
    state: z.object({ values: z.record(z.string(), z.record(z.string(), z.object({ value: z.string().nullish() }))) }),
  }),
});

const Command = z.object({
  command: z.string(),
  text: z.string(),
  team_id: z.string(),
  user_id: z.string(),
  user_name: z.string(),
  channel_id: z.string(),
});

const TOO_SLOW = Symbol("too slow");
const inTime = <Result>(work: Promise<Result>) => Promise.race([work, sleep(PATIENCE_MS, TOO_SLOW, { ref: false })]);

/** In a channel that is shared with another organisation, its people can click too. */
function requireInsider({ slack }: SlackCtx, { team_id }: User): void {
  if (team_id !== undefined && team_id !== slack.workspaceId())
    throw new Problem("forbidden", "Only people of the Slack workspace that Holdpoint is installed in can do this.");
}

/** Only this person sees it. */
async function tell({ slack }: SlackCtx, channel: string, user: string, text: string): Promise<void> {
  const blocks = [{ type: "section", text: { type: "plain_text", text: fit(text), emoji: false } }];
  await slack.call("chat.postEphemeral", { channel, user, text: "A reply from Holdpoint", blocks });
}

/** Resolves to why the work was refused, if it was. */
async function refusalOf(ctx: SlackCtx, user: User, work: () => Promise<unknown>): Promise<string | undefined> {
  try {
    requireInsider(ctx, user);
    await work();
    return undefined;
  } catch (error) {
    // The database may have gone away after the commit, and before saying so.
    const outcome = isProblem(error) ? "Your answer was not applied." : "Check the card in Holdpoint.";
    return `${toProblem(ctx, error).message} ${outcome}`;
  }
}

async function onPress(ctx: SlackCtx, { user, channel, trigger_id, actions }: z.infer<typeof Press>): Promise<void> {
  const click = { userId: user.id, choice: actions[0].value };
  const say = (text: string) => tell(ctx, channel.id, user.id, text);
  if (click.choice.seal) {
    const refusal = await refusalOf(ctx, user, () => decideInSlack(ctx, click));
    if (refusal) await say(refusal);
    return;
  }
  // If the check is slow the form opens without it, since its submission is checked again.
  const refusal = await inTime(refusalOf(ctx, user, () => requireDecidable(ctx, click)));
  if (typeof refusal === "string") return say(refusal);
  await ctx.slack
    .call("views.open", { trigger_id, view: refusalForm({ ...click.choice, channel: channel.id }) })
    .catch(() => say("Slack did not open the form. Click again, or open the card in Holdpoint."));
}

async function onSubmission(ctx: SlackCtx, { user, view }: z.infer<typeof Submission>, ack: Envelope["ack"]) {
  const { channel, ...choice } = view.private_metadata;
  const note = view.state.values[NOTE_FIELD]?.[NOTE_FIELD]?.value ?? undefined;
  const deciding = refusalOf(ctx, user, () => decideInSlack(ctx, { userId: user.id, choice }, note));
  const early = await inTime(deciding);
  // The form stays open, and so keeps the note.
  if (typeof early === "string") return ack({ response_action: "errors", errors: { [NOTE_FIELD]: early } });
  const [refusal] = await Promise.all([deciding, ack()]);
  if (refusal) await tell(ctx, channel, user.id, refusal);
}

async function runCommand(ctx: SlackCtx, { command, text, team_id, user_id: id, user_name }: z.infer<typeof Command>) {
  requireInsider(ctx, { id, team_id });
  const [verb, code] = text.trim().toLowerCase().split(/\s+/);
  if (verb === "link" && code) {
    const name = await claimSlackCode(ctx, code, { id, name: oneLine(user_name, 100) });
    return `This is the code of ${name}. To finish, confirm the link on that account page in Holdpoint.`;
  }
  if (verb !== "unlink")
    return `To link your account, get a code on your account page at ${ctx.publicUrl}. To undo that, type ${command} unlink.`;
  await withStanding(ctx, () => personInSlack(ctx, id), unlinkSlack);
  return "Your Slack account is no longer linked to Holdpoint.";
}

async function onCommand(ctx: SlackCtx, command: z.infer<typeof Command>, ack: Envelope["ack"]): Promise<void> {
  const running = runCommand(ctx, command).catch((error) => toProblem(ctx, error).message);
  // A reply in the acknowledgement also reaches channels that the app is not in.
  const early = await inTime(running);
  if (early !== TOO_SLOW) return ack({ text: fit(early) });
  const [reply] = await Promise.all([running, ack()]);
  await tell(ctx, command.channel_id, command.user_id, reply);
}

/** Handles whatever Slack sends. It keeps nothing in memory, because the next envelope may go to another replica. */
export async function receive(ctx: SlackCtx, { type, body, ack }: Envelope): Promise<void> {
  const command = type === "slash_commands" && Command.safeParse(body).data;
  if (command) return onCommand(ctx, command, ack);
  const submission = Submission.safeParse(body).data;
  if (submission) return onSubmission(ctx, submission, ack);
  await ack();
  const press = Press.safeParse(body).data;
  if (press) await onPress(ctx, press);
}
