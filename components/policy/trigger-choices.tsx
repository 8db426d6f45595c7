import { Info } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Checkbox, Select } from "@/components/ui/fields";
import { Section } from "@/components/ui/page";
import { Notice } from "@/components/ui/status";
import { CAN_SEND_BACK, type Policy, TRIGGER_EFFECTS, type TriggerEffect } from "@/lib/contract/policy";
import { TRIGGERS, type Trigger } from "@/lib/contract/reviews";
import { effectIn, TRIGGER_EFFECT_TEXT, TRIGGER_TEXT } from "@/lib/wording/policy";

type Props = { policy: Policy; onChange(changes: Partial<Policy>): void };

const OBSERVED: Trigger[] = [
  "contradicted_claim",
  "weakened_check",
  "failing_check",
  "unsupported_claim",
  "unpermitted_call",
  "repetition",
];

const GROUPS = {
  "When Holdpoint observes that": OBSERVED,
  "When the agent": TRIGGERS.filter((trigger) => !OBSERVED.includes(trigger)),
};

/** What each trigger does. */
export function TriggerChoices({ policy, onChange }: Props) {
  const choose = (trigger: Trigger, effect: string) =>
    onChange({ triggers: { ...policy.triggers, [trigger]: effect as TriggerEffect } });
  return (
    <Section
      title="Flagged steps"
      about="A marked step goes on, and is flagged in its run. A step that is sent back returns to the agent once with the facts, and goes to a person if it is flagged again."
    >
      {Object.entries(GROUPS).map(([lead, triggers]) => (
        <fieldset key={lead} className="min-w-0">
          <legend className="caption pb-1">{lead}</legend>
          <div className="divide-y border-y">
            {triggers.map((trigger) => (
              <div key={trigger} className="flex items-center justify-between gap-3 py-1.5 text-sm">
                <label htmlFor={`trigger-${trigger}`}>{TRIGGER_TEXT[trigger]}</label>
                <Select
                  id={`trigger-${trigger}`}
                  className="w-36 shrink-0"
                  value={effectIn(policy.triggers, trigger)}
                  options={TRIGGER_EFFECTS.filter(
                    (effect) => effect !== "send_back" || CAN_SEND_BACK.includes(trigger),
                  ).map((effect) => [effect, TRIGGER_EFFECT_TEXT[effect]])}
                  onChange={(effect) => choose(trigger, effect)}
                />
              </div>
            ))}
          </div>
        </fieldset>
      ))}
    </Section>
  );
}

export function DiffsChoice({ policy, onChange }: Props) {
  return (
    <Section
      title="Diffs"
      about="A hook looks at the working tree to see what a step changed. It never sends the content of secret files or binaries."
    >
      <Checkbox checked={policy.diffs !== false} onChange={({ target }) => onChange({ diffs: target.checked })}>
        Hooks send the changed lines
        <span className="block text-muted text-sm">
          Without this they send only the names of files and counts of lines. A call's own arguments are always sent.
        </span>
      </Checkbox>
    </Section>
  );
}

/** An upgrade leaves a project's behaviour as it was, by setting these to only mark and by turning diffs off. */
const HELD_BACK = ["contradicted_claim", "weakened_check"] as const;

/** Offers a project that still has the settings of an upgrade those that a new project gets. */
export function NewDefaultsOffer({ policy, onChange }: Props) {
  const { triggers, diffs } = policy;
  if (diffs !== false || HELD_BACK.some((trigger) => triggers?.[trigger] !== "mark")) return null;
  const accept = () =>
    onChange({ diffs: true, triggers: { ...triggers, contradicted_claim: "ask", weakened_check: "ask" } });
  return (
    <Notice tone="grey" icon={Info}>
      <p>
        A new project asks a person when a report is false or a check was weakened, and shows diffs from the working
        tree. This project only marks those steps, and takes no diffs.
      </p>
      <Button className="mt-2" onClick={accept}>
        Use the new defaults
      </Button>
    </Notice>
  );
}
