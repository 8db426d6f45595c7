"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { FieldProblem, FormFailure } from "@/components/ui/field-errors";
import { Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Section } from "@/components/ui/page";
import { useAction } from "@/lib/client/actions";
import { useViewer } from "@/lib/client/viewer";

export function ProfileSection() {
  const { person } = useViewer();
  const [typed, setTyped] = useState<string>();
  const rename = useAction("renameSelf");
  const name = typed ?? person.name;
  return (
    <Section title="Your name" about="Others see it on cards and in the audit log, in all your projects.">
      <Form error={rename.error} className="flex flex-wrap items-center gap-2" onValues={() => rename.run(name)}>
        <Input
          required
          maxLength={100}
          aria-label="Name"
          autoComplete="name"
          className="flex-1 md:max-w-72"
          value={name}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" size="field" disabled={rename.isPending}>
          Save name
        </Button>
        <span role="status" className="text-muted text-xs">
          {rename.data?.name === name.trim() && "Saved"}
        </span>
        <FieldProblem path="name" />
        <div className="basis-full empty:hidden">
          <FormFailure error={rename.error} />
        </div>
      </Form>
    </Section>
  );
}
