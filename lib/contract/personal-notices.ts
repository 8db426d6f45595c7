import { z } from "zod";
import { SendResult } from "./channels";

/** Why a person hears of a card. */
export const CAUSES = ["for_me", "assigned", "mentioned", "passed_on", "every"] as const;
export type Cause = (typeof CAUSES)[number];

/** Where they hear of it. */
export const PLACES = ["push", "mail", "slack"] as const;
export type Place = (typeof PLACES)[number];

/** What a person hears until they choose. Mail needs no step of theirs to start, so it has only what a colleague sends. */
export const DEFAULT_CAUSES: Record<Place, readonly Cause[]> = {
  push: ["for_me", "assigned", "mentioned", "passed_on"],
  mail: ["assigned", "mentioned"],
  slack: ["for_me", "assigned", "mentioned", "passed_on"],
};

export const NoticeChoice = z.strictObject({ place: z.enum(PLACES), cause: z.enum(CAUSES), wanted: z.boolean() });
export type NoticeChoice = z.output<typeof NoticeChoice>;

export function causesIn(place: Place, choices: readonly NoticeChoice[]): Cause[] {
  const chosen = (cause: Cause) => choices.find((choice) => choice.place === place && choice.cause === cause)?.wanted;
  return CAUSES.filter((cause) => chosen(cause) ?? DEFAULT_CAUSES[place].includes(cause));
}

const base64Url = (bytes: number) =>
  z
    .string()
    .regex(new RegExp(`^[\\w-]{${Math.ceil((bytes * 4) / 3)}}={0,2}$`), `Expected ${bytes} bytes in base64url.`);

/** What a browser's `PushSubscription.toJSON()` gives. */
export const Subscription = z.object({
  endpoint: z.url({ protocol: /^https?$/, error: "Expected the address of a push service." }).max(4_096),
  keys: z.object({ p256dh: base64Url(65), auth: base64Url(16) }),
});
export type Subscription = z.output<typeof Subscription>;

export const DeviceInput = z.strictObject({ user_agent: z.string().max(2_000), subscription: Subscription });
export type DeviceInput = z.output<typeof DeviceInput>;

const Device = z.object({
  id: z.string(),
  name: z.string(),
  service: z.string().describe("The host of its push service"),
  last_result: SendResult.nullable(),
});
export type Device = z.infer<typeof Device>;

export const PersonalNotices = z
  .object({
    places: z.array(
      z.object({
        place: z.enum(PLACES),
        causes: z.array(z.enum(CAUSES)).describe("What you want to hear there, in every project"),
        lacks: z.enum(["channel", "address"]).nullable().describe("Why this project cannot reach you there"),
      }),
    ),
    devices: z.array(Device),
    push_key: z.string().describe("The public VAPID key with which a browser subscribes"),
  })
  .meta({ id: "PersonalNotices" });
export type PersonalNotices = z.infer<typeof PersonalNotices>;
