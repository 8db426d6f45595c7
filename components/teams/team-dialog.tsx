"use client";

import { useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, SearchInput } from "@/components/ui/fields";
import { Field, Form, linesOf, Submit, TextField } from "@/components/ui/form";
import { Pending } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { ApiError, useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject, useViewer } from "@/lib/client/viewer";
import type { Member } from "@/lib/contract/members";
import type { Team } from "@/lib/contract/teams";

type Props = { name: string; isNew: boolean; teams: Team[]; onClose(): void };

export function TeamDialog({ name: given, isNew, teams, onClose }: Props) {
  const { sso } = useViewer();
  const query = useResource(resources.members(useProject()));
  const save = useAction("saveTeam", { onSuccess: onClose });
  const [taken, setTaken] = useState<Error | null>(null);
  // Only what was touched is kept, so that saving does not undo what another admin has changed meanwhile.
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  const [typedGroups, setTypedGroups] = useState<string>();
  const team = isNew ? undefined : teams.find(({ name }) => name === given);
  const people = query.data?.items.filter(({ role }) => role) ?? [];
  const members = people.map(({ id }) => id).filter((id) => ticked[id] ?? team?.members.includes(id));
  const groups = typedGroups ?? team?.groups.join("\n") ?? "";
  const error = taken ?? save.error;

  function onValues({ name = given }: { name?: string }) {
    const message = "There is a team with this name already.";
    const isTaken = isNew && teams.some((each) => each.name === name);
    setTaken(isTaken ? new ApiError("invalid", message, [{ path: "name", message }]) : null);
    if (!isTaken) save.run(name, { members, groups: linesOf(groups) });
  }
  return (
    <Dialog title={isNew ? "Add a team" : `Edit “${given}”`} onClose={onClose}>
      {query.data ? (
        <Form className="grid grid-cols-1 gap-3" error={error} onValues={onValues}>
          {isNew && (
            <Field
              required
              autoFocus
              name="name"
              label="Name"
              maxLength={100}
              placeholder="finance"
              defaultValue={given}
            />
          )}
          <MemberChoices people={people} members={members} onTick={(id, is) => setTicked({ ...ticked, [id]: is })} />
          {(sso || Boolean(team?.groups.length)) && (
            <TextField
              name="groups"
              label="SSO groups, one on each line"
              hint="Supervisors in these groups belong to the team too. A person's groups are read at each sign-in."
              autoCapitalize="off"
              value={groups}
              onChange={(event) => setTypedGroups(event.target.value)}
            />
          )}
          <Submit action={{ error, isPending: save.isPending }}>{isNew ? "Add team" : "Save"}</Submit>
        </Form>
      ) : (
        <Pending query={query} />
      )}
    </Dialog>
  );
}

const SEARCH_FROM = 9;

type ChoicesProps = { people: Member[]; members: string[]; onTick(id: string, isMember: boolean): void };

function MemberChoices({ people, members, onTick }: ChoicesProps) {
  const [search, setSearch] = useState("");
  const shown = people.filter(({ name, email }) =>
    `${name} ${email ?? ""}`.toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <fieldset className="grid min-w-0 grid-cols-1 gap-1">
      <legend className="caption mb-1">Members</legend>
      {people.length >= SEARCH_FROM && (
        <SearchInput
          aria-label="Find a person"
          placeholder="Find a person"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      <div className="-mx-1 max-h-60 overflow-y-auto px-1 text-sm">
        {shown.map(({ id, name, email, role }) => (
          <Checkbox key={id} checked={members.includes(id)} onChange={(event) => onTick(id, event.target.checked)}>
            {name}{" "}
            <span className="text-muted text-xs">
              {[email, role === "viewer" && "A viewer cannot approve"].filter(Boolean).join(" · ")}
            </span>
          </Checkbox>
        ))}
        {shown.length === 0 && <p className="py-1 text-muted">Nobody matches.</p>}
      </div>
    </fieldset>
  );
}
