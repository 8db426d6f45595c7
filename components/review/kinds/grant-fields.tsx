"use client";

import type { ReactNode } from "react";
import { Marked } from "@/components/text/marked";
import { Input, Select } from "@/components/ui/fields";
import { type Bound, boundOf, isAmount, isUses, type TermsDraft, withBound, withTotal } from "@/lib/client/grant-terms";
import { Condition } from "@/lib/contract/conditions";
import type { Bounds } from "@/lib/contract/grants";
import type { Stake } from "@/lib/grants/stakes";
import { sameJson } from "@/lib/text/json";
import { asText, oneLine } from "@/lib/text/plain";
import { describeTest } from "@/lib/wording/conditions";

const MAX_REFERENCES = 2;
const MAX_SINGLED_OUT = 10;
const MAX_OPTION_LENGTH = 60;

type Terms = { terms: TermsDraft; onChange(terms: TermsDraft): void };

function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label className="grid min-w-0 grid-cols-1 content-end gap-0.5">
      <span className="text-muted text-xs wrap-anywhere">
        <Marked text={label} code />
      </span>
      {children}
    </label>
  );
}

type AmountProps = { label: string; value: unknown; usual: unknown; onChange(typed: string | undefined): void };

/** Typing the default again takes the term back. */
function AmountField({ label, value, usual, onChange }: AmountProps) {
  const shown = String(value ?? usual);
  return (
    <Field label={label}>
      <Input
        inputMode="decimal"
        value={shown}
        aria-invalid={!isAmount(shown)}
        onFocus={(event) => event.target.select()}
        onChange={({ target }) => onChange(target.value.trim() === String(usual) ? undefined : target.value.trim())}
      />
    </Field>
  );
}

/** What an argument could be held to, besides its default: one of its values, or the domains of its addresses. */
function alternativesFor({ arg, values }: Stake): Condition[] {
  const domains = values.map((value) =>
    typeof value === "string" ? /^[^\s@]+@([\w.-]+)$/.exec(value)?.[1] : undefined,
  );
  const ofDomain = domains.every(Boolean) ? [{ arg, op: "domain_in", value: [...new Set(domains)] }] : [];
  const singly = [...new Set(values)].slice(0, MAX_SINGLED_OUT).map((value) => ({ arg, op: "eq", value }));
  return [...singly, ...ofDomain].flatMap((each) => Condition.safeParse(each).data ?? []);
}

function ChoiceField({ stake, usual, terms, onChange }: Terms & { stake: Stake; usual: Condition | undefined }) {
  const chosen = boundOf(terms, stake.arg);
  const others = stake.role === "site" ? [] : alternativesFor(stake).filter((each) => !sameJson(each, usual));
  const offered: Bound[] = [undefined, ...others, ...(usual ? ["any" as const] : [])];
  // Another approver may have set a bound through the API that is not on offer here.
  const choices = offered.some((each) => asText(each) === asText(chosen)) ? offered : [...offered, chosen];
  const describe = (bound: Bound = usual) =>
    bound && bound !== "any" ? oneLine(describeTest(bound), MAX_OPTION_LENGTH) : "is anything";
  return (
    <Field label={stake.arg}>
      <Select
        value={String(choices.findIndex((each) => asText(each) === asText(chosen)))}
        options={choices.map((each, index): [string, string] => [String(index), describe(each)])}
        onChange={(index) => onChange(withBound(terms, stake.arg, choices[Number(index)]))}
      />
    </Field>
  );
}

/** A field for each bound that a grant has by default, and for its uses. */
export function GrantFields({ stakes, usual, terms, onChange }: Terms & { stakes: Stake[]; usual?: Bounds }) {
  const usualFor = ({ arg }: Stake) => usual?.when.findLast((each) => each.arg === arg);
  const bounded = stakes.filter((stake) => stake.role !== "amount" && usualFor(stake));
  const references = stakes.filter((stake) => !usualFor(stake) && alternativesFor(stake).length === 1);
  return (
    <fieldset
      aria-label="Terms of the grant"
      className="grid w-full min-w-0 grid-cols-2 gap-2 py-1 sm:grid-cols-4 sm:pl-6"
    >
      {stakes
        .filter(({ role }) => role === "amount")
        .map((stake) => {
          const { arg } = stake;
          const chosen = boundOf(terms, arg);
          return chosen === "any" || (chosen && chosen.op !== "lte") ? (
            <ChoiceField key={arg} stake={stake} usual={usualFor(stake)} terms={terms} onChange={onChange} />
          ) : (
            <AmountField
              key={arg}
              label={`${arg}, at most`}
              value={chosen?.value}
              usual={usualFor(stake)?.value}
              onChange={(value) =>
                onChange(withBound(terms, arg, value === undefined ? value : { arg, op: "lte", value }))
              }
            />
          );
        })}
      {usual?.totals.map(({ arg, max }) => (
        <AmountField
          key={arg}
          label={`${arg}, in all`}
          value={terms.totals?.find((each) => each.arg === arg)?.max}
          usual={max}
          onChange={(typed) => onChange(withTotal(terms, arg, typed))}
        />
      ))}
      <Field label="Uses, at most">
        <Input
          inputMode="numeric"
          placeholder="No limit"
          value={terms.max_uses ?? ""}
          aria-invalid={!isUses(terms.max_uses)}
          onChange={({ target }) => onChange({ ...terms, max_uses: target.value.trim() })}
        />
      </Field>
      {[...bounded, ...references.slice(0, MAX_REFERENCES)].map((stake) => (
        <ChoiceField
          key={stake.role + stake.arg}
          stake={stake}
          usual={usualFor(stake)}
          terms={terms}
          onChange={onChange}
        />
      ))}
    </fieldset>
  );
}
