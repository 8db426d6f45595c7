"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { Field, Form, Submit } from "@/components/ui/form";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";

const slugOf = (name: string) =>
  (
    name
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  ).join("-");

export function NewProjectDialog({ onClose }: { onClose(): void }) {
  const router = useRouter();
  const [name, setName] = useState("");
  const [ownSlug, setOwnSlug] = useState<string>();
  const create = useAction("createProject", { onSuccess: ({ slug }) => router.push(paths.queue(slug)) });
  return (
    <Dialog title="New project" onClose={onClose}>
      <Form className="grid grid-cols-1 gap-3" onValues={({ name = "", slug = "" }) => create.run({ name, slug })}>
        <Field required name="name" label="Name" maxLength={100} onChange={({ target }) => setName(target.value)} />
        <Field
          required
          name="slug"
          label="Slug"
          value={ownSlug ?? slugOf(name)}
          onChange={({ target }) => setOwnSlug(target.value)}
          hint="Lower-case letters, digits and hyphens. It is part of every address, and cannot be changed."
        />
        <Submit action={create}>Create project</Submit>
      </Form>
    </Dialog>
  );
}
