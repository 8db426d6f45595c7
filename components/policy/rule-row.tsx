import clsx from "clsx";
import { Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Marked } from "@/components/text/marked";
import { Button } from "@/components/ui/button";
import { ProblemText, useFieldProblem } from "@/components/ui/field-errors";
import { Kbd } from "@/components/ui/kbd";
import { TONE_TEXT } from "@/components/ui/status";
import { SteadyButton } from "@/components/ui/steady-button";
import type { FieldError } from "@/lib/client/api";
import { useHasRole } from "@/lib/client/viewer";
import type { Policy, Rule } from "@/lib/contract/policy";
import { ROUTE_LOOKS } from "./route-status";
import { RuleForm } from "./rule-form";
import { RuleMark } from "./rule-mark";
import { problemsOf } from "./rule-problems";
import { RuleSentence } from "./rule-sentence";

type Props = {
  rule: Rule;
  index: number;
  saved: Policy;
  unsaved: boolean;
  refusals: FieldError[];
  open: boolean;
  onToggle(): void;
  onChange(rule: Rule): void;
  onRemove(): void;
};

/** A rule's sentence, which opens into its form. */
export function RuleRow({ rule, index, saved, unsaved, refusals, open, onToggle, onChange, onRemove }: Props) {
  const isAdmin = useHasRole("admin");
  const row = useRef<HTMLLIElement>(null);
  const [checking, setChecking] = useState(false);
  const refused = useFieldProblem(`rules.${index}`);
  const { icon: Icon, tone } = ROUTE_LOOKS[rule.effect === "ask" ? "review" : rule.effect];
  function finish() {
    const isValid = problemsOf(rule).length === 0;
    flushSync(() => setChecking(!isValid));
    row.current?.querySelector<HTMLElement>(isValid ? "button" : "[aria-invalid=true]")?.focus();
    if (isValid) onToggle();
  }
  return (
    <li ref={row} aria-label={`Rule ${index + 1}`} className={clsx("group", open ? "bg-panel" : "hover:bg-panel")}>
      <div className="flex items-start gap-1 pr-1">
        <button
          type="button"
          aria-expanded={open}
          className="flex min-w-0 flex-1 items-start gap-2 p-2 text-left text-sm -outline-offset-1!"
          onClick={onToggle}
        >
          <span className="min-w-4 shrink-0 text-right text-muted text-xs tabular-nums leading-5">{index + 1}</span>
          <Icon className={clsx("mt-[3px] size-3.5", TONE_TEXT[tone])} />
          <span className="min-w-0 flex-1">
            <RuleSentence rule={rule} />
            {rule.note && !open && (
              <span className="block text-muted text-xs wrap-anywhere">
                <Marked text={rule.note} />
              </span>
            )}
          </span>
          {unsaved && <span className="shrink-0 text-muted text-xs leading-5">Unsaved</span>}
        </button>
        {isAdmin && (
          <SteadyButton
            variant="quiet"
            size="icon"
            className={clsx("md:mt-1", !open && "not-group-focus-within:not-group-hover:pointer-fine:opacity-0")}
            aria-label={`Remove rule ${index + 1}`}
            onClick={onRemove}
          >
            <Trash2 />
          </SteadyButton>
        )}
      </div>
      <div className="grid grid-cols-1 gap-1.5 px-2 pb-2 empty:hidden md:px-8">
        {open ? (
          <form
            noValidate
            onSubmit={(event) => {
              event.preventDefault();
              finish();
            }}
          >
            <fieldset disabled={!isAdmin} className="grid min-w-0 grid-cols-1 gap-1 pb-1">
              <RuleForm
                rule={rule}
                problems={refusals.length === 0 && checking ? problemsOf(rule) : refusals}
                onChange={onChange}
              />
              {isAdmin && (
                <Button type="submit" className="justify-self-end">
                  Done <Kbd>↵</Kbd>
                </Button>
              )}
            </fieldset>
          </form>
        ) : (
          <ProblemText>{refused}</ProblemText>
        )}
        <RuleMark rule={rule} saved={saved} detailed={open} />
      </div>
    </li>
  );
}
