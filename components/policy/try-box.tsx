"use client";

import { Command } from "@/components/call/command";
import { Concerns } from "@/components/call/concerns";
import { Button } from "@/components/ui/button";
import { FormFailure } from "@/components/ui/field-errors";
import { Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { useAction } from "@/lib/client/actions";
import type { Rule } from "@/lib/contract/policy";
import { CLASS_TEXT } from "@/lib/wording/labels";
import { RouteStatus } from "./route-status";

export function TryBox({ rules }: { rules: Rule[] }) {
  const trial = useAction("tryCommand");
  const [asked] = trial.variables ?? [];
  // A result under other rules would mislead.
  const result = asked?.rules === rules ? trial.data : undefined;
  return (
    <>
      <Form
        className="grid grid-cols-[1fr_1fr_auto] gap-1.5"
        onValues={({ command = "", cwd, agent }) => trial.run({ command, cwd, agent, rules })}
      >
        <Input
          required
          name="command"
          aria-label="Command to try"
          placeholder="git push origin main"
          autoCapitalize="off"
          spellCheck={false}
          className="col-span-3 font-mono"
        />
        <Input name="cwd" aria-label="Workspace folder" placeholder="Workspace folder" autoCapitalize="off" />
        <Input name="agent" aria-label="As agent" placeholder="As agent" autoCapitalize="off" />
        <Button type="submit" size="field" disabled={trial.isPending}>
          Try
        </Button>
      </Form>
      <FormFailure error={trial.error} />
      <div role="status" className="grid grid-cols-1 gap-2 empty:hidden">
        {asked && result && (
          <>
            <p className="flex flex-wrap items-center gap-x-3">
              <RouteStatus route={result.route} />
              <span className="text-sm text-soft">
                {CLASS_TEXT[result.class]}
                {result.rule !== null && `; decided by rule ${result.rule + 1}`}
              </span>
            </p>
            <Command
              text={asked.command}
              marks={result.risks.flatMap(({ span, covered_by }) => (span && !covered_by ? [span] : []))}
            />
            <Concerns concerns={result.risks} />
            {result.grant && (
              <p className="text-muted text-sm wrap-anywhere">A grant would be on offer: {result.grant}.</p>
            )}
            {result.grant && !asked.cwd && rules.some(({ scope }) => scope) && (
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
