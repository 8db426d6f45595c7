import { Command } from "@/components/call/command";
import { Concerns } from "@/components/call/concerns";
import { Marked } from "@/components/text/marked";
import { Labelled } from "@/components/ui/page";
import type { Rule, Trial } from "@/lib/contract/policy";
import { CLASS_TEXT, ROUTE_REASON_TEXT } from "@/lib/wording/labels";
import { RouteStatus } from "./route-status";
import { RuleSentence } from "./rule-sentence";

/** The route of a tried call, the rules that decided it, and why. */
export function TrialResult({ trial, rules, command }: { trial: Trial; rules: Rule[]; command?: string }) {
  const { route, reason, rule, further_rules, findings, risks, grant } = trial;
  const deciding = rule === null ? [] : [rule, ...further_rules];
  const marks = risks.flatMap(({ span, covered_by }) => (span && !covered_by ? [span] : []));
  return (
    <div className="@container border-y py-1.5 text-sm">
      <Labelled label="Route">
        <p className="flex flex-wrap items-center gap-x-3">
          <RouteStatus route={route} />
          {rule === null && (
            <span className="text-soft">
              {reason === "routine" ? `${CLASS_TEXT[trial.class]}, which needs no rule` : ROUTE_REASON_TEXT[reason]}
            </span>
          )}
        </p>
      </Labelled>
      {deciding.map((index) => (
        <Labelled key={index} label={`By rule ${index + 1}`}>
          {rules[index] && <RuleSentence rule={rules[index]} />}
        </Labelled>
      ))}
      {findings.length + risks.length > 0 && (
        <Labelled label="Why">
          <div className="grid grid-cols-1 gap-1.5">
            {findings.map(({ sentence }) => (
              <p key={sentence} className="wrap-anywhere">
                <Marked text={sentence} code />
              </p>
            ))}
            {command && marks.length > 0 && <Command text={command} marks={marks} />}
            {(command || findings.length === 0) && <Concerns concerns={risks} />}
          </div>
        </Labelled>
      )}
      {grant && (
        <Labelled label="Grant on offer">
          <p className="text-soft wrap-anywhere">{grant}</p>
        </Labelled>
      )}
    </div>
  );
}
