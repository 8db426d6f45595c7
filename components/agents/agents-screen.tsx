"use client";

import { Bot, Plus, SearchX } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import { BrakeButton } from "@/components/run/brake";
import { SearchBox } from "@/components/shell/search-box";
import { Button, ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { Empty, Pending, ShowMore } from "@/components/ui/states";
import { paths } from "@/lib/addresses/pages";
import { usePages } from "@/lib/client/api";
import { useHotkeys } from "@/lib/client/hotkeys";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { useProject } from "@/lib/client/viewer";
import { AgentList } from "./agent-list";
import { ConnectLink } from "./connect-link";

export function AgentsScreen() {
  const [project, router] = [useProject(), useRouter()];
  const q = useSearchParams().get("q") ?? "";
  const { query, items = [] } = usePages(resources.agents({ q }), { keepPrevious: true });
  const [firstPage] = query.data?.pages ?? [];
  useHotkeys({ c: () => router.push(paths.connect(project)) });

  const tools = (
    <div className="flex gap-1.5 max-md:w-full">
      <SearchBox label="Search agents" className="flex-1 md:w-64" value={q} onSettle={(q) => setParams({ q })} />
      <BrakeButton />
      <ButtonLink href={paths.connect(project)} prefetch={false} variant="primary" size="field">
        <Plus className="size-3.5" />
        Connect
      </ButtonLink>
    </div>
  );
  return (
    <Page title="Agents" tools={tools}>
      {!firstPage ? (
        <Pending query={query} />
      ) : items.length > 0 ? (
        <AgentList agents={items} serverVersion={firstPage.server_version} />
      ) : q ? (
        <Empty icon={SearchX} title="No agents match">
          <Button onClick={() => setParams({ q: null })}>Clear the search</Button>
        </Empty>
      ) : (
        <Empty icon={Bot} title="No agents yet">
          <p>Each machine appears here with its first call, along with its owner, harness and key.</p>
          <ConnectLink />
        </Empty>
      )}
      <ShowMore query={query} />
    </Page>
  );
}
