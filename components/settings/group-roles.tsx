"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { FormFailure, ProblemText } from "@/components/ui/field-errors";
import { Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Pending } from "@/components/ui/states";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { Role } from "@/lib/contract/projects";
import { RoleSelect } from "./role-select";

export function GroupRoles() {
  const query = useResource(resources.groups(useProject()));
  const save = useAction("saveGroups");
  const [role, setRole] = useState<Role>("supervisor");
  const [repeated, setRepeated] = useState<string>();
  if (!query.data) return <Pending query={query} />;
  const { groups } = query.data;
  function add(group: string) {
    const isMapped = groups.some((row) => row.group === group);
    setRepeated(isMapped ? group : undefined);
    if (!isMapped) save.run({ groups: [...groups, { group, role }] });
  }
  return (
    <>
      <ul className="divide-y border-y empty:hidden">
        {groups.map(({ group, role }, index) => (
          <li key={group} className="flex items-center gap-1.5 py-2">
            <span className="min-w-0 flex-1 font-mono text-sm wrap-anywhere">{group}</span>
            <SteadyButton
              variant="quiet"
              disabled={save.isPending}
              aria-label={`Remove ${group}`}
              onClick={() => save.run({ groups: groups.toSpliced(index, 1) })}
            >
              Remove
            </SteadyButton>
            <RoleSelect
              aria-label={`Role of ${group}`}
              value={role}
              onChange={(role) => save.run({ groups: groups.with(index, { group, role }) })}
            />
          </li>
        ))}
      </ul>
      <Form key={groups.length} className="flex gap-1.5" onValues={({ group = "" }) => add(group)}>
        <Input
          required
          name="group"
          aria-label="Group"
          placeholder="Group, exactly as the provider sends it"
          autoCapitalize="off"
          className="flex-1"
        />
        <RoleSelect aria-label="Role of the group" value={role} onChange={setRole} />
        <Button type="submit" size="field" disabled={save.isPending}>
          Add
        </Button>
      </Form>
      {groups.some(({ group }) => group === repeated) && (
        <ProblemText>{`${repeated} already gives a role. Change it in the list above.`}</ProblemText>
      )}
      <FormFailure error={save.error} />
    </>
  );
}
