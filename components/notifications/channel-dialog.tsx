"use client";

import { useState } from "react";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, Select } from "@/components/ui/fields";
import { Field, Form, Submit } from "@/components/ui/form";
import { useAction } from "@/lib/client/actions";
import type { Channel, ChannelForms } from "@/lib/contract/channels";
import { DestinationFields, destinationFrom, type Entries } from "./destination-fields";
import { EVERYTHING, FilterFields } from "./filter-fields";
import { TeamField } from "./team-field";

type Basics = Pick<Channel, "name" | "escalation" | "team" | "kinds" | "least_risk">;

type Props = {
  forms: ChannelForms;
  /** The channel to edit. Without one, the dialog adds a channel. */
  channel?: Channel;
  onClose(): void;
};

export function ChannelDialog({ forms, channel, onClose }: Props) {
  const [type, setType] = useState(channel?.type ?? Object.keys(forms)[0] ?? "");
  const [touched, setTouched] = useState<Partial<Basics>>({});
  const [entriesByType, setEntriesByType] = useState<Record<string, Entries>>({});
  const onSuccess = ({ signing_secret }: Channel) => signing_secret || onClose();
  const create = useAction("createChannel", { onSuccess });
  const change = useAction("changeChannel", { onSuccess });
  const action = channel ? change : create;
  if (action.data?.signing_secret) return <SigningSecret secret={action.data.signing_secret} onClose={onClose} />;

  const { name = "", escalation = false, team, kinds, least_risk } = { ...EVERYTHING, ...channel, ...touched };
  const touch = (values: Partial<Basics>) => setTouched({ ...touched, ...values });
  const [fields, entries] = [forms[type]?.fields ?? [], entriesByType[type] ?? {}];
  function save() {
    const given = destinationFrom(fields, entries);
    if (!channel) return create.run({ ...touched, destination: { type, ...given } });
    change.run(channel.id, { ...touched, destination: Object.keys(given).length > 0 ? given : undefined });
  }
  return (
    <Dialog title={channel ? `Edit “${channel.name}”` : "Add a channel"} onClose={onClose}>
      <Form className="grid grid-cols-1 gap-3" error={action.error} onValues={save}>
        {channel ? (
          <p className="text-muted text-sm wrap-anywhere">
            {forms[type]?.label} · {channel.leads_to}
          </p>
        ) : (
          <Select
            aria-label="Type"
            value={type}
            options={Object.entries(forms).map(([each, { label }]) => [each, label])}
            onChange={(next) => {
              setType(next);
              create.reset();
            }}
          />
        )}
        <Field
          required
          name="name"
          label="Name"
          maxLength={100}
          placeholder="On call"
          value={name}
          onChange={(event) => touch({ name: event.target.value })}
        />
        <DestinationFields
          key={type}
          fields={fields}
          channel={channel}
          entries={entries}
          onChange={(next) => setEntriesByType({ ...entriesByType, [type]: next })}
        />
        <TeamField team={team} onChange={(next) => touch({ team: next })} />
        <FilterFields filter={{ kinds, least_risk }} onChange={touch} />
        <Checkbox className="text-sm" checked={escalation} onChange={() => touch({ escalation: !escalation })}>
          Escalation: send only a reminder, when a review nears its deadline
        </Checkbox>
        <Submit action={action}>{channel ? "Save" : "Add channel"}</Submit>
      </Form>
    </Dialog>
  );
}

function SigningSecret({ secret, onClose }: { secret: string; onClose(): void }) {
  return (
    <Dialog title="Copy the signing secret" shownOnce onClose={onClose}>
      <p className="text-soft">
        Your receiver checks each message against it, with any Standard Webhooks library. It is shown only now.
      </p>
      <CopyBlock text={secret} />
    </Dialog>
  );
}
