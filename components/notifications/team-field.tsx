"use client";

import { useId } from "react";
import { FieldProblem } from "@/components/ui/field-errors";
import { Select } from "@/components/ui/fields";
import { useTeams } from "@/lib/client/teams";

type Props = { team: string | null | undefined; onChange(team: string | null): void };

export function TeamField({ team, onChange }: Props) {
  const id = useId();
  const names = useTeams().data?.items.map(({ name }) => name) ?? [];
  const offered = team && !names.includes(team) ? [...names, team] : names;
  if (offered.length === 0) return null;
  return (
    <div className="grid grid-cols-1 gap-1">
      <label htmlFor={id} className="caption">
        Belongs to
      </label>
      <Select
        id={id}
        none="The whole project"
        value={team ?? ""}
        options={offered.map((name) => [name, `The team ${name}`])}
        onChange={(name) => onChange(name || null)}
      />
      <FieldProblem path="team" />
      <p className="text-muted text-xs">
        {team
          ? "It gets only the reviews that wait for this team."
          : "It gets the reviews that reach no team's own channel."}
      </p>
    </div>
  );
}
