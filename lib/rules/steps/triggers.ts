import type { Mode } from "@/lib/contract/modes";
import { defaultEffectOf, type StoredPolicy, type TriggerEffect } from "@/lib/contract/policy";
import { type Reason, TRIGGERS, type Trigger } from "@/lib/contract/reviews";

type Choices = Pick<StoredPolicy, "triggers">;

export const triggerEffect = ({ triggers }: Choices, trigger: Trigger): TriggerEffect =>
  triggers?.[trigger] ?? defaultEffectOf(trigger);

export function withoutDefaults(triggers: Choices["triggers"]): Choices["triggers"] {
  const chosen = TRIGGERS.filter((trigger) => triggerEffect({ triggers }, trigger) !== defaultEffectOf(trigger));
  return chosen.length > 0 ? Object.fromEntries(chosen.map((trigger) => [trigger, triggers?.[trigger]])) : undefined;
}

type Watch = { mode: Mode; paused: boolean; policy: Choices & Pick<StoredPolicy, "pilot"> };

/** Whether a pilot spares a reported step its review. A call that was held and ran anyway is no part of the trial. */
export const pilotPasses = (triggers: readonly Trigger[], { paused, policy }: Watch): boolean =>
  policy.pilot === true && !paused && !triggers.includes("unpermitted_call");

/** Why a reported step gets a review, with the triggers that only mark it last. Empty when it gets none. */
export function reasonsToReview(triggers: readonly Trigger[], { mode, paused, policy }: Watch): Reason[] {
  const marks = triggers.filter((trigger) => triggerEffect(policy, trigger) === "mark");
  const stopping = triggers.filter((trigger) => !marks.includes(trigger));
  const fired = stopping.length > 0 ? [...stopping, ...marks] : [];
  // A step that would wait in any case says so, or lifting the pause would seem to release it.
  if (paused) return [...fired, "run_paused", ...(mode === "human" ? (["human_mode"] as const) : [])];
  if (mode === "human") return [...stopping, ...marks, "human_mode"];
  return mode === "supervised" ? fired : [];
}

/** The triggers for which Holdpoint returns a step to its agent, instead of asking a person. It does so once for a step. */
export function triggersToSendBack(triggers: readonly Trigger[], watch: Watch & { wasSentBack: boolean }): Trigger[] {
  const withEffect = (effect: TriggerEffect) =>
    triggers.filter((trigger) => triggerEffect(watch.policy, trigger) === effect);
  const needsPerson = watch.mode !== "supervised" || watch.paused || watch.wasSentBack || withEffect("ask").length > 0;
  return needsPerson ? [] : withEffect("send_back");
}
