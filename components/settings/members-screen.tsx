"use client";

import { useState } from "react";
import { Ago } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { FieldProblem, FormFailure } from "@/components/ui/field-errors";
import { Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Section } from "@/components/ui/page";
import { Failure, Pending } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole, useProject, useViewer } from "@/lib/client/viewer";
import type { Invitation, Member } from "@/lib/contract/members";
import type { Role } from "@/lib/contract/projects";
import { ROLE_TEXT } from "@/lib/wording/labels";
import { AddMember } from "./add-member";
import { GroupRoles } from "./group-roles";
import { NewLinkDialog, RenameDialog } from "./member-dialogs";
import { RoleSelect } from "./role-select";
import { SettingsPage } from "./settings-page";

export function MembersScreen() {
  const isAdmin = useHasRole("admin");
  const { sso } = useViewer();
  const query = useResource(resources.members(useProject()));
  const [role, setRole] = useState<Role>("supervisor");
  const [invitation, setInvitation] = useState<Invitation>();
  // The form is emptied only by an invitation that worked.
  const [invited, setInvited] = useState<string>();
  const invite = useAction("invite", {
    onSuccess(made) {
      setInvitation(made);
      setInvited(made.url);
    },
  });
  const twinsOf = ({ id, email }: Member) =>
    query.data?.items.filter(
      (other) => other.id !== id && other.role && email && other.email?.toLowerCase() === email.toLowerCase(),
    ) ?? [];
  const list = (inProject: boolean) => {
    const people = query.data?.items.filter((member) => Boolean(member.role) === inProject) ?? [];
    return (
      people.length > 0 && (
        <ul className="divide-y border-y">
          {people.map((member) => (
            <MemberRow key={member.id} member={member} twins={twinsOf(member)} onLink={setInvitation} />
          ))}
        </ul>
      )
    );
  };
  const others = list(false);

  return (
    <SettingsPage>
      <Section
        title="Members"
        about="A viewer reads everything. A supervisor also decides, pauses and stops. An admin also changes settings."
      >
        {query.data ? list(true) : <Pending query={query} />}
      </Section>
      {isAdmin && (
        <Section title="Invite by link" about="For someone without SSO. The link works once, for a week.">
          <Form
            key={invited}
            error={invite.error}
            className="flex flex-wrap gap-1.5"
            onValues={({ name = "", email }) => invite.run({ name, email, role })}
          >
            <Input
              required
              name="name"
              maxLength={100}
              aria-label="Name"
              placeholder="Name"
              className="flex-1 basis-36"
            />
            <Input
              name="email"
              type="email"
              aria-label="E-mail"
              placeholder="E-mail (optional)"
              className="flex-1 basis-36"
            />
            <RoleSelect aria-label="Role of the invited" value={role} onChange={setRole} />
            <Button type="submit" size="field" disabled={invite.isPending}>
              Invite
            </Button>
            <FieldProblem path="name" />
            <FieldProblem path="email" />
            <div className="basis-full empty:hidden">
              <FormFailure error={invite.error} />
            </div>
          </Form>
        </Section>
      )}
      {isAdmin && query.data && <AddMember people={query.data.items} />}
      {isAdmin && sso && (
        <Section
          title="SSO groups"
          about="Members of a group, or holders of an app role, get the role. A person's groups are read at each sign-in."
        >
          <GroupRoles />
        </Section>
      )}
      {others && <Section title="Without a role here">{others}</Section>}
      {invitation && (
        <Dialog title="Send them this link" shownOnce onClose={() => setInvitation(undefined)}>
          <p className="text-soft">Whoever opens it first signs in as them, so send it privately.</p>
          <CopyBlock text={invitation.url} />
        </Dialog>
      )}
    </SettingsPage>
  );
}

type RowProps = {
  member: Member;
  /** Other members with the same address. */
  twins: Member[];
  onLink(invitation: Invitation): void;
};

function MemberRow({ member, twins, onLink }: RowProps) {
  const { id, name, email, role, source, sso, groups_ignored, last_signed_in_at } = member;
  const isAdmin = useHasRole("admin");
  const editable = isAdmin && source !== "install";
  const { person } = useViewer();
  const leavesInstall = source === "install" && sso && person.isAdmin;
  const change = useAction("setRole");
  const restore = useAction("restoreMember");
  const [dialog, setDialog] = useState<"rename" | "link">();
  const close = () => setDialog(undefined);
  const origin =
    source === "install" ? "Admin of the install" : source === "group" ? "By an SSO group" : sso ? "SSO" : "Invited";
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-1.5 gap-y-1 py-2">
      <div className="min-w-0 flex-1 basis-56">
        <p className="truncate font-medium text-sm">{name}</p>
        <p className="truncate text-muted text-xs">
          {[email, origin].filter(Boolean).join(" · ")}
          {last_signed_in_at ? (
            <>
              {" "}
              · Signed in <Ago at={last_signed_in_at} />
            </>
          ) : (
            role && " · Never signed in"
          )}
        </p>
        {groups_ignored && isAdmin && (
          <p className="text-muted text-xs">Was removed, so their SSO groups give nothing here.</p>
        )}
        {twins.length > 0 && (
          <p className="text-amber text-xs wrap-anywhere">
            Has the same address as {twins.map((twin) => twin.name).join(" and ")}, so they count as one voter.
          </p>
        )}
      </div>
      <div className="ml-auto flex flex-wrap items-center justify-end sm:gap-1.5">
        {role && (editable || person.isAdmin) && (
          <Button variant="quiet" aria-label={`Rename ${name}`} onClick={() => setDialog("rename")}>
            Rename
          </Button>
        )}
        {editable && role && !sso && id !== person.id && (
          <Button variant="quiet" aria-label={`New link for ${name}`} onClick={() => setDialog("link")}>
            New link
          </Button>
        )}
        {editable && groups_ignored && (
          <ConfirmButton
            quiet
            label={`Restore ${name}`}
            question={`Restore ${name}?`}
            consequence="Their SSO groups give them roles and teams again."
            confirm="Restore"
            onConfirm={() => restore.run(id)}
          >
            Restore
          </ConfirmButton>
        )}
        {(editable || leavesInstall) && role && (
          <ConfirmButton
            quiet
            label={`Remove ${name}`}
            question={`Remove ${name} from ${leavesInstall ? "every project" : "this project"}?`}
            consequence={`They lose access at once.${sso ? " No SSO group gives it back, unless an admin restores them." : ""}`}
            confirm="Remove"
            onConfirm={() => change.run(id, null)}
          >
            Remove
          </ConfirmButton>
        )}
        {editable && source !== "group" ? (
          <RoleSelect
            aria-label={`Role of ${name}`}
            none={role ? undefined : "No role"}
            value={role ?? ""}
            onChange={(next) => change.run(id, next)}
          />
        ) : (
          <span className="text-sm text-soft md:w-32 md:px-2.5">{role && ROLE_TEXT[role]}</span>
        )}
      </div>
      <div className="basis-full empty:hidden">
        <Failure error={change.error ?? restore.error} />
      </div>
      {dialog === "rename" && <RenameDialog member={member} onClose={close} />}
      {dialog === "link" && <NewLinkDialog member={member} onClose={close} onLink={onLink} />}
    </li>
  );
}
