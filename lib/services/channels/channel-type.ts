import { z } from "zod";
import type { ChannelField } from "@/lib/contract/channels";
import type { JsonObject } from "@/lib/text/json";
import type { Brief } from "@/lib/wording/brief";
import type { Notice } from "@/lib/wording/notice";
import type { Egress } from "../egress";

/** `seal` is a digest of all that a yes to the brief would be for. */
export type SealedBrief = Brief & { seal: string };

export type Message<Receipt> = {
  /** The same on every try, so that a receiver can tell a repeat. */
  id: string;
  notice: Notice;
  /** The e-mail addresses of the approvers for whom its reviews wait. */
  approvers?: string[];
  /** Set when it is for one person, and not for the channel's usual readers. */
  personal?: { address?: string };
  /** Set when the message may show its card's arguments. It gives nothing once the card has closed. */
  loadBrief?(): Promise<SealedBrief | undefined>;
  /** The receipt of an earlier try that reached only some recipients. */
  earlier?: Receipt;
};

/**
 * One kind of channel. `Destination` is what an admin enters, and is stored encrypted. `Receipt` is whatever the
 * type needs to remember of a sent message: the outbox stores it unread, so it must hold none of an agent's text.
 */
export type ChannelType<Destination = JsonObject, Receipt = JsonObject> = {
  label: string;
  /** A strict object, whose `type` is this type's name. */
  schema: z.ZodType<Destination> & z.core.$ZodTypeDiscriminable;
  form: ChannelField[];
  /** Holdpoint makes a secret for the channel, shows it once, and passes it to `send` as `signingSecret`. */
  signs?: true;
  /** Its messages can show a card's brief, and so are also rewritten when a waiting card changes. */
  showsBrief?: true;
  /** Rewrites fields that an earlier release took as those of today. It gets stored, whole and partial destinations. */
  upgrade?(fields: JsonObject): JsonObject;
  /** Enough to know the destination by, and nothing secret. */
  leadsTo(destination: Destination): string;
  /** Equal for two destinations that reach the same readers. It is never stored or shown. */
  identity(destination: Destination): string;
  /** The same destination, leading to one person's address in place of its usual readers. */
  toPerson?(destination: Destination, address: string): Destination;
  /** Whether a message for these approvers arrives at that address, so that its owner needs none of their own. */
  reaches?(destination: Destination, approvers: string[], address: string): boolean;
  /** Throws a `DeliveryError` unless every recipient has the message. */
  send(
    destination: Destination & { signingSecret?: string },
    message: Message<Receipt>,
    egress: Egress,
  ): Promise<Receipt | undefined>;
  /** Rewrites a sent message, when its review has closed. */
  update?(destination: Destination, sent: Receipt, message: Message<Receipt>, egress: Egress): Promise<void>;
};

/** Checks a type's functions against its schema, and then hides both from the code that handles every type alike. */
export function channelType<Destination extends JsonObject, Receipt extends JsonObject>(
  definition: ChannelType<Destination, Receipt>,
): ChannelType {
  return definition;
}

const HttpUrl = z.url({ protocol: /^https?$/, error: "Expected an http or https address." }).max(4_096);

/** What the types have in common whose destination is one secret address. */
export function byAddress(type: string, field: Pick<ChannelField, "label" | "example">) {
  return {
    schema: z.strictObject({ type: z.literal(type), url: HttpUrl }),
    form: [{ name: "url", secret: true, ...field }],
    leadsTo: ({ url }: { url: string }) => new URL(url).host,
    identity: ({ url }: { url: string }) => new URL(url).href.replace(/#.*/, ""),
  };
}
