import { z } from "zod";
import { Name } from "@/lib/contract/fields";
import { head } from "@/lib/text/plain";
import { factsOf, type Notice } from "@/lib/wording/notice";
import { DeliveryError, type Egress, errorCodeIn, postJson, tryAgain } from "../egress";
import { byAddress, channelType } from "./channel-type";

const MAX_SECTION = 3_000;

/** Escaped first and cut after, since escaping makes text up to five times as long. */
function fit(text: string, limit: number): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return escaped.length <= limit ? escaped : `${head(escaped, limit - 1).replace(/&[a-z]*$/, "")}…`;
}

/** Agents' words go in plain text, where they can neither ping nor link. The link is text too: a button needs an app to answer it. */
export function slackMessage(notice: Notice) {
  const plain = (text: string) => ({ type: "plain_text", text: fit(text, MAX_SECTION), emoji: false });
  const link = `<${notice.url}|Open in Holdpoint>`;
  return {
    // Slack links the addresses in this text and may fetch them, so it has none of the agent's words.
    text: `${fit(notice.heading, 200)}: ${link}`,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "context", elements: [plain(notice.heading)] },
      { type: "section", text: plain(notice.title || "Untitled") },
      { type: "context", elements: [plain(factsOf(notice).join("\n"))] },
      { type: "section", text: { type: "mrkdwn", text: link, verbatim: true } },
    ],
  };
}

export const slackWebhook = channelType({
  label: "Slack, by webhook",
  ...byAddress("slack_webhook", { label: "Incoming webhook", example: "https://hooks.slack.com/services/…" }),
  async send({ url }, { notice }, egress) {
    await postJson(url, JSON.stringify(slackMessage(notice)), {}, egress);
  },
});

const PASSING_ERRORS = /^(ratelimited|rate_limited|internal_error|fatal_error|service_unavailable|request_timeout)$/;

/** Where Slack put a message. */
type Posted = { channel: string; ts: string };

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
  // Slack reports most errors inside a 200.
  const code = errorCodeIn(String(reply.error), body);
  const said = `Slack refused it${code ? `: ${code}` : ""}.`;
  throw PASSING_ERRORS.test(reply.error ?? "") ? tryAgain(said) : new DeliveryError(said);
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
  async update({ token }, posted: Posted, notice, egress) {
    await callSlack("chat.update", token, { ...posted, ...slackMessage(notice) }, egress);
  },
});
