import { Plus, X } from "lucide-react";
import { useId, useRef } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button";
import { ProblemText, useFieldProblem } from "@/components/ui/field-errors";
import { Input, Select, Textarea } from "@/components/ui/fields";
import { MAX_CONDITIONS, type Operator } from "@/lib/contract/conditions";
import { isBound, OPERATOR_TEXT } from "@/lib/wording/conditions";
import { type ConditionFields, isListTest } from "./rule-fields";

const EXAMPLES: Partial<Record<Operator, string>> = {
  in: "One value a line",
  not_in: "One value a line",
  matches: "^INV-\\d+$",
  not_matches: "^INV-\\d+$",
  domain_in: "example.com, example.org",
  domain_not_in: "example.com, example.org",
};

type Props = { conditions: ConditionFields[]; argumentList: string; onChange(conditions: ConditionFields[]): void };

export function ConditionRows({ conditions, argumentList, onChange }: Props) {
  const group = useRef<HTMLDivElement>(null);
  function changeRows(next: ConditionFields[], focus: string) {
    flushSync(() => onChange(next));
    group.current?.querySelector<HTMLElement>(focus)?.focus();
  }
  return (
    <div ref={group} className="grid grid-cols-1 gap-1.5">
      {conditions.map((condition, index) => (
        <ConditionRow
          key={index}
          index={index}
          condition={condition}
          argumentList={argumentList}
          onChange={(changes) => onChange(conditions.with(index, { ...condition, ...changes }))}
          onRemove={() => changeRows(conditions.toSpliced(index, 1), ":scope > button")}
        />
      ))}
      <Button
        variant="quiet"
        className="-ml-2 justify-self-start in-[fieldset:disabled]:hidden"
        disabled={conditions.length >= MAX_CONDITIONS}
        onClick={() => changeRows([...conditions, { arg: "", op: "gt", value: "" }], "fieldset:last-of-type input")}
      >
        <Plus className="size-3.5" />
        Add a condition
      </Button>
    </div>
  );
}

type RowProps = {
  index: number;
  condition: ConditionFields;
  argumentList: string;
  onChange(changes: Partial<ConditionFields>): void;
  onRemove(): void;
};

function ConditionRow({ index, condition: { arg, op, value }, argumentList, onChange, onRemove }: RowProps) {
  const problemId = useId();
  const argProblem = useFieldProblem(`when.${index}.arg`);
  const valueProblem = useFieldProblem(`when.${index}.value`);
  const marked = (problem: string) => problem && { "aria-invalid": true, "aria-describedby": problemId };
  const Value = isListTest(op) ? Textarea : Input;
  return (
    <fieldset
      aria-label={`Condition ${index + 1}`}
      className="grid min-w-0 grid-cols-[3fr_2fr_auto] items-start gap-1.5 @max-lg:pb-2 @lg:grid-cols-[2fr_auto_3fr_auto]"
    >
      <Input
        aria-label="Argument"
        placeholder="Argument"
        list={argumentList}
        autoCapitalize="off"
        autoComplete="off"
        className="w-full @max-lg:col-span-2"
        value={arg}
        onChange={({ target }) => onChange({ arg: target.value })}
        {...marked(argProblem)}
      />
      <Select
        aria-label="Test"
        className="@max-lg:row-start-2 @lg:w-36"
        value={op}
        options={OPERATOR_TEXT}
        onChange={(chosen) => onChange({ op: chosen as Operator })}
      />
      <Value
        aria-label="Value"
        placeholder={EXAMPLES[op] ?? (isBound(op) ? "Number" : "Value")}
        autoCapitalize="off"
        autoComplete="off"
        className="max-h-40 w-full py-1.25! @max-lg:col-span-2 @max-lg:row-start-2"
        value={value}
        onChange={({ target }) => onChange({ value: target.value })}
        {...marked(valueProblem)}
      />
      <Button
        variant="quiet"
        size="icon"
        className="mt-0.5 disabled:invisible"
        aria-label="Remove the condition"
        onClick={onRemove}
      >
        <X />
      </Button>
      <div className="col-span-full empty:hidden">
        <ProblemText id={problemId}>{[argProblem, valueProblem].join(" ").trim()}</ProblemText>
      </div>
    </fieldset>
  );
}
