import type { ChannelType } from "./channel-type";
import { email } from "./email";
import { slackBot, slackWebhook } from "./slack";
import { teams } from "./teams";
import { webhook } from "./webhook";

/** Every type of channel, by the name that the API and the database use, in the order in which Settings offers them. */
export const CHANNEL_TYPES = {
  slack_webhook: slackWebhook,
  slack_bot: slackBot,
  teams,
  email,
  webhook,
} satisfies Record<string, ChannelType>;

export function channelTypeNamed(name: string): ChannelType {
  if (!Object.hasOwn(CHANNEL_TYPES, name)) throw new Error(`This version has no channel type "${name}".`);
  return CHANNEL_TYPES[name as keyof typeof CHANNEL_TYPES];
}
