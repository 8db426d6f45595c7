import type { ChannelType } from "./channel-type";
import { email } from "./email";
import { push } from "./push";
import { slackBot, slackWebhook } from "./slack";
import { slackApp } from "./slack-app";
import { teams } from "./teams";
import { webhook } from "./webhook";

/** Every type of channel that a project can have, by the name that the API and the database use, in the order in which Settings offers them. */
export const CHANNEL_TYPES = {
  slack_webhook: slackWebhook,
  slack_bot: slackBot,
  slack_app: slackApp,
  teams,
  email,
  webhook,
} satisfies Record<string, ChannelType>;

/** With those that belong to a person. */
const ALL_TYPES = { ...CHANNEL_TYPES, push };

export function channelTypeNamed(name: string): ChannelType {
  if (!Object.hasOwn(ALL_TYPES, name)) throw new Error(`This version has no channel type "${name}".`);
  return ALL_TYPES[name as keyof typeof ALL_TYPES];
}
