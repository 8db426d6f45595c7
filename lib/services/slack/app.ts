import type { SlackConnection } from "@/lib/contract/slack";

/** Where Slack put a message. */
export type Posted = { channel: string; ts: string };

/** The install's own Slack app. Only `connect.ts` imports Slack's libraries, so that nothing else has to load them. */
export type SlackApp = {
  connection(): SlackConnection;
  /** Unknown until Slack has accepted the bot token. */
  workspaceId(): string | undefined;
  /** Calls a method of Slack's Web API, and throws a `DeliveryError` unless that worked. */
  call<Reply = unknown>(method: string, fields: Record<string, unknown>): Promise<Reply>;
};

export const NOT_SET_UP = "This server has no Slack app. Set HOLDPOINT_SLACK_BOT_TOKEN and HOLDPOINT_SLACK_APP_TOKEN.";
