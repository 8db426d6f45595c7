"use client";

import { Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { Failure, Pending } from "@/components/ui/states";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { Channel, ChannelForms } from "@/lib/contract/channels";
import { ChannelDialog } from "./channel-dialog";
import { describeFilter } from "./filter-fields";
import { LastResult } from "./last-result";

export function ChannelList({ forms }: { forms: ChannelForms }) {
  const query = useResource(resources.channels(useProject()));
  // Kept outside the rows, so that typed work survives if someone else removes the channel.
  const [dialog, setDialog] = useState<{ channel?: Channel }>();
  if (!query.data) return <Pending query={query} />;
  return (
    <>
      <ul className="divide-y border-y empty:hidden">
        {query.data.items.map((channel) => (
          <ChannelRow
            key={channel.id}
            channel={channel}
            typeLabel={forms[channel.type]?.label}
            onEdit={() => setDialog({ channel })}
          />
        ))}
      </ul>
      <Button className="justify-self-start" onClick={() => setDialog({})}>
        <Plus className="size-3.5" />
        Add a channel
      </Button>
      {dialog && <ChannelDialog forms={forms} channel={dialog.channel} onClose={() => setDialog(undefined)} />}
    </>
  );
}

function ChannelRow({ channel, typeLabel, onEdit }: { channel: Channel; typeLabel?: string; onEdit(): void }) {
  const test = useAction("testChannel");
  const remove = useAction("removeChannel");
  const facts = [
    typeLabel,
    channel.leads_to,
    channel.team && `For the team ${channel.team}`,
    describeFilter(channel),
    channel.settings.decide === true && "Shows arguments, and takes decisions",
    channel.escalation && "Reminders only",
  ];
  const problem = [
    channel.last_result?.error,
    channel.disabled && "Its server said that it is gone, so nothing is sent. A test that works turns it on again.",
  ]
    .filter(Boolean)
    .join(" ");
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-1.5 gap-y-1 py-2">
      <div className="min-w-0 flex-1 basis-72">
        <p className="truncate font-medium text-sm">{channel.name}</p>
        <p className="text-muted text-xs wrap-anywhere">{facts.filter(Boolean).join(" · ")}</p>
        <p role="status" className="mt-0.5 flex items-center gap-1 text-muted text-xs">
          {test.isPending ? "Sending a test…" : <LastResult result={channel.last_result} />}
        </p>
      </div>
      <div className="ml-auto flex items-center gap-1.5">
        <ConfirmButton
          quiet
          label={`Remove ${channel.name}`}
          question={`Remove “${channel.name}”?`}
          consequence="Messages that wait for it are dropped."
          confirm="Remove"
          onConfirm={() => remove.run(channel.id)}
        >
          Remove
        </ConfirmButton>
        <Button variant="quiet" aria-label={`Edit ${channel.name}`} onClick={onEdit}>
          Edit
        </Button>
        <SteadyButton disabled={test.isPending} onClick={() => test.run(channel.id)}>
          Send a test
        </SteadyButton>
      </div>
      <div className="grid basis-full gap-1 wrap-anywhere empty:hidden">
        <Failure error={problem ? new Error(problem) : null} />
        <Failure error={test.error ?? remove.error} />
      </div>
    </li>
  );
}
