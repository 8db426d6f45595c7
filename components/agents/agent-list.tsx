"use client";

import clsx from "clsx";
import { KeyRound, OctagonPause, Unplug } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Ago } from "@/components/text/time";
import { Status } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import type { Client, ConnectedAgent } from "@/lib/contract/agents";
import { describeHarness } from "@/lib/wording/agents";
import { MODE_TEXT } from "@/lib/wording/labels";
import { AgentMenu } from "./agent-menu";

const COLUMNS =
  "grid-cols-2 gap-x-4 pr-14 pl-4 md:pl-6 @3xl:grid-cols-[minmax(0,3fr)_minmax(0,3fr)_minmax(0,4fr)_11.5rem] @3xl:items-center";

export function AgentList({ agents, serverVersion }: { agents: ConnectedAgent[]; serverVersion: string }) {
  return (
    <div className="@container">
      <div aria-hidden className={clsx(COLUMNS, "caption hidden border-b py-2 @3xl:grid")}>
        <span>Harness and machine</span>
        <span>Owner and key</span>
        <span>Mode and latest run</span>
        <span>Last seen</span>
      </div>
      <ul aria-label="Agents">
        {agents.map((agent) => (
          <AgentRow key={agent.client?.id ?? agent.key.id} agent={agent} serverVersion={serverVersion} />
        ))}
      </ul>
    </div>
  );
}

function Cell({ main, detail, className }: { main: ReactNode; detail?: ReactNode; className?: string }) {
  return (
    <div className={clsx("grid grid-cols-1 content-start gap-0.5", className)}>
      <div className="truncate text-sm">{main}</div>
      {detail && (
        <div className="truncate text-muted text-xs" title={typeof detail === "string" ? detail : undefined}>
          {detail}
        </div>
      )}
    </div>
  );
}

function Harness({ agent: { client, key } }: { agent: ConnectedAgent }) {
  if (client) {
    const unnamed = client.harness ? "Machine not given" : "An older client, or plain HTTP";
    return (
      <Cell
        main={<span className="font-medium">{describeHarness(client.harness)}</span>}
        detail={client.machine ?? unnamed}
      />
    );
  }
  return (
    <Cell
      className="text-soft"
      main={key.last_used_at ? "No agent on record" : "Never used"}
      detail={
        key.last_used_at && (
          <>
            Key used <Ago at={key.last_used_at} />
          </>
        )
      }
    />
  );
}

function Mode({ agent: { key, braked, run } }: { agent: ConnectedAgent }) {
  if (key.revoked)
    return (
      <Status tone="grey" icon={Unplug} className="flex!">
        Key revoked
      </Status>
    );
  if (braked)
    return (
      <Status tone="amber" icon={OctagonPause} className="flex!">
        Brake on
      </Status>
    );
  return run && MODE_TEXT[run.mode];
}

function LastSeen({ client, serverVersion }: { client: Client; serverVersion: string }) {
  const { version, last_seen_at } = client;
  const differs = version !== serverVersion;
  return (
    <Cell
      main={
        <>
          <span className="@3xl:sr-only">Seen </span>
          <Ago at={last_seen_at} />
        </>
      }
      detail={
        version && (
          <span className={clsx("whitespace-normal wrap-anywhere", differs && "text-amber")}>
            Version {version}
            {differs && `, server has ${serverVersion}`}
          </span>
        )
      }
    />
  );
}

function AgentRow({ agent, serverVersion }: { agent: ConnectedAgent; serverVersion: string }) {
  const project = useProject();
  const { client, key, owner, run } = agent;
  const keyName = (
    <Status tone="grey" icon={KeyRound} className="flex!">
      <span className="sr-only">Key </span>
      <span title={key.name}>{key.name}</span>
    </Status>
  );
  const runLink = run && (
    <Link href={paths.run(project, run.id)} prefetch={false} className="link -outline-offset-2!">
      {run.title}
    </Link>
  );
  return (
    <li className={clsx(COLUMNS, "relative grid gap-y-2 border-b py-2.5")}>
      <Harness agent={agent} />
      <Cell main={owner?.name ?? <span className="text-soft">No owner</span>} detail={keyName} />
      {(client || agent.braked) && <Cell main={<Mode agent={agent} />} detail={runLink} />}
      {client && <LastSeen client={client} serverVersion={serverVersion} />}
      <div className="absolute top-2 right-3 @3xl:top-1/2 @3xl:-translate-y-1/2">
        <AgentMenu agent={agent} />
      </div>
    </li>
  );
}
