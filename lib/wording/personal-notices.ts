import type { Cause, Place } from "@/lib/contract/personal-notices";

/** `lacksChannel` and `lacksAddress` say why the place cannot reach someone. */
export const PLACE_TEXT: Record<Place, { label: string; lacksChannel: string; lacksAddress?: string }> = {
  push: { label: "Push", lacksChannel: "Push starts once you turn it on for a device." },
  mail: {
    label: "Mail",
    lacksChannel: "Mail starts once an admin adds an e-mail channel to this project.",
    lacksAddress: "Mail cannot reach you, because your account has no e-mail address.",
  },
  slack: {
    label: "Slack",
    lacksChannel: "Direct messages start once an admin adds a channel of Holdpoint's Slack app to this project.",
    lacksAddress: "Direct messages start once you link your Slack account.",
  },
};

/** The first words of a message to one person. */
export function leadFor(cause: Cause, by = "Someone"): string {
  return {
    for_me: "Needs you",
    assigned: `${by} assigned this to you`,
    mentioned: `${by} mentioned you`,
    passed_on: "Passed on to you",
    every: "New card",
  }[cause];
}

export const CAUSE_TEXT: Record<Cause, string> = {
  for_me: "A new card for me",
  assigned: "A card assigned to me",
  mentioned: "A comment that mentions me",
  passed_on: "A card passed on to me",
  every: "Every new card",
};
