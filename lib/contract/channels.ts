import { z } from "zod";
import { AnyObject, anyCase, array, list, Name, optional } from "./fields";
import { REVIEW_KINDS, RISKS, type Risk } from "./reviews";

/** One field of a destination, as Settings asks for it. */
export type ChannelField = {
  name: string;
  label: string;
  example?: string;
  /** By default, a line of text. */
  takes?: "number" | "list" | "password" | "boolean";
  /** What someone should know before they tick it. */
  hint?: string;
  options?: Record<string, string>;
  optional?: boolean;
  /** It is never shown again. */
  secret?: boolean;
  /** Names the field that says where this secret is sent. Whoever changes that one must enter the secret again. */
  onlyFor?: string;
};

/** The form of each type of channel, by the type's name. */
export type ChannelForms = Record<string, { label: string; fields: ChannelField[] }>;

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

const ESCALATION = "Gets only reminders, when a review nears its deadline";

const TEAM = "The team whose reviews it gets. Without one, it gets those that reach no team's channel.";

/** A new channel, but for its destination, whose schema comes from the registry of channel types. */
export const ChannelBasics = z.strictObject({
  name: Name,
  ...ChannelFilter.shape,
  escalation: z.boolean().nullish().transform(Boolean).describe(ESCALATION),
  team: optional(Name).describe(TEAM),
});

export const ChannelChange = z.strictObject({
  name: optional(Name),
  destination: optional(AnyObject).describe("The fields to change. `null` clears an optional one. The type is fixed."),
  kinds: optional(array(anyCase(NOTICE_KINDS))).describe("Empty means every kind"),
  least_risk: optional(anyCase(RISKS)),
  escalation: optional(z.boolean()).describe(ESCALATION),
  team: Name.nullish().describe(TEAM),
});
export type ChannelChange = z.output<typeof ChannelChange>;

export const SendResult = z.object({
  status: z.enum(["sent", "partly_sent", "failed"]),
  error: z.string().nullable(),
  test: z.boolean().describe("Whether the message was a test"),
  at: z.string(),
});
export type SendResult = z.infer<typeof SendResult>;

export const Channel = z
  .object({
    id: z.string(),
    name: z.string(),
    type: z.string(),
    leads_to: z.string().describe("Enough of the destination to know it by"),
    settings: AnyObject.describe("The fields of its destination that are not secret"),
    stored_secrets: z.array(z.string()).describe("The names of the secret fields that have a value"),
    last_result: SendResult.nullable().describe("Of the last try to send to its present destination"),
    kinds: z.array(z.enum(NOTICE_KINDS)),
    least_risk: z.enum(RISKS),
    escalation: z.boolean(),
    team: z.string().nullable(),
    disabled: z
      .boolean()
      .describe(
        "Its server said that it is gone for good. A message that arrives, or a new destination, enables it again.",
      ),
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
