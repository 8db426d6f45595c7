import { Checkbox } from "@/components/ui/fields";
import { Section } from "@/components/ui/page";
import type { Policy } from "@/lib/contract/policy";
import { OFFLINE_WITH_BUDGETS } from "@/lib/wording/offline";

type Props = { policy: Policy; onChange(changes: Partial<Policy>): void };

export function OfflineChoice({ policy, onChange }: Props) {
  const isOn = policy.offline === "routine";
  return (
    <Section
      title="When Holdpoint is away"
      about="A coding agent's hook that cannot connect denies every call, unless you allow this. It cannot hear of a pause or a new rule meanwhile."
    >
      <Checkbox checked={isOn} onChange={({ target }) => onChange({ offline: target.checked ? "routine" : "deny" })}>
        Pass routine calls for up to an hour, and report them later
      </Checkbox>
      {isOn && Object.values(policy.budgets ?? {}).some(Boolean) && (
        <p className="text-amber text-sm">{OFFLINE_WITH_BUDGETS}</p>
      )}
    </Section>
  );
}
