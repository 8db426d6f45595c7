import { z } from "zod";

export const SlackConnection = z.object({
  state: z.enum(["not_set_up", "connecting", "connected", "failed"]).describe("Of the server that answers"),
  workspace: z.string().nullable(),
  error: z.string().nullable(),
});
export type SlackConnection = z.infer<typeof SlackConnection>;

const SlackAccount = z.object({ id: z.string(), name: z.string() });
export type SlackAccount = z.infer<typeof SlackAccount>;

export const SlackStatus = z
  .object({
    connection: SlackConnection,
    linked: SlackAccount.nullable().describe("The Slack account whose clicks count as yours"),
    to_confirm: SlackAccount.nullable().describe("The Slack account that typed your code, until you confirm it"),
  })
  .meta({ id: "SlackStatus" });
export type SlackStatus = z.infer<typeof SlackStatus>;

/** What to type in Slack, and for how long it works. */
export type SlackLinkCode = { command: string; lasts_seconds: number };
