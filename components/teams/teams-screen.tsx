"use client";

import { Plus, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { SettingsPage } from "@/components/settings/settings-page";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { Section } from "@/components/ui/page";
import { Failure, Pending } from "@/components/ui/states";
import { Notice, Status } from "@/components/ui/status";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useTeams } from "@/lib/client/teams";
import { useHasRole, useProject } from "@/lib/client/viewer";
import type { Team } from "@/lib/contract/teams";
import { plural } from "@/lib/text/plain";
import { TeamDialog } from "./team-dialog";

export function TeamsScreen() {
  const isAdmin = useHasRole("admin");
  const query = useTeams();
  const policy = useResource(resources.policy(useProject())).data;
  // Kept outside the rows, so that typed work survives if someone else removes the team.
  const [dialog, setDialog] = useState<{ name: string; isNew: boolean }>();
  const teams = query.data?.items;
  const named = policy?.rules.flatMap(({ approvers = [] }) => [...new Set(approvers)]) ?? [];
  const missing = teams ? [...new Set(named)].filter((name) => !teams.some((team) => team.name === name)) : [];
  const add = (name: string) => setDialog({ name, isNew: true });
  return (
    <SettingsPage>
      <Section
        title="Teams"
        about="A rule can name a team as its approvers. Only its members may then approve those calls, and any supervisor may refuse."
      >
        {missing.map((name) => (
          <Notice
            key={name}
            tone="amber"
            icon={TriangleAlert}
            action={
              isAdmin && (
                <Button aria-label={`Create ${name}`} onClick={() => add(name)}>
                  Create
                </Button>
              )
            }
          >
            A rule names the team {name}, which does not exist.
          </Notice>
        ))}
        {!teams ? (
          <Pending query={query} />
        ) : teams.length === 0 ? (
          <p className="text-muted text-sm">
            No teams yet. Make one, such as finance, and name it in a rule under Policy.
          </p>
        ) : (
          <ul className="divide-y border-y">
            {teams.map((team) => (
              <TeamRow
                key={team.name}
                team={team}
                rules={named.filter((name) => name === team.name).length}
                onEdit={() => setDialog({ name: team.name, isNew: false })}
              />
            ))}
          </ul>
        )}
        {isAdmin && teams && (
          <Button className="justify-self-start" onClick={() => add("")}>
            <Plus className="size-3.5" />
            Add a team
          </Button>
        )}
      </Section>
      {dialog && <TeamDialog {...dialog} teams={teams ?? []} onClose={() => setDialog(undefined)} />}
    </SettingsPage>
  );
}

function TeamRow({ team: { name, groups, approvers }, rules, onEdit }: { team: Team; rules: number; onEdit(): void }) {
  const isAdmin = useHasRole("admin");
  const remove = useAction("removeTeam");
  const use = rules > 0 ? `Named in ${plural(rules, "rule")}` : "Named in no rule";
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-1.5 gap-y-1 py-2">
      <div className="min-w-0 flex-1 basis-48">
        <p className="truncate font-medium text-sm">{name}</p>
        {approvers.length > 0 ? (
          <p className="line-clamp-2 text-sm text-soft wrap-anywhere">
            {approvers.map((person) => person.name).join(", ")}
          </p>
        ) : (
          <Status tone="amber" icon={TriangleAlert} className="text-sm">
            No supervisor is in it
          </Status>
        )}
        <p className="text-muted text-xs wrap-anywhere">
          {use}
          {groups.length > 0 && ` · Follows ${groups.join(", ")}`}
        </p>
      </div>
      {isAdmin && (
        <div className="ml-auto flex items-center gap-1.5">
          <ConfirmButton
            quiet
            label={`Remove ${name}`}
            question={`Remove the team “${name}”?`}
            consequence={
              rules > 0
                ? `It is named in ${plural(rules, "rule")}. Calls that need it cannot be approved until you change that, or make the team again.`
                : "Its members keep their roles."
            }
            confirm="Remove"
            onConfirm={() => remove.run(name)}
          >
            Remove
          </ConfirmButton>
          <Button variant="quiet" aria-label={`Edit ${name}`} onClick={onEdit}>
            Edit
          </Button>
        </div>
      )}
      <div className="basis-full empty:hidden">
        <Failure error={remove.error} />
      </div>
    </li>
  );
}
