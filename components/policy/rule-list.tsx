import { Plus } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button";
import { SearchInput } from "@/components/ui/fields";
import { useHotkeys } from "@/lib/client/hotkeys";
import { useHasRole } from "@/lib/client/viewer";
import { MAX_RULES, type Policy, type Rule, ruleKey } from "@/lib/contract/policy";
import { plural } from "@/lib/text/plain";
import { rulesMissingFrom } from "@/lib/wording/policy-changes";
import { ruleSentence } from "@/lib/wording/rule-sentence";
import { refusalsOf } from "./rule-problems";
import { RuleRow } from "./rule-row";
import { StartingPointMenu } from "./starting-point-menu";

const PAGE = 50;
const FILTER_FROM = 8;

// Rules have no ids, and their places change when one is removed or another admin saves. An edit hands on its rule's id.
const ids = new WeakMap<Rule, number>();
let lastId = 0;
function idOf(rule: Rule): number {
  if (!ids.has(rule)) ids.set(rule, ++lastId);
  return ids.get(rule) as number;
}

const texts = new WeakMap<Rule, string>();
/** Its sentence, and what that leaves out: the note, the rest of a long list, and numbers without separators. */
function searchTextOf(rule: Rule): string {
  const values = rule.when?.map(({ value }) => value);
  if (!texts.has(rule)) texts.set(rule, [ruleSentence(rule), rule.note, values].join(" ").toLowerCase());
  return texts.get(rule) as string;
}

type Props = {
  rules: Rule[];
  saved: Policy;
  /** Why the server refused these rules, if it did. */
  error: Error | null;
  onChange(rules: Rule[]): void;
};

export function RuleList({ rules, saved, error, onChange }: Props) {
  const isAdmin = useHasRole("admin");
  const list = useRef<HTMLOListElement>(null);
  const filterField = useRef<HTMLInputElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const [filter, setFilter] = useState("");
  const [shownCount, setShownCount] = useState(PAGE);
  const [openId, setOpenId] = useState<number>();
  const savedKeys = useMemo(() => new Set(saved.rules.map(ruleKey)), [saved.rules]);
  const savedRules = useMemo(() => new Set(saved.rules), [saved.rules]);
  useHotkeys({ "/": () => filterField.current?.focus() });

  useEffect(() => {
    if (error) list.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  }, [error]);

  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const isFound = (rule: Rule) => words.every((word) => searchTextOf(rule).includes(word));
  const found = rules.filter(isFound);
  const page = new Set(found.slice(0, shownCount));
  const rows = rules.flatMap((rule, index) => {
    const open = idOf(rule) === openId;
    const unsaved = !savedRules.has(rule) && !savedKeys.has(ruleKey(rule));
    // Work in hand stays in sight, whatever the filter says.
    return open || unsaved || page.has(rule) ? { rule, index, open, unsaved } : [];
  });
  const hidden = found.length - rows.filter(({ rule }) => isFound(rule)).length;

  function add() {
    const rule: Rule = { effect: "ask" };
    flushSync(() => {
      setOpenId(idOf(rule));
      onChange([...rules, rule]);
    });
    list.current?.querySelector<HTMLElement>("form input[list]")?.focus();
  }
  function remove(index: number, place: number) {
    flushSync(() => onChange(rules.toSpliced(index, 1)));
    (list.current?.children[place]?.querySelector("button") ?? addButton.current)?.focus();
  }
  return (
    <>
      {(rules.length >= FILTER_FROM || filter) && (
        <div className="flex items-center gap-3">
          <SearchInput
            ref={filterField}
            aria-label="Filter the rules"
            placeholder="Filter the rules"
            hotkey="/"
            className="flex-1"
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
          />
          <p aria-live="polite" className="shrink-0 text-muted text-xs tabular-nums">
            {words.length > 0 && `${found.length.toLocaleString("en")} of `}
            {plural(rules.length, "rule")}
          </p>
        </div>
      )}
      <ol ref={list} className="divide-y border-y empty:hidden">
        {rows.map((row, place) => (
          <RuleRow
            key={idOf(row.rule)}
            {...row}
            saved={saved}
            refusals={refusalsOf(error, row.index)}
            onToggle={() => setOpenId(row.open ? undefined : idOf(row.rule))}
            onChange={(rule) => {
              ids.set(rule, idOf(row.rule));
              onChange(rules.with(row.index, rule));
            }}
            onRemove={() => remove(row.index, place)}
          />
        ))}
      </ol>
      {rows.length === 0 && (
        <p className="border-y py-4 text-center text-muted text-sm">
          {rules.length > 0
            ? "No rule has those words."
            : "No rules yet. Routine calls pass, and risky or unknown ones ask a person."}
        </p>
      )}
      <div className="flex flex-wrap items-center gap-2 empty:hidden">
        {isAdmin && (
          <>
            <Button ref={addButton} disabled={rules.length >= MAX_RULES} onClick={add}>
              <Plus className="size-3.5" />
              Add a rule
            </Button>
            <StartingPointMenu onAdd={(added) => onChange([...rules, ...rulesMissingFrom(added, rules)])} />
            {rules.length >= MAX_RULES && <p className="text-muted text-xs">This policy has no room for more rules.</p>}
          </>
        )}
        {hidden > 0 && (
          <Button variant="quiet" className="ml-auto" onClick={() => setShownCount(shownCount + PAGE)}>
            Show more ({hidden.toLocaleString("en")} left)
          </Button>
        )}
      </div>
    </>
  );
}
