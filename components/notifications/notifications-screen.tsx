"use client";

import Link from "next/link";
import { useState } from "react";
import { SettingsPage } from "@/components/settings/settings-page";
import { Ago, Clock } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/fields";
import { Section } from "@/components/ui/page";
import { Failure } from "@/components/ui/states";
import { SteadyButton } from "@/components/ui/steady-button";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { showNotice, useBrowserFilter } from "@/lib/client/browser-notices";
import { useIsPushed } from "@/lib/client/push";
import { resources } from "@/lib/client/resources";
import { useHasRole, useProject, useViewer } from "@/lib/client/viewer";
import type { ChannelForms } from "@/lib/contract/channels";
import { plural } from "@/lib/text/plain";
import { testNotice } from "@/lib/wording/notice";
import { ChannelList } from "./channel-list";
import { EVERYTHING, FilterFields } from "./filter-fields";
import { SlackAppSection } from "./slack-connection";

export function NotificationsScreen({ forms }: { forms: ChannelForms }) {
  const [isAdmin, project] = [useHasRole("admin"), useProject()];
  return (
    <SettingsPage>
      <Section
        title="Channels"
        about="A message has the review's title, agent, reason, deadline and link. It has more only where deciding in Slack is turned on."
      >
        {isAdmin ? (
          <ChannelList forms={forms} />
        ) : (
          <p className="text-muted text-sm">Only an admin of this project can manage its channels.</p>
        )}
      </Section>
      {isAdmin && <SlackAppSection />}
      {isAdmin && <TroubledDeliveries />}
      <Section title="In this browser" about="While a tab of this project is open.">
        <BrowserNotices />
        <p className="text-muted text-sm">
          Choose push and your other personal notifications on{" "}
          <Link className="underline" href={paths.account(project)}>
            your account page
          </Link>
          .
        </p>
      </Section>
    </SettingsPage>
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
            <SteadyButton disabled={retry.isPending} onClick={() => retry.run(id)}>
              Retry
            </SteadyButton>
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
  const isPushed = useIsPushed();
  if (isPushed) return <p className="text-muted text-sm">Push already tells this browser of new cards.</p>;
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
