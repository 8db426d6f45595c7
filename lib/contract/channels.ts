import { z } from "zod";
import { anyCase, list, Name } from "./fields";
import { REVIEW_KINDS, RISKS, type Risk } from "./reviews";

const HttpUrl = z.url({ protocol: /^https?$/, error: "Expected an http or https address." }).max(4_096);

/** Where a channel leads. It is stored encrypted, and never shown again. */
export const Destination = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("slack_webhook"), url: HttpUrl }),
  z.strictObject({
    type: z.literal("slack_bot"),
    token: z.string().regex(/^[\w.-]{1,500}$/, "Expected a bot token, such as xoxb-…"),
    channel: Name,
  }),
  z.strictObject({ type: z.literal("teams"), url: HttpUrl }),
  z.strictObject({
    type: z.literal("email"),
    url: z.url({ protocol: /^smtps?$/, error: "Expected smtp://user:password@host:port, or smtps://…" }).max(4_096),
    from: z.email(),
    to: z.array(z.email()).min(1).max(50),
  }),
  z.strictObject({ type: z.literal("webhook"), url: HttpUrl }),
]);
export type Destination = z.output<typeof Destination>;
export type ChannelType = Destination["type"];

export const CHANNEL_TEXT: Record<ChannelType, string> = {
  slack_webhook: "Slack, by webhook",
  slack_bot: "Slack, by bot token",
  teams: "Microsoft Teams",
  email: "E-mail",
  webhook: "Signed webhook",
};

export const NOTICE_KINDS = [...REVIEW_KINDS, "handoff"] as const;
type NoticeKind = (typeof NOTICE_KINDS)[number];

export const ChannelFilter = z.object({
  kinds: list(anyCase(NOTICE_KINDS)).describe("Empty means every kind"),
  least_risk: anyCase(RISKS).default("low"),
});
export type ChannelFilter = z.output<typeof ChannelFilter>;

export function passesFilter({ kinds, least_risk }: ChannelFilter, review: { kind: NoticeKind; risk: Risk }): boolean {
  return (kinds.length === 0 || kinds.includes(review.kind)) && RISKS.indexOf(review.risk) <= RISKS.indexOf(least_risk);
}

export const ChannelInput = z.strictObject({
  name: Name,
  destination: Destination,
  ...ChannelFilter.shape,
  escalation: z
    .boolean()
    .nullish()
    .transform(Boolean)
    .describe("Gets only reminders, when a review nears its deadline"),
});
export type ChannelInput = z.output<typeof ChannelInput>;

export const Channel = z
  .object({
    id: z.string(),
    name: z.string(),
    type: z.string(),
    leads_to: z.string().describe("Enough of the destination to know it by"),
    kinds: z.array(z.enum(NOTICE_KINDS)),
    least_risk: z.enum(RISKS),
    escalation: z.boolean(),
    disabled: z.boolean().describe("Its server said that it is gone for good. A test that works enables it again."),
    signing_secret: z.string().optional().describe("Of a new webhook; shown once"),
  })
  .meta({ id: "Channel" });
export type Channel = z.infer<typeof Channel>;

export const Delivery = z
  .object({
    id: z.string(),
    channel: z.string(),
    status: z.enum(["pending", "sent", "failed", "skipped"]),
    review_ids: z.array(z.string()),
    attempts: z.int(),
    error: z.string().nullable(),
    created_at: z.string(),
    next_try_at: z.string().nullable(),
  })
  .meta({ id: "Delivery" });
export type Delivery = z.infer<typeof Delivery>;
