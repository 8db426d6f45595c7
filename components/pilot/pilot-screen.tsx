"use client";

import { FlaskConical } from "lucide-react";
import { Tile } from "@/components/insights/headline";
import { NO_FIGURE, share, whole } from "@/components/insights/words";
import { Clock } from "@/components/text/time";
import { Crumb, Page } from "@/components/ui/page";
import { Empty, Pending } from "@/components/ui/states";
import { paths } from "@/lib/addresses/pages";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import { IDLE_MINUTES, type PilotReport } from "@/lib/contract/pilot";
import { plural } from "@/lib/text/plain";
import { PilotReasons } from "./pilot-reasons";
import { PilotSuggestions } from "./pilot-suggestions";
import { PilotSwitch } from "./pilot-switch";

export function PilotScreen() {
  const project = useProject();
  const version = useResource(resources.policy(project)).data?.version;
  const query = useResource(resources.pilot(version), { enabled: version !== undefined, keepPrevious: true });
  const report = query.data;
  return (
    <Page title="Pilot" lead={<Crumb href={paths.insights(project)}>Insights</Crumb>} tools={<PilotSwitch />}>
      {!report ? (
        <Pending query={query} />
      ) : !report.since ? (
        <Empty icon={FlaskConical} title="This project has had no pilot">
          In a pilot, calls go through, and this page shows what would have been asked or denied. An admin can start
          one.
        </Empty>
      ) : (
        <div className="mx-auto grid w-full max-w-5xl grid-cols-1 gap-10 px-4 py-6 md:px-6 md:py-8">
          <Figures {...report} since={report.since} />
          {report.cards > 0 && <PilotSuggestions {...report} />}
          {report.cards + report.denials > 0 && <PilotReasons {...report} />}
        </div>
      )}
    </Page>
  );
}

const tenths = (figure: number) => figure.toLocaleString("en", { maximumFractionDigits: 1 });

function Figures(report: PilotReport & { since: string }) {
  const { since, until, cards, cards_spared, agent_hours, cards_per_agent_hour: rate, calls, denials } = report;
  return (
    <div className="grid grid-cols-1 gap-4">
      <p className="text-sm text-soft">
        From <Clock at={since} /> until {until ? <Clock at={until} /> : "now"}.{until && " Calls are held again."} The
        cards are counted as if nobody had made a grant, so expect fewer.
      </p>
      <ul aria-label="In short" className="grid grid-cols-2 gap-4 lg:grid-cols-4">
        <Tile label="Cards per agent-hour" value={rate === null ? NO_FIGURE : tenths(rate)}>
          {rate === null
            ? "too little work to tell"
            : cards_spared > 0
              ? `${tenths((cards - cards_spared) / agent_hours)} with the adopted rules`
              : "had calls been held"}
        </Tile>
        <Tile label="Would have asked" value={whole(cards)}>
          calls and steps
        </Tile>
        <Tile label="Would have denied" value={whole(denials)}>
          {calls > 0 ? `${share(denials, calls)} of ${plural(calls, "call")}` : "no calls yet"}
        </Tile>
        <Tile label="Agent-hours" value={tenths(agent_hours)}>
          without silences over {IDLE_MINUTES} min
        </Tile>
      </ul>
    </div>
  );
}
