"use client";

import { Dialog } from "@/components/ui/dialog";
import { Checkbox } from "@/components/ui/fields";
import { Field, Form, Submit } from "@/components/ui/form";
import { useAction } from "@/lib/client/actions";
import type { Invitation, Member } from "@/lib/contract/members";

type Props = { member: Member; onClose(): void };

export function RenameDialog({ member, onClose }: Props) {
  const rename = useAction("renameMember", { onSuccess: onClose });
  return (
    <Dialog title={`Rename ${member.name}`} onClose={onClose}>
      <Form
        error={rename.error}
        className="grid grid-cols-1 gap-4"
        onValues={({ name = "" }) => rename.run(member.id, name)}
      >
        <Field required name="name" label="New name" maxLength={100} defaultValue={member.name} />
        <Submit action={rename}>Rename</Submit>
      </Form>
    </Dialog>
  );
}

export function NewLinkDialog({ member, onClose, onLink }: Props & { onLink(invitation: Invitation): void }) {
  const reinvite = useAction("reinvite", {
    onSuccess(invitation) {
      onClose();
      onLink(invitation);
    },
  });
  return (
    <Dialog title={`Make a new link for ${member.name}?`} onClose={onClose}>
      <Form
        className="grid grid-cols-1 gap-4"
        onValues={({ reset }) => reinvite.run(member.id, { keep_access: !reset })}
      >
        <p className="text-soft">Their earlier links stop working.</p>
        <Checkbox name="reset">
          Also end their sessions, tokens, keys and password, because a device or the password was lost, or a link
          leaked
        </Checkbox>
        <Submit action={reinvite}>Make a link</Submit>
      </Form>
    </Dialog>
  );
}
