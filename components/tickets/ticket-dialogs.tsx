"use client";

import { Plus, TriangleAlert, X } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { FieldProblem } from "@/components/ui/field-errors";
import { Input, Select } from "@/components/ui/fields";
import { Field, Form, linesOf, Submit, TextField } from "@/components/ui/form";
import { Notice } from "@/components/ui/status";
import { SteadyButton } from "@/components/ui/steady-button";
import { paths } from "@/lib/addresses/pages";
import { tidyTaskUrl } from "@/lib/addresses/task-url";
import { useAction } from "@/lib/client/actions";
import { useRequestId } from "@/lib/client/request-id";
import { useProject, useViewer } from "@/lib/client/viewer";
import {
  DEPENDENCY_CONDITIONS,
  DEPENDENCY_TEXT,
  type Dependency,
  type DependencyCondition,
} from "@/lib/contract/tickets";

function useOpenTicket() {
  const [router, project] = [useRouter(), useProject()];
  return (id: string) => router.push(paths.ticketInProject(project, id));
}

export function FollowDialog({ onClose }: { onClose(): void }) {
  const follow = useAction("followTicket", { onSuccess: useOpenTicket() });
  return (
    <Dialog title="Follow an issue" onClose={onClose}>
      <Form className="grid grid-cols-1 gap-3" error={follow.error} onValues={({ url = "" }) => follow.run(url)}>
        <Field
          required
          name="url"
          path="task_url"
          label="Its address"
          placeholder="https://github.com/owner/name/issues/7"
        />
        <Submit action={follow}>Follow</Submit>
      </Form>
    </Dialog>
  );
}

function Dependencies({ all, onChange }: { all: Dependency[]; onChange(all: Dependency[]): void }) {
  return (
    <>
      {all.map((dependency, index) => (
        <div key={index} className="flex flex-wrap items-center gap-1.5">
          <Input
            required
            aria-label={`Dependency ${index + 1}`}
            placeholder="A ticket's or an issue's address"
            className="flex-1 basis-56"
            value={dependency.issue_url}
            onChange={(event) => onChange(all.with(index, { ...dependency, issue_url: event.target.value }))}
          />
          <Select
            aria-label={`Condition ${index + 1}`}
            options={DEPENDENCY_TEXT}
            value={dependency.condition}
            onChange={(condition) =>
              onChange(all.with(index, { ...dependency, condition: condition as DependencyCondition }))
            }
          />
          <SteadyButton
            variant="quiet"
            size="icon"
            aria-label={`Remove dependency ${index + 1}`}
            onClick={() => onChange(all.toSpliced(index, 1))}
          >
            <X />
          </SteadyButton>
          <FieldProblem path={`dependencies.${index}.issue_url`} />
        </div>
      ))}
      <Button
        variant="quiet"
        className="-ml-2 justify-self-start"
        onClick={() => onChange([...all, { issue_url: "", condition: DEPENDENCY_CONDITIONS[0] }])}
      >
        <Plus className="size-3.5" />
        Add a dependency
      </Button>
    </>
  );
}

export function NewTicketDialog({ onClose }: { onClose(): void }) {
  const { github, project } = useViewer();
  const [dependencies, setDependencies] = useState<Dependency[]>([]);
  const requestId = useRequestId();
  const open = useOpenTicket();
  const create = useAction("createTicket", {
    onSuccess: (receipt) => receipt.failed_dependencies.length === 0 && open(receipt.ticket_id),
  });
  if (create.data?.failed_dependencies.length)
    return (
      <Dialog title="The ticket was created, without all its links" onClose={onClose}>
        {create.data.failed_dependencies.map(({ issue_url, error }) => (
          <Notice key={issue_url} tone="amber" icon={TriangleAlert}>
            {issue_url} is not marked as a blocker. {error}
          </Notice>
        ))}
        <p className="text-soft">Add the links on GitHub. Do not create the ticket again.</p>
        <ButtonLink
          variant="primary"
          size="large"
          className="justify-self-end"
          href={paths.ticketInProject(project.slug, create.data.ticket_id)}
        >
          Open the ticket
        </ButtonLink>
      </Dialog>
    );
  return (
    <Dialog title="New ticket" onClose={onClose}>
      <Form
        className="grid grid-cols-1 gap-3"
        error={create.error}
        onValues={({ scope, acceptance, ...spec }) =>
          create.run({
            ...spec,
            request_id: requestId(create.error),
            scope: linesOf(scope),
            acceptance: linesOf(acceptance),
            dependencies: dependencies.map((each) => ({ ...each, issue_url: tidyTaskUrl(each.issue_url) })),
          })
        }
      >
        <Field required name="title" label="Title" maxLength={256} autoCapitalize="sentences" />
        <TextField required name="goal" label="Goal" placeholder="What is true when it is done" />
        <TextField required name="scope" label="Scope" placeholder="What may be changed, one a line" />
        <TextField required name="acceptance" label="Acceptance" placeholder="What can be checked, one a line" />
        {github && (
          <Field
            name="repository"
            label="Repository"
            placeholder="owner/name"
            hint="Leave it empty to keep the ticket in Holdpoint."
          />
        )}
        <Dependencies all={dependencies} onChange={setDependencies} />
        <Submit action={create}>Create ticket</Submit>
      </Form>
    </Dialog>
  );
}
