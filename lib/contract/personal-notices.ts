import { z } from "zod";

/** Why a person hears of a card. */
export const CAUSES = ["for_me", "assigned", "mentioned", "passed_on", "every"] as const;
export type Cause = (typeof CAUSES)[number];

/** Where they hear of it. */
export const PLACES = ["push", "mail"] as const;
export type Place = (typeof PLACES)[number];

/** What a person hears until they choose. Mail needs no step of theirs to start, so it has only what a colleague sends. */
export const DEFAULT_CAUSES: Record<Place, readonly Cause[]> = {
  push: ["for_me", "assigned", "mentioned", "passed_on"],
  mail: ["assigned", "mentioned"],
};

export const NoticeChoice = z.strictObject({ place: z.enum(PLACES), cause: z.enum(CAUSES), wanted: z.boolean() });
export type NoticeChoice = z.output<typeof NoticeChoice>;

export function causesIn(place: Place, choices: readonly NoticeChoice[]): Cause[] {
  const chosen = (cause: Cause) => choices.find((choice) => choice.place === place && choice.cause === cause)?.wanted;
  return CAUSES.filter((cause) => chosen(cause) ?? DEFAULT_CAUSES[place].includes(cause));
}
