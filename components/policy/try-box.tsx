"use client";

import { useId, useState } from "react";
import { Button } from "@/components/ui/button";
import { FormFailure } from "@/components/ui/field-errors";
import { Input, Textarea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Tabs } from "@/components/ui/tabs";
import { useAction } from "@/lib/client/actions";
import type { Rule } from "@/lib/contract/policy";
import { findTool, Suggestions, useSeenTools } from "./seen-tools";
import { TrialResult } from "./trial-result";

const AS_TYPED = { autoCapitalize: "off", autoComplete: "off", autoCorrect: "off", spellCheck: false };

export function TryBox({ rules }: { rules: Rule[] }) {
  const isForBusiness = rules.some(({ when }) => when) && !rules.some(({ command }) => command);
  const [kind, setKind] = useState<"command" | "tool">(isForBusiness ? "tool" : "command");
  const [typed, setTyped] = useState({ command: "", tool: "", args: "", cwd: "", agent: "" });
  const toolList = useId();
  const seen = useSeenTools();
  const example = kind === "tool" && findTool(seen, typed.tool)?.example_json;
  const trial = useAction("tryCall");
  const [asked] = trial.variables ?? [];
  // A result for another call, or under other rules, would mislead.
  const isCurrent = asked?.rules === rules;
  function type(changes: Partial<typeof typed>) {
    trial.reset();
    setTyped({ ...typed, ...changes });
  }
  const bind = (name: keyof typeof typed) => ({
    ...AS_TYPED,
    name,
    value: typed[name],
    onChange: ({ target }: { target: { value: string } }) => type({ [name]: target.value }),
  });
  return (
    <>
      <Tabs
        options={[
          ["command", "A command"],
          ["tool", "Any tool"],
        ]}
        value={kind}
        onChange={(chosen) => {
          trial.reset();
          setKind(chosen);
        }}
      />
      <Form
        className="grid grid-cols-[1fr_1fr_auto] gap-1.5"
        onValues={({ command, tool = "Bash", args = "{}", cwd, agent }) =>
          trial.run({ tool, args_json: kind === "tool" ? args : JSON.stringify({ command }), cwd, agent, rules })
        }
      >
        {kind === "command" ? (
          <Input
            required
            aria-label="Command to try"
            placeholder="git push origin main"
            className="col-span-3 font-mono"
            {...bind("command")}
          />
        ) : (
          <>
            <div className="col-span-3 flex gap-1.5">
              <Input
                required
                aria-label="Tool to try"
                placeholder="Tool"
                list={toolList}
                className="flex-1"
                {...bind("tool")}
              />
              {example && (
                <Button size="field" onClick={() => type({ args: example })}>
                  Use a recent call
                </Button>
              )}
            </div>
            <Textarea
              aria-label="Arguments, as JSON"
              placeholder='{"amount": 4800}'
              className="col-span-3 max-h-60 min-h-14 font-mono"
              {...bind("args")}
            />
            <Suggestions id={toolList} values={seen.map(({ tool }) => tool)} />
          </>
        )}
        <Input aria-label="In folder" placeholder="In folder" {...bind("cwd")} />
        <Input aria-label="As agent" placeholder="As agent" {...bind("agent")} />
        <Button type="submit" size="field" disabled={trial.isPending}>
          Try
        </Button>
      </Form>
      <FormFailure error={isCurrent ? trial.error : null} />
      <div role="status" className="grid grid-cols-1 gap-2 empty:hidden">
        {isCurrent && trial.data && (
          <>
            <TrialResult
              trial={trial.data}
              rules={rules}
              command={kind === "command" ? typed.command.trim() : undefined}
            />
            {trial.data.grant && !asked.cwd && rules.some(({ scope }) => scope) && (
              <p className="text-muted text-sm">
                A rule from a grant or a suggestion may hold in one folder only. Give that folder to try it.
              </p>
            )}
          </>
        )}
      </div>
    </>
  );
}
