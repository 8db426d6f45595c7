"use client";

import { Archive, CircleCheck, Layers, SearchX } from "lucide-react";
import Link from "next/link";
import { DemoButton } from "@/components/demo/demo-button";
import { Ago } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/states";
import { paths } from "@/lib/addresses/pages";
import { useResource } from "@/lib/client/api";
import { isFiltered, NO_FILTERS, type QueueFilter } from "@/lib/client/queue-filter";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { useProject } from "@/lib/client/viewer";
import { plural } from "@/lib/text/plain";
import { FirstAgent } from "./first-agent";

/** For the list beside an open card, where there is no room for `EmptyQueue`. */
export function describeEmptyList(filter: QueueFilter, grouped: boolean): string {
  if (grouped) return "All that waits is in the groups below.";
  if (isFiltered(filter)) return "No reviews match.";
  return filter.status === "closed" ? "Nothing has been decided yet." : "Nothing is waiting for you.";
}

export function EmptyQueue({ filter, grouped }: { filter: QueueFilter; grouped: boolean }) {
  const project = useProject();
  const overview = useResource(resources.overview()).data;
  if (!overview) return null;

  if (grouped) {
    return (
      <Empty icon={Layers} title="All that waits is in groups">
        Open a group to see its reviews.
      </Empty>
    );
  }
  if (isFiltered(filter)) {
    return (
      <Empty icon={SearchX} title="No reviews match">
        <Button onClick={() => setParams(NO_FILTERS)}>Clear filters</Button>
      </Empty>
    );
  }
  if (filter.status === "closed") {
    return (
      <Empty icon={Archive} title="Nothing decided yet">
        Reviews that are decided, expired or withdrawn are kept here.
      </Empty>
    );
  }
  if (filter.for && overview.waiting > overview.waiting_for_me) {
    return (
      <Empty icon={CircleCheck} title="Nothing needs you">
        <Button onClick={() => setParams({ tab: "waiting" })}>
          Show {plural(overview.waiting - overview.waiting_for_me, "review")} for others
        </Button>
      </Empty>
    );
  }
  if (!overview.last_report_at) return <FirstAgent hasRuns={overview.has_runs} />;
  return (
    <Empty icon={CircleCheck} title="Nothing needs you">
      <p>
        <Link href={paths.runs(project)} className="link">
          {plural(overview.active_runs, "active run")}
        </Link>
        . An agent last reported <Ago at={overview.last_report_at} />.
      </p>
      <DemoButton variant="quiet" />
    </Empty>
  );
}
