import { useId, useState } from "react";
import { Marked } from "@/components/text/marked";
import { FieldErrors, FormFailure } from "@/components/ui/field-errors";
import { Checkbox, Input } from "@/components/ui/fields";
import { Field } from "@/components/ui/form";
import { Labelled } from "@/components/ui/page";
import { ApiError, type FieldError } from "@/lib/client/api";
import { EFFECTS, type Rule, type RuleEffect, ruleKey } from "@/lib/contract/policy";
import { EFFECT_TEXT } from "@/lib/wording/policy";
import { ApprovalRow } from "./approval-row";
import { ConditionRows } from "./condition-rows";
import { LimitRow } from "./limit-row";
import { type RuleFields, toFields, toRule } from "./rule-fields";
import { argumentsOf, Suggestions, useSeenTools } from "./seen-tools";

const NOTE_EXAMPLES: Record<RuleEffect, string> = {
  allow: "Why this is safe",
  ask: "What to check, shown on the card",
  deny: "What to do instead, told to the agent",
};

type Props = {
  rule: Rule;
  /** With paths that start inside the rule. */
  problems: FieldError[];
  onChange(rule: Rule): void;
};

export function RuleForm({ rule, problems, onChange }: Props) {
  const [fields, setFields] = useState(() => toFields(rule));
  const [shown, setShown] = useState(rule);
  // The fields keep what was typed, unless the rule was changed from outside, as by Discard.
  if (rule !== shown) {
    setShown(rule);
    if (ruleKey(rule) !== ruleKey(toRule(fields))) setFields(toFields(rule));
  }
  const [effectGroup, toolList, argumentList] = [useId(), useId(), useId()];
  const seen = useSeenTools();
  function change(changes: Partial<RuleFields>) {
    const next = { ...fields, ...changes };
    setFields(next);
    onChange(toRule(next));
  }
  const bind = (name: "tool" | "command" | "path" | "agent") => ({
    path: name,
    maxLength: 500,
    spellCheck: false,
    value: fields[name] ?? "",
    onChange: ({ target }: { target: HTMLInputElement }) => change({ [name]: target.value || undefined }),
  });
  const error = problems.length > 0 ? new ApiError("invalid", "", problems) : null;
  return (
    <FieldErrors error={error}>
      <div className="@container grid grid-cols-1">
        <Labelled label="Effect">
          <div role="radiogroup" aria-label="Effect" className="flex gap-4 text-sm">
            {EFFECTS.map((effect) => (
              <Checkbox
                key={effect}
                type="radio"
                name={effectGroup}
                checked={fields.effect === effect}
                onChange={() => change({ effect })}
              >
                {EFFECT_TEXT[effect]}
              </Checkbox>
            ))}
          </div>
        </Labelled>
        <Labelled label="Applies to">
          <div className="grid grid-cols-2 items-start gap-x-1.5 gap-y-2 @lg:pt-[3px]">
            {fields.scope ? (
              <p className="col-span-2 text-sm wrap-anywhere">
                <Marked text={fields.scope.words} code />
                <span className="block text-muted text-xs">
                  The same as a grant would cover.{" "}
                  <button type="button" className="underline" onClick={() => change({ scope: undefined })}>
                    Name a tool, command or path instead
                  </button>
                </span>
              </p>
            ) : (
              <>
                <Field label="Tool" placeholder="Any tool" list={toolList} {...bind("tool")} />
                <Field label="Command" placeholder="Any command" {...bind("command")} />
                <Field label="Path" placeholder="Any file" {...bind("path")} />
              </>
            )}
            <Field label="Agent" placeholder="Any agent" {...bind("agent")} />
          </div>
        </Labelled>
        <Labelled label="Conditions">
          <ConditionRows conditions={fields.when} argumentList={argumentList} onChange={(when) => change({ when })} />
        </Labelled>
        {fields.effect === "allow" && (
          <Labelled label="Limit">
            <LimitRow limit={fields.limit} argumentList={argumentList} onChange={(limit) => change({ limit })} />
          </Labelled>
        )}
        {fields.effect === "ask" && <ApprovalRow fields={fields} onChange={change} />}
        <Labelled label="Note">
          <Input
            aria-label="Note"
            className="w-full"
            maxLength={500}
            placeholder={NOTE_EXAMPLES[fields.effect]}
            value={fields.note ?? ""}
            onChange={({ target }) => change({ note: target.value || undefined })}
          />
        </Labelled>
        <FormFailure error={error} />
        <Suggestions id={toolList} values={seen.map(({ tool }) => tool)} />
        <Suggestions id={argumentList} values={argumentsOf(seen, fields.tool)} />
      </div>
    </FieldErrors>
  );
}
