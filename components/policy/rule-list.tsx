import { Plus, Trash2 } from "lucide-react";
import { Marked } from "@/components/text/marked";
import { Button } from "@/components/ui/button";
import { FieldProblem } from "@/components/ui/field-errors";
import { Input, Select } from "@/components/ui/fields";
import { SteadyButton } from "@/components/ui/steady-button";
import type { Policy, Rule, RuleEffect } from "@/lib/contract/policy";
import { EFFECT_TEXT } from "@/lib/wording/policy";
import { RuleMark } from "./rule-mark";

const FIELDS = [
  { name: "command", label: "Command", example: "Command: git push *", width: "col-span-2 sm:col-span-3" },
  { name: "path", label: "Path", example: "Path: db/**", width: "col-span-2 sm:col-span-3" },
  { name: "tool", label: "Tool", example: "Any tool", width: "sm:col-span-2" },
  { name: "agent", label: "Agent", example: "Any agent", width: "sm:col-span-2" },
  { name: "note", label: "Note", example: "Why, for the agent", width: "col-span-2" },
] as const;

type Props = { rules: Rule[]; saved: Policy; onChange(rules: Rule[]): void };

export function RuleList({ rules, saved, onChange }: Props) {
  return (
    <>
      <ol className="divide-y border-y empty:hidden">
        {rules.map((rule, index) => {
          const change = (changes: Partial<Rule>) => onChange(rules.with(index, { ...rule, ...changes }));
          return (
            <li key={index} aria-label={`Rule ${index + 1}`} className="flex items-start gap-2 py-3 max-sm:flex-wrap">
              <Select
                aria-label="Effect"
                className="w-24 shrink-0"
                value={rule.effect}
                options={EFFECT_TEXT}
                onChange={(effect) => change({ effect: effect as RuleEffect })}
              />
              <div className="grid min-w-0 flex-1 grid-cols-2 gap-1.5 max-sm:order-last max-sm:basis-full sm:grid-cols-6">
                {rule.scope ? (
                  <p className="col-span-full py-1.5 text-sm wrap-anywhere">
                    <Marked text={rule.scope.words} code />{" "}
                    <span className="text-muted text-xs">From a grant or a suggestion</span>
                  </p>
                ) : (
                  FIELDS.map(({ name, label, example, width }) => (
                    <Input
                      key={name}
                      aria-label={label}
                      title={label}
                      placeholder={example}
                      autoCapitalize="off"
                      spellCheck={false}
                      maxLength={500}
                      className={width}
                      value={rule[name] ?? ""}
                      onChange={(event) => change({ [name]: event.target.value || undefined })}
                    />
                  ))
                )}
                <div className="col-span-full grid grid-cols-1 gap-1.5 empty:hidden">
                  <FieldProblem path={`rules.${index}`} />
                  <RuleMark rule={rule} saved={saved} />
                </div>
              </div>
              <SteadyButton
                variant="quiet"
                size="icon"
                className="ml-auto"
                aria-label={`Remove rule ${index + 1}`}
                onClick={() => onChange(rules.toSpliced(index, 1))}
              >
                <Trash2 />
              </SteadyButton>
            </li>
          );
        })}
      </ol>
      <Button className="justify-self-start" onClick={() => onChange([...rules, { effect: "ask" }])}>
        <Plus className="size-3.5" />
        Add a rule
      </Button>
    </>
  );
}
