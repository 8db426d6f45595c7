"use client";

import { useState } from "react";
import { Ago } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { FormFailure } from "@/components/ui/field-errors";
import { Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Pending } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useViewer } from "@/lib/client/viewer";
import type { CredentialSet, Issued } from "@/lib/contract/projects";
import { plural } from "@/lib/text/plain";

export const revoking = (name: string) => ({
  question: `Revoke “${name}”?`,
  consequence: "It stops working at once, and cannot be brought back.",
  confirm: "Revoke",
});

export function Credentials({ kind }: { kind: CredentialSet }) {
  const { person, project, publicUrl } = useViewer();
  const noun = kind === "token" ? "token" : "key";
  const query = useResource(resources.credentials(project.slug, kind));
  const [name, setName] = useState("");
  const [issued, setIssued] = useState<Issued>();
  const rotate = useAction("rotateCredential", { onSuccess: setIssued });
  const revoke = useAction("revokeCredential");
  const create = useAction("createCredential", {
    onSuccess(data) {
      setIssued(data);
      setName("");
    },
  });
  if (!query.data) return <Pending query={query} />;

  const inUse = query.data.items.filter(({ revoked_at }) => !revoked_at);
  const revoked = query.data.items.length - inUse.length;
  return (
    <>
      <ul className="divide-y border-y empty:hidden">
        {inUse.map(({ id, name, hint, last_used_at, owner, paused }) => (
          <li key={id} className="flex h-14 items-center gap-1">
            <div className="min-w-0 flex-1">
              <p className="truncate font-medium text-sm">{name}</p>
              <p className="truncate text-muted text-xs">
                <span className="font-mono">…{hint}</span> · {kind === "key" && owner && `${owner.name} · `}
                {paused && "Paused · "}
                {last_used_at ? (
                  <>
                    Used <Ago at={last_used_at} />
                  </>
                ) : (
                  "Never used"
                )}
              </p>
            </div>
            {(!owner || owner.id === person.id) && (
              <ConfirmButton
                quiet
                label={`Rotate ${name}`}
                question={`Rotate “${name}”?`}
                consequence={`The old secret stops working at once. The ${noun} keeps its runs.`}
                confirm="Rotate"
                onConfirm={() => rotate.run(kind, id)}
              >
                Rotate
              </ConfirmButton>
            )}
            <ConfirmButton quiet label={`Revoke ${name}`} {...revoking(name)} onConfirm={() => revoke.run(kind, id)}>
              Revoke
            </ConfirmButton>
          </li>
        ))}
      </ul>
      <Form className="flex items-center gap-2" onValues={() => create.run(kind, name)}>
        <Input
          required
          maxLength={100}
          aria-label={`Name of the new ${noun}`}
          placeholder={kind === "key" ? "Name, such as billing-agent" : "Name, such as laptop"}
          className="flex-1 md:max-w-72"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <Button type="submit" size="field" disabled={create.isPending}>
          Create {noun}
        </Button>
        {revoked > 0 && (
          <span className="ml-auto text-muted text-xs max-md:hidden">{plural(revoked, `revoked ${noun}`)}</span>
        )}
      </Form>
      <FormFailure error={create.error ?? rotate.error ?? revoke.error} />
      {issued && (
        <Dialog title={`Copy the ${noun} “${issued.credential.name}”`} shownOnce onClose={() => setIssued(undefined)}>
          <p className="text-soft">It is shown only now. Holdpoint keeps just a hash of it.</p>
          <CopyBlock text={`HOLDPOINT_URL=${publicUrl}\nHOLDPOINT_${noun.toUpperCase()}=${issued.secret}`} />
          <Button size="large" variant="primary" className="justify-self-end" onClick={() => setIssued(undefined)}>
            Done
          </Button>
        </Dialog>
      )}
    </>
  );
}
