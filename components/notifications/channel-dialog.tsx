"use client";

import { useState } from "react";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, Select } from "@/components/ui/fields";
import { Field, Form, Submit } from "@/components/ui/form";
import { useAction } from "@/lib/client/actions";
import { CHANNEL_TEXT, type ChannelType } from "@/lib/contract/channels";
import { EVERYTHING, FilterFields } from "./filter-fields";

const FIELDS: Record<ChannelType, [name: string, label: string, example: string][]> = {
  slack_webhook: [["url", "Incoming webhook", "https://hooks.slack.com/services/…"]],
  slack_bot: [
    ["token", "Bot token, with chat:write", "xoxb-…"],
    ["channel", "Slack channel", "#agents"],
  ],
  teams: [["url", "The workflow's address", "https://….api.powerplatform.com/…"]],
  email: [
    ["url", "SMTP server", "smtp://user:password@mail.example.com:587"],
    ["from", "From", "holdpoint@example.com"],
    ["to", "To, apart by commas", "oncall@example.com"],
  ],
  webhook: [["url", "Address", "https://example.com/hooks/holdpoint"]],
};

export function ChannelDialog({ onClose }: { onClose(): void }) {
  const [type, setType] = useState<ChannelType>("slack_webhook");
  const [filter, setFilter] = useState(EVERYTHING);
  const create = useAction("createChannel", { onSuccess: ({ signing_secret }) => signing_secret || onClose() });
  if (create.data?.signing_secret) {
    return (
      <Dialog title="Copy the signing secret" onClose={onClose}>
        <p className="text-soft">
          Your receiver checks each message against it, with any Standard Webhooks library. It is shown only now.
        </p>
        <CopyBlock text={create.data.signing_secret} />
      </Dialog>
    );
  }
  return (
    <Dialog title="Add a channel" onClose={onClose}>
      <Form
        className="grid grid-cols-1 gap-3"
        onValues={({ name, escalation, to, ...fields }) =>
          create.run({
            name,
            ...filter,
            escalation: Boolean(escalation),
            destination: { type, ...fields, ...(to && { to: to.split(/[\s,;]+/).filter(Boolean) }) },
          })
        }
      >
        <Select
          aria-label="Type"
          value={type}
          options={CHANNEL_TEXT}
          onChange={(next) => setType(next as ChannelType)}
        />
        <Field required name="name" label="Name" maxLength={100} placeholder="On call" />
        {FIELDS[type].map(([name, label, example]) => (
          <Field key={`${type}.${name}`} required name={name} label={label} placeholder={example} spellCheck={false} />
        ))}
        <FilterFields filter={filter} onChange={setFilter} />
        <Checkbox name="escalation" className="text-sm">
          Escalation: send only a reminder, when a review nears its deadline
        </Checkbox>
        <Submit action={create}>Add channel</Submit>
      </Form>
    </Dialog>
  );
}
