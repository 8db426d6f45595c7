import { ChevronDown } from "lucide-react";
import { useId, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ProblemText } from "@/components/ui/field-errors";
import { Field, Form } from "@/components/ui/form";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { Rule } from "@/lib/contract/policy";
import { problemsOf } from "./rule-problems";
import { RuleSentence } from "./rule-sentence";
import { argumentsOf, Suggestions, useSeenTools } from "./seen-tools";
import { STARTING_POINTS, type StartingPoint } from "./starting-points";

type Props = { onAdd(rules: Rule[]): void };

export function StartingPointMenu({ onAdd }: Props) {
  const [chosen, setChosen] = useState<StartingPoint>();
  return (
    <>
      <Menu
        trigger={
          <Button variant="quiet">
            Starting points
            <ChevronDown className="size-3.5" />
          </Button>
        }
      >
        {Object.values(STARTING_POINTS).map((point) => (
          <MenuItem key={point.name} onSelect={() => setChosen(point)}>
            {point.name}
          </MenuItem>
        ))}
      </Menu>
      {chosen && <StartingPointDialog point={chosen} onAdd={onAdd} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function StartingPointDialog({ point, onAdd, onClose }: Props & { point: StartingPoint; onClose(): void }) {
  const [filled, setFilled] = useState({
    tool: "",
    amount: "",
    domain: "",
    ...Object.fromEntries(point.blanks.map(({ name, usual = "" }) => [name, usual])),
  });
  const [problem, setProblem] = useState("");
  const id = useId();
  const seen = useSeenTools();
  const rules = point.rules(filled);
  function add() {
    const [first] = rules.flatMap(problemsOf);
    if (first) return setProblem(first.message);
    onAdd(rules);
    onClose();
  }
  return (
    <Dialog title={point.name} onClose={onClose}>
      <Form className="grid grid-cols-1 gap-4" onValues={add}>
        <p className="text-soft">{point.about} You can change each rule before you save.</p>
        <div className="grid gap-2 empty:hidden sm:grid-cols-2">
          {point.blanks.map(({ name, label }) => (
            <Field
              key={name}
              required
              label={label}
              list={id + name}
              value={filled[name]}
              onChange={({ target }) => {
                setProblem("");
                setFilled({ ...filled, [name]: target.value.trim() });
              }}
            />
          ))}
        </div>
        <Suggestions id={`${id}tool`} values={seen.map(({ tool }) => tool)} />
        <Suggestions id={`${id}amount`} values={argumentsOf(seen, filled.tool)} />
        <ProblemText>{problem}</ProblemText>
        <ul className="divide-y border-y text-sm">
          {rules.map((rule, index) => (
            <li key={index} className="py-2">
              <RuleSentence rule={rule} />
            </li>
          ))}
        </ul>
        <Button type="submit" size="large" variant="primary" className="justify-self-end">
          Add to the draft
        </Button>
      </Form>
    </Dialog>
  );
}
