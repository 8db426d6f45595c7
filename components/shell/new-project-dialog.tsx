"use client";

import { useRouter } from "next/navigation";
import { Dialog } from "@/components/ui/dialog";
import { Field, Form, Submit } from "@/components/ui/form";
import { useAction } from "@/lib/client/actions";
import { paths } from "@/lib/contract/paths";

export function NewProjectDialog({ onClose }: { onClose(): void }) {
  const router = useRouter();
  const create = useAction("createProject", { onSuccess: ({ slug }) => router.push(paths.queue(slug)) });
  return (
    <Dialog title="New project" onClose={onClose}>
      <Form className="grid grid-cols-1 gap-3" onValues={({ name = "", slug = "" }) => create.run({ name, slug })}>
        <Field required name="name" label="Name" maxLength={100} />
        <Field
          required
          name="slug"
          label="Slug"
          hint="Lower-case letters, digits and hyphens. It is part of every address, and cannot be changed."
        />
        <Submit action={create}>Create project</Submit>
      </Form>
    </Dialog>
  );
}
