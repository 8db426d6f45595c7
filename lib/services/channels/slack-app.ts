import { z } from "zod";
import { Name } from "@/lib/contract/fields";
import { DeliveryError, type Egress } from "../egress";
import { NOT_SET_UP, type Posted } from "../slack/app";
import { briefBlocks, slackMessage } from "../slack/blocks";
import { channelType, type Message } from "./channel-type";

async function callApp({ slackApp }: Egress, method: string, fields: Record<string, unknown>): Promise<Posted> {
  if (!slackApp) throw new DeliveryError(NOT_SET_UP);
  const { channel, ts } = await slackApp.call<Posted>(method, fields);
  return { channel, ts };
}

async function compose(decide: boolean, { id, notice, loadBrief }: Message<unknown>) {
  const brief = decide ? await loadBrief?.() : undefined;
  if (!brief || !notice.review) return slackMessage(notice);
  return slackMessage(notice, briefBlocks(brief, { message: id, review: notice.review.id, kind: notice.review.kind }));
}

/** `sentTo` is the channel as the admin wrote it, where Slack's reply has its id. */
type Receipt = Posted & { sentTo: string };

const identityOf = (channel: string) => channel.replace(/^#/, "").toLowerCase();

export const slackApp = channelType({
  label: "Slack, by Holdpoint's app",
  schema: z.strictObject({
    type: z.literal("slack_app"),
    channel: Name,
    decide: z
      .boolean()
      .nullish()
      .transform(Boolean)
      .describe("Linked members decide in Slack. This puts commands, arguments and artifacts into Slack."),
  }),
  form: [
    { name: "channel", label: "Slack channel", example: "#agents" },
    {
      name: "decide",
      label: "Let members decide in Slack",
      takes: "boolean",
      hint: "This puts whole commands, arguments and artifacts into Slack, where everyone in the channel can read them.",
    },
  ],
  showsBrief: true,
  leadsTo: ({ channel }) => channel,
  identity: ({ channel }) => identityOf(channel),
  toPerson: (destination, userId) => ({ ...destination, channel: userId, decide: false }),
  async send({ channel, decide }, message, egress) {
    const posted = await callApp(egress, "chat.postMessage", { channel, ...(await compose(decide, message)) });
    return { ...posted, sentTo: identityOf(channel) };
  },
  async update({ channel, decide }, { sentTo, ...posted }: Receipt, message, egress) {
    // An admin allowed arguments in the Slack channel that is named now, and not in one that was named earlier.
    const showsBrief = decide && sentTo === identityOf(channel);
    await callApp(egress, "chat.update", { ...posted, ...(await compose(showsBrief, message)) });
  },
});
