"use client";

import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Form, Submit } from "@/components/ui/form";
import { Section } from "@/components/ui/page";
import { Pending } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useViewer } from "@/lib/client/viewer";
import { type Account, PASSWORD_LENGTH } from "@/lib/contract/account";

export function PasswordSection() {
  const { lacksWayBack } = useViewer();
  const query = useResource(resources.account());
  const [dialog, setDialog] = useState<"set" | "remove">();
  const close = () => setDialog(undefined);
  const account = query.data;
  if (!account) return <Pending query={query} />;
  if (account.sso) return null;
  const { username } = account;
  return (
    <Section title="Password" about="With a password, you can sign in on any device without a link.">
      {username && (
        <p className="text-sm wrap-anywhere">
          You sign in as <strong className="font-medium">{username}</strong>.
        </p>
      )}
      {!username && lacksWayBack && (
        <Notice tone="amber" icon={TriangleAlert}>
          You have no password. Once your sessions end, you will need a new link from an admin.
        </Notice>
      )}
      <div className="flex gap-2">
        <Button onClick={() => setDialog("set")}>{username ? "Change password" : "Set a password"}</Button>
        {username && <Button onClick={() => setDialog("remove")}>Remove password</Button>}
      </div>
      {dialog === "set" && <PasswordDialog account={account} onClose={close} />}
      {dialog === "remove" && <RemovalDialog account={account} onClose={close} />}
    </Section>
  );
}

type DialogProps = { account: Account; onClose(): void };

function PasswordDialog({ account, onClose }: DialogProps) {
  const save = useAction("setPassword", { onSuccess: onClose });
  return (
    <Dialog title={account.username ? "Change your password" : "Set a password"} onClose={onClose}>
      <Form
        error={save.error}
        className="grid grid-cols-1 gap-4"
        onValues={({ username = "", password = "", current }) => save.run({ username, password, current })}
      >
        <Field
          required
          name="username"
          label={account.email ? "E-mail or username" : "Username"}
          autoComplete="username"
          defaultValue={account.username ?? account.email ?? ""}
        />
        {account.password_locked && <CurrentPasswordField />}
        <Field
          required
          name="password"
          type="password"
          label="New password"
          autoComplete="new-password"
          maxLength={PASSWORD_LENGTH.max}
          hint={`At least ${PASSWORD_LENGTH.min} characters.${account.username ? " Your other devices will be signed out." : ""}`}
        />
        <Submit action={save}>Save password</Submit>
      </Form>
    </Dialog>
  );
}

function RemovalDialog({ account, onClose }: DialogProps) {
  const remove = useAction("removePassword", { onSuccess: onClose });
  return (
    <Dialog title="Remove your password?" onClose={onClose}>
      <Form error={remove.error} className="grid grid-cols-1 gap-4" onValues={({ current }) => remove.run(current)}>
        <p className="text-soft">You stay signed in, but will need a link to sign in again.</p>
        {account.password_locked && <CurrentPasswordField />}
        <Submit action={remove}>Remove</Submit>
      </Form>
    </Dialog>
  );
}

function CurrentPasswordField() {
  return (
    <Field
      required
      name="current"
      type="password"
      label="Current password"
      autoComplete="current-password"
      maxLength={PASSWORD_LENGTH.max}
    />
  );
}
