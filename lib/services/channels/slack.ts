import { z } from "zod";
import { Name } from "@/lib/contract/fields";
import { type Egress, postJson, tryAgain } from "../egress";
import type { Posted } from "../slack/app";
import { slackMessage } from "../slack/blocks";
import { refusedBySlack } from "../slack/errors";
import { byAddress, channelType } from "./channel-type";

export const slackWebhook = channelType({
  label: "Slack, by webhook",
  ...byAddress("slack_webhook", { label: "Incoming webhook", example: "https://hooks.slack.com/services/…" }),
  async send({ url }, { notice }, egress) {
    await postJson(url, JSON.stringify(slackMessage(notice)), {}, egress);
  },
});

async function callSlack(method: string, token: string, fields: object, egress: Egress): Promise<Posted> {
  const body = JSON.stringify(fields);
  const text = await postJson(`${egress.slackApiUrl}/${method}`, body, { Authorization: `Bearer ${token}` }, egress);
  let reply: { ok?: boolean; error?: string } & Posted;
  try {
    reply = JSON.parse(text);
  } catch {
    throw tryAgain("Slack did not answer in JSON.");
  }
  if (reply.ok) return { channel: reply.channel, ts: reply.ts };
  throw refusedBySlack(reply.error, body);
}

export const slackBot = channelType({
  label: "Slack, by bot token",
  schema: z.strictObject({
    type: z.literal("slack_bot"),
    token: z.string().regex(/^[\w.-]{1,500}$/, "Expected a bot token, such as xoxb-…"),
    channel: Name,
  }),
  form: [
    { name: "token", label: "Bot token, with chat:write", example: "xoxb-…", secret: true },
    { name: "channel", label: "Slack channel", example: "#agents" },
  ],
  leadsTo: ({ channel }) => channel,
  identity: ({ token, channel }) => `${token} ${channel.replace(/^#/, "").toLowerCase()}`,
  send: ({ token, channel }, { notice }, egress) =>
    callSlack("chat.postMessage", token, { channel, ...slackMessage(notice) }, egress),
  async update({ token }, posted: Posted, { notice }, egress) {
    await callSlack("chat.update", token, { ...posted, ...slackMessage(notice) }, egress);
  },
});
