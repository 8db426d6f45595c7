import { Webhook } from "standardwebhooks";
import type { Destination } from "@/lib/contract/channels";
import type { Notice } from "@/lib/contract/notice";
import { type Egress, postJson } from "./egress";
import { sendMail } from "./mail";
import { type SlackRef, sendBySlackBot, slackMessage } from "./slack";
import { teamsMessage } from "./teams";

export type Secrets = Destination & { signingSecret?: string };

function signedWebhook({ type, heading: _heading, review, ...rest }: Notice, id: string, secret: string) {
  const now = new Date();
  const body = JSON.stringify({ type, timestamp: now.toISOString(), data: { ...review, ...rest } });
  const headers = {
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1_000)),
    "webhook-signature": new Webhook(secret).sign(id, now, body),
  };
  return { body, headers };
}

/** `id` is the same on every try. Resolves to what is needed to rewrite the message, where that can be done. */
export async function sendNotice(
  to: Secrets,
  notice: Notice,
  message: { id: string; replacing?: SlackRef },
  egress: Egress,
): Promise<SlackRef | undefined> {
  switch (to.type) {
    case "slack_bot":
      return sendBySlackBot(to, notice, message.replacing, egress);
    case "email":
      return void (await sendMail(to, notice, message.id, egress));
    case "slack_webhook":
      return void (await postJson(to.url, JSON.stringify(slackMessage(notice)), {}, egress));
    case "teams":
      return void (await postJson(to.url, JSON.stringify(teamsMessage(notice)), {}, egress));
    case "webhook": {
      const { body, headers } = signedWebhook(notice, message.id, to.signingSecret ?? "");
      return void (await postJson(to.url, body, headers, egress));
    }
  }
}
