"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { FormFailure, ProblemText } from "@/components/ui/field-errors";
import { Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Section } from "@/components/ui/page";
import { useAction } from "@/lib/client/actions";
import type { Member } from "@/lib/contract/members";
import type { Role } from "@/lib/contract/projects";
import { RoleSelect } from "./role-select";

export function AddMember({ people }: { people: Member[] }) {
  const [who, setWho] = useState("");
  const [role, setRole] = useState<Role>("supervisor");
  const add = useAction("setRole", { onSuccess: () => setWho("") });
  const [repeated, setRepeated] = useState<Member>();
  function addUnlessMember(wanted: string) {
    const member = people.find(
      ({ id, email, role }) => role && (id === wanted || email?.toLowerCase() === wanted.toLowerCase()),
    );
    setRepeated(member);
    if (!member) add.run(wanted, role);
  }
  return (
    <Section title="Add someone who has an account" about="They have signed in by SSO, or are in another project.">
      <Form className="flex flex-wrap gap-1.5" onValues={() => addUnlessMember(who.trim())}>
        <Input
          required
          aria-label="Their address or id"
          placeholder="Their e-mail address or id"
          autoCapitalize="off"
          className="flex-1 basis-48"
          value={who}
          onChange={(event) => setWho(event.target.value)}
        />
        <RoleSelect aria-label="Role to give" value={role} onChange={setRole} />
        <Button type="submit" size="field" disabled={add.isPending}>
          Add member
        </Button>
      </Form>
      {repeated && (
        <ProblemText>{`${repeated.name} is already a member. Change their role in the list above.`}</ProblemText>
      )}
      <FormFailure error={add.error} />
    </Section>
  );
}
