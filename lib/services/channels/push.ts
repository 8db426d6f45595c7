import { generateRequestDetails } from "web-push";
import { z } from "zod";
import { Subscription } from "@/lib/contract/personal-notices";
import { oneLine } from "@/lib/text/plain";
import { factsOf, type Notice } from "@/lib/wording/notice";
import { DeliveryError, post } from "../egress";
import { channelType } from "./channel-type";

/** Seven lines of this length, at three bytes a character, leave room for the link in the 3,993 bytes that every service takes. */
const MAX_LINE = 150;
const DAY_SECONDS = 86_400;

/** What public/sw.js shows. */
export function pushPayload(notice: Notice): string {
  const lines = [notice.heading, ...factsOf(notice)].map((line) => oneLine(line, MAX_LINE));
  return JSON.stringify({
    title: oneLine(notice.title, MAX_LINE) || "Untitled",
    body: lines.join("\n"),
    url: notice.url,
  });
}

/** A phone that comes back after the deadline need not hear of the card. */
function secondsToKeep({ deadline }: Notice): number {
  const left = deadline ? Math.ceil((Date.parse(deadline) - Date.now()) / 1_000) : 0;
  return left > 0 ? Math.min(left, DAY_SECONDS) : DAY_SECONDS;
}

/** A push service wants a contact. Apple's refuses one that is neither `mailto:` nor `https:`, and any on localhost. */
function contactFor({ url }: Notice): string {
  const { protocol, hostname, origin } = new URL(url);
  return protocol === "https:" && hostname !== "localhost" ? origin : "mailto:holdpoint@example.com";
}

export const push = channelType({
  label: "Push",
  schema: z.strictObject({
    type: z.literal("push"),
    subscription: Subscription,
    /** A subscription works only with the pair that it was made for. */
    vapid: z.object({ publicKey: z.string(), privateKey: z.string() }),
  }),
  form: [],
  leadsTo: ({ subscription }) => new URL(subscription.endpoint).host,
  identity: ({ subscription }) => subscription.endpoint,
  async send({ subscription, vapid }, { notice }, egress) {
    // The library only builds the request. A browser chose the address, so it goes through the same check as a webhook's.
    const { headers, body } = generateRequestDetails(subscription, pushPayload(notice), {
      vapidDetails: { ...vapid, subject: contactFor(notice) },
      TTL: secondsToKeep(notice),
      urgency: "high",
    });
    await post(subscription.endpoint, body, headers, egress).catch((error) => {
      const isUnknown = error instanceof DeliveryError && error.advice.status === 404;
      throw isUnknown ? new DeliveryError(error.message, { gone: true }) : error;
    });
  },
});
