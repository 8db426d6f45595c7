"use client";

import { Check, CircleAlert, CircleDashed } from "lucide-react";
import { Section } from "@/components/ui/page";
import { Pending } from "@/components/ui/states";
import { Notice, Status } from "@/components/ui/status";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import type { SlackConnection } from "@/lib/contract/slack";

/** Neither the connection nor a code that is typed in Slack belongs to a project, so no live update tells of them. */
const POLL_MS = 2_000;

export function useSlackStatus() {
  const isSetUp = useResource(resources.slack()).data?.connection.state !== "not_set_up";
  return useResource(resources.slack(), { pollMs: isSetUp ? POLL_MS : undefined });
}

export function SlackConnectionLine({ connection: { state, workspace, error } }: { connection: SlackConnection }) {
  if (state === "not_set_up") return <p className="text-muted text-sm">This server has no Slack app.</p>;
  if (state === "failed")
    return (
      <Notice tone="red" icon={CircleAlert}>
        This server is not connected to Slack, and keeps trying. {error}
      </Notice>
    );
  return state === "connected" ? (
    <Status tone="green" icon={Check} className="text-sm">
      Connected to {workspace ?? "Slack"}
    </Status>
  ) : (
    <Status tone="grey" icon={CircleDashed} className="text-sm">
      Connecting to Slack…
    </Status>
  );
}

export function SlackAppSection() {
  const query = useSlackStatus();
  const connection = query.data?.connection;
  return (
    <Section title="Slack app" about="With it, members who have linked their accounts can decide cards in Slack.">
      <div aria-live="polite" className="grid grid-cols-1 gap-1">
        {connection ? <SlackConnectionLine connection={connection} /> : <Pending query={query} />}
        {connection?.state === "not_set_up" && (
          <p className="text-muted text-sm wrap-anywhere">
            Create one from{" "}
            <a className="link" href="/slack-manifest.json" target="_blank" rel="noreferrer">
              the manifest
            </a>
            , and start the server with <code className="font-mono text-xs">HOLDPOINT_SLACK_BOT_TOKEN</code> and{" "}
            <code className="font-mono text-xs">HOLDPOINT_SLACK_APP_TOKEN</code>.
          </p>
        )}
      </div>
    </Section>
  );
}
