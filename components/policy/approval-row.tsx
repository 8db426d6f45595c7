import { useState } from "react";
import { FieldProblem } from "@/components/ui/field-errors";
import { Checkbox, Select } from "@/components/ui/fields";
import { Labelled } from "@/components/ui/page";
import { Failure } from "@/components/ui/states";
import { useTeams } from "@/lib/client/teams";
import { MAX_APPROVALS } from "@/lib/contract/policy";
import { RISKS, type Risk } from "@/lib/contract/reviews";
import { plural } from "@/lib/text/plain";
import { RISK_TEXT } from "@/lib/wording/labels";
import type { RuleFields } from "./rule-fields";

const COUNTS = Array.from({ length: MAX_APPROVALS }, (_, index): [string, string] => [
  String(index + 1),
  `${plural(index + 1, "person", "people")} must approve`,
]);

type Props = { fields: RuleFields; onChange(changes: Partial<RuleFields>): void };

/** Who may approve what an ask rule holds, how many must, and the card's least risk. */
export function ApprovalRow({ fields: { approvers = [], approvals = 1, risk }, onChange }: Props) {
  const query = useTeams();
  const teams = query.data?.items ?? [];
  const [given] = useState(approvers);
  const names = [...new Set([...teams.map(({ name }) => name), ...given, ...approvers])];
  function sizeOf(name: string): string {
    const team = teams.find((each) => each.name === name);
    return team ? plural(team.approvers.length, "person", "people") : query.data ? "no such team" : "";
  }
  return (
    <>
      <Labelled label="Approvers">
        <fieldset aria-label="Approvers" className="flex min-w-0 flex-wrap gap-x-4 text-sm">
          {names.map((name) => (
            <Checkbox
              key={name}
              checked={approvers.includes(name)}
              onChange={({ target }) =>
                onChange({
                  approvers: target.checked ? [...approvers, name] : approvers.filter((each) => each !== name),
                })
              }
            >
              {name} <span className="ml-0.5 text-muted text-xs">{sizeOf(name)}</span>
            </Checkbox>
          ))}
          <p className="basis-full py-1 text-muted text-xs">
            {approvers.length > 0
              ? "Only members of the ticked teams may approve. Any supervisor may refuse."
              : `Any supervisor may approve. To narrow that, ${names.length > 0 ? "tick a team" : "add a team in Settings"}.`}
          </p>
        </fieldset>
        <Failure error={query.error} />
        <FieldProblem path="approvers" />
      </Labelled>
      <Labelled label="Review">
        <div className="grid gap-1.5 @md:grid-cols-2">
          <Select
            aria-label="Approvals"
            value={String(approvals)}
            options={COUNTS}
            onChange={(count) => onChange({ approvals: count === "1" ? undefined : Number(count) })}
          />
          <Select
            aria-label="Risk"
            none="The call's own risk"
            value={risk}
            options={RISKS.map((each) => [each, `${RISK_TEXT[each]}${each === "high" ? "" : " or higher"}`])}
            onChange={(chosen) => onChange({ risk: (chosen as Risk) || undefined })}
          />
        </div>
      </Labelled>
    </>
  );
}
