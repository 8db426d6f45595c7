import { Checkbox, Select } from "@/components/ui/fields";
import { type ChannelFilter, NOTICE_KINDS } from "@/lib/contract/channels";
import type { Risk } from "@/lib/contract/reviews";
import { KIND_TEXT } from "@/lib/wording/labels";

export const EVERYTHING: ChannelFilter = { kinds: [], least_risk: "low" };

const RISK_CHOICES: Record<Risk, string> = { low: "Any risk", medium: "Medium and high risk", high: "High risk only" };

export function describeFilter({ kinds, least_risk }: ChannelFilter): string {
  return `${kinds.map((kind) => KIND_TEXT[kind]).join(", ") || "Every kind"} · ${RISK_CHOICES[least_risk]}`;
}

export function FilterFields({ filter, onChange }: { filter: ChannelFilter; onChange(filter: ChannelFilter): void }) {
  const ticked = filter.kinds.length > 0 ? filter.kinds : [...NOTICE_KINDS];
  return (
    <div className="grid grid-cols-1 gap-2">
      <Select
        aria-label="Least risk"
        className="w-56"
        value={filter.least_risk}
        options={RISK_CHOICES}
        onChange={(risk) => onChange({ ...filter, least_risk: risk as Risk })}
      />
      <div className="flex flex-wrap gap-x-4 text-sm">
        {NOTICE_KINDS.map((kind) => {
          const kinds = ticked.includes(kind) ? ticked.filter((each) => each !== kind) : [...ticked, kind];
          return (
            // With all of them ticked the list is empty, so that it also takes kinds that are added later.
            <Checkbox
              key={kind}
              checked={ticked.includes(kind)}
              disabled={kinds.length === 0}
              onChange={() => onChange({ ...filter, kinds: kinds.length === NOTICE_KINDS.length ? [] : kinds })}
            >
              {KIND_TEXT[kind]}
            </Checkbox>
          );
        })}
      </div>
    </div>
  );
}
