"use client";

import { Check, Plus } from "lucide-react";
import { useState } from "react";
import { SettingsPage } from "@/components/settings/settings-page";
import { Ago, Clock } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { Checkbox } from "@/components/ui/fields";
import { Section } from "@/components/ui/page";
import { Failure, Pending } from "@/components/ui/states";
import { Status } from "@/components/ui/status";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { showNotice, useBrowserFilter } from "@/lib/client/browser-notices";
import { resources } from "@/lib/client/resources";
import { useHasRole, useProject, useViewer } from "@/lib/client/viewer";
import { CHANNEL_TEXT, type Channel, type ChannelType } from "@/lib/contract/channels";
import { testNotice } from "@/lib/contract/notice";
import { plural } from "@/lib/contract/text";
import { ChannelDialog } from "./channel-dialog";
import { describeFilter, EVERYTHING, FilterFields } from "./filter-fields";

export function NotificationsScreen() {
  const isAdmin = useHasRole("admin");
  return (
    <SettingsPage>
      <Section
        title="Channels"
        about="A message has the review's title, agent, reason, deadline and link, and never an agent's output."
      >
        {isAdmin ? (
          <Channels />
        ) : (
          <p className="text-muted text-sm">Only an admin of this project can manage its channels.</p>
        )}
      </Section>
      {isAdmin && <TroubledDeliveries />}
      <Section title="In this browser" about="While a tab of this project is open.">
        <BrowserNotices />
      </Section>
    </SettingsPage>
  );
}

function Channels() {
  const query = useResource(resources.channels(useProject()));
  const [adding, setAdding] = useState(false);
  if (!query.data) return <Pending query={query} />;
  return (
    <>
      <ul className="divide-y border-y empty:hidden">
        {query.data.items.map((channel) => (
          <ChannelRow key={channel.id} channel={channel} />
        ))}
      </ul>
      <Button className="justify-self-start" onClick={() => setAdding(true)}>
        <Plus className="size-3.5" />
        Add a channel
      </Button>
      {adding && <ChannelDialog onClose={() => setAdding(false)} />}
    </>
  );
}

function ChannelRow({ channel }: { channel: Channel }) {
  const test = useAction("testChannel");
  const remove = useAction("removeChannel");
  const problem =
    test.data?.error ??
    (channel.disabled
      ? "Its server said that it is gone, so nothing is sent. A test that works turns it on again."
      : null);
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-1.5 gap-y-1 py-2">
      <div className="min-w-0 flex-1 basis-72">
        <p className="truncate font-medium text-sm">{channel.name}</p>
        <p className="text-muted text-xs wrap-anywhere">
          {[
            CHANNEL_TEXT[channel.type as ChannelType],
            channel.leads_to,
            describeFilter(channel),
            channel.escalation && "Reminders only",
          ]
            .filter(Boolean)
            .join(" · ")}
        </p>
      </div>
      <span role="status" className="text-sm">
        {test.data?.sent && (
          <Status tone="green" icon={Check}>
            Sent
          </Status>
        )}
      </span>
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
      <Button disabled={test.isPending} onClick={() => test.run(channel.id)}>
        Send a test
      </Button>
      <div className="basis-full empty:hidden">
        <Failure error={test.error ?? remove.error ?? (problem ? new Error(problem) : null)} />
      </div>
    </li>
  );
}

function TroubledDeliveries() {
  const deliveries = useResource(resources.deliveries(useProject())).data?.items;
  const retry = useAction("retryDelivery");
  if (!deliveries?.length) return null;
  return (
    <Section title="Failed deliveries" about="A retry sends only what still waits for an answer.">
      <ul className="divide-y border-y">
        {deliveries.map(({ id, channel, error, attempts, created_at, next_try_at }) => (
          <li key={id} className="flex items-center gap-3 py-2">
            <div className="min-w-0 flex-1">
              <p className="text-sm wrap-anywhere">
                <span className="font-medium">{channel}</span>: {error}
              </p>
              <p className="text-muted text-xs">
                <Ago at={created_at} /> · {plural(attempts, "try", "tries")} ·{" "}
                {next_try_at ? (
                  <>
                    Next at <Clock at={next_try_at} seconds />
                  </>
                ) : (
                  "Given up"
                )}
              </p>
            </div>
            <Button disabled={retry.isPending} onClick={() => retry.run(id)}>
              Retry
            </Button>
          </li>
        ))}
      </ul>
      <Failure error={retry.error} />
    </Section>
  );
}

function BrowserNotices() {
  const { project } = useViewer();
  const [filter, setFilter] = useBrowserFilter();
  const [refused, setRefused] = useState(false);
  async function toggle() {
    const granted = filter !== undefined || (await globalThis.Notification?.requestPermission()) === "granted";
    setRefused(!granted);
    setFilter(granted && !filter ? EVERYTHING : undefined);
  }
  return (
    <>
      <Checkbox checked={filter !== undefined} onChange={toggle}>
        Notify me of new reviews
      </Checkbox>
      {filter && <FilterFields filter={filter} onChange={setFilter} />}
      {filter && (
        <Button
          className="justify-self-start"
          onClick={() => setRefused(!showNotice(testNotice(project.name, location.href)))}
        >
          Send a test
        </Button>
      )}
      <Failure
        error={
          refused
            ? new Error(
                "This browser does not allow notifications here. They need its permission, HTTPS, and a desktop browser.",
              )
            : null
        }
      />
    </>
  );
}
