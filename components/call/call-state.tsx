import {
  Ban,
  Check,
  CircleDashed,
  CircleSlash,
  FlaskConical,
  Hand,
  KeyRound,
  ListChecks,
  OctagonAlert,
  Unplug,
  X,
} from "lucide-react";
import { lookOf } from "@/components/review/looks";
import { type Look, Status } from "@/components/ui/status";
import type { CallRow } from "@/lib/contract/timeline";
import { describeStatus, ROUTE_REASON_TEXT } from "@/lib/wording/labels";

type Said = Look & { word: string };

/** Whether a call ran, and how that went. Being allowed and being run are separate facts. */
export function resultOf({ success, interrupted }: CallRow): Said {
  if (interrupted) return { tone: "grey", icon: CircleSlash, word: "Interrupted" };
  if (success === null) return { tone: "grey", icon: CircleDashed, word: "No result reported" };
  return success ? { tone: "grey", icon: Check, word: "Ran" } : { tone: "red", icon: X, word: "Failed" };
}

function consentOf({ unpermitted, review, route, reason, would_be, allowed_by_rule }: CallRow): Said | undefined {
  if (unpermitted) return { tone: "red", icon: OctagonAlert, word: "Ran without permission" };
  if (review) return { ...lookOf(review), word: review.with_model ? "With the model" : describeStatus(review) };
  if (route === "deny" || route === "stop")
    return { tone: "red", icon: Ban, word: route === "deny" ? "Denied" : "Stopped" };
  if (reason === "approved_at_hook") return { tone: "grey", icon: KeyRound, word: "Allowed at the hook" };
  if (reason === "grant") return { tone: "grey", icon: KeyRound, word: "By a grant" };
  if (allowed_by_rule) return { tone: "grey", icon: ListChecks, word: "By a rule" };
  const instead = would_be?.route === "review" ? "asked" : "denied";
  if (reason === "pilot")
    return { tone: "violet", icon: FlaskConical, word: would_be ? `Pilot: would have ${instead}` : "Pilot" };
  if (reason === "offline") {
    if (!would_be) return { tone: "grey", icon: Unplug, word: ROUTE_REASON_TEXT.offline };
    return { tone: "amber", icon: Unplug, word: `Passed while away: would have ${instead}` };
  }
  if (would_be)
    return {
      tone: "violet",
      icon: Hand,
      word: would_be.route === "review" ? "Would have asked" : "Would have refused",
    };
  return undefined;
}

/** Nothing for a routine call. On a phone it takes a line of its own, since beside the command neither could be read. */
export function Consent({ call }: { call: CallRow }) {
  const said = consentOf(call);
  return (
    said && (
      <Status {...said} className="shrink-0 max-md:order-last max-md:w-full max-md:pl-5.5 md:max-w-1/2">
        {said.word}
      </Status>
    )
  );
}
