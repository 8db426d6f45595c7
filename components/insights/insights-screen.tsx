"use client";

import clsx from "clsx";
import { ChartColumn } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { Marked } from "@/components/text/marked";
import { Select } from "@/components/ui/fields";
import { Page, Section } from "@/components/ui/page";
import { Empty, Pending } from "@/components/ui/states";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { Id } from "@/lib/contract/fields";
import { type Insights, InsightsQuery } from "@/lib/contract/insights";
import { plural } from "@/lib/text/plain";
import { REASON_TEXT } from "@/lib/wording/labels";
import { CountRows } from "./bars";
import { Figure, PeriodContext } from "./figure";
import { Headline } from "./headline";
import { OverTime } from "./over-time";
import { RecoveryCounters } from "./recovery-counters";
import { RubberStamps } from "./rubber-stamps";
import { SpendSection } from "./spend";
import { TallyTable } from "./tally-table";
import { timeRange } from "./words";

const PERIODS = [1, 7, 30, 90];
const COLUMN = "mx-auto grid w-full max-w-5xl grid-cols-1 gap-10 px-4 py-6 md:px-6 md:py-8";

export function InsightsScreen() {
  const { days } = InsightsQuery.catch({ days: 7 }).parse({ days: useSearchParams().get("days") });
  const query = useResource(resources.insights(days), { keepPrevious: true });
  const spend = useResource(resources.spend(days), { keepPrevious: true });
  const insights = query.data;
  const period = (
    <Select
      aria-label="Period"
      value={String(days)}
      options={[...new Set([...PERIODS, days])].map((count) => [
        String(count),
        count === 1 ? "Today" : `Last ${count} days`,
      ])}
      onChange={(days) => setParams({ days })}
    />
  );
  return (
    <Page title="Insights" tools={period}>
      {!insights ? (
        <Pending query={query} />
      ) : insights.reviews.total + insights.calls.total === 0 ? (
        !spend.data ? (
          <Pending query={spend} />
        ) : spend.data.total.runs > 0 ? (
          <div className={COLUMN}>
            <SpendSection spend={spend.data} />
          </div>
        ) : (
          <Empty icon={ChartColumn} title="Nothing to count in this period">
            Once agents work here, this page shows why they stop, how long people take, and where asking is needless.
          </Empty>
        )
      ) : (
        <PeriodContext value={insights.since}>
          <div
            aria-busy={query.isPlaceholderData}
            className={clsx(COLUMN, query.isPlaceholderData && "motion-safe:animate-pulse")}
          >
            <Headline {...insights} />
            <RubberStamps {...insights} />
            {insights.reviews.total > 0 && <Reviews {...insights} />}
            {spend.data ? <SpendSection spend={spend.data} /> : <Pending query={spend} />}
            <Details {...insights} />
          </div>
        </PeriodContext>
      )}
    </Page>
  );
}

const TWO_COLUMNS = "grid grid-cols-1 items-start gap-10 lg:grid-cols-2";

function Reviews({ reviews, over_time, by_reason, by_agent }: Insights) {
  return (
    <>
      <Section title="Reviews over time" about="By when they opened, in UTC.">
        <OverTime over_time={over_time} reviews={reviews} />
      </Section>
      <div className={TWO_COLUMNS}>
        <Section title="By reason" about="A review with several reasons counts under each.">
          <TallyTable
            heading="Reason"
            rows={by_reason.map(({ reason, tally }) => ({ label: REASON_TEXT[reason], tally, of: { reason } }))}
          />
        </Section>
        <Section title="By agent" about="The agents that open the most reviews.">
          <TallyTable
            heading="Agent"
            rows={by_agent.map(({ agent, tally }) => ({
              label: agent,
              tally,
              of: Id.safeParse(agent).success ? { agent } : undefined,
            }))}
          />
        </Section>
      </div>
    </>
  );
}

function Details(insights: Insights) {
  const { time_to_decide, calls, call_reviews, grants } = insights;
  const times = time_to_decide.map(({ from_seconds, to_seconds, count }) => ({
    label: timeRange(from_seconds, to_seconds),
    count,
    of: { from_seconds: String(from_seconds), to_seconds: to_seconds?.toString() },
  }));
  const routes = [
    { label: "Passed as routine", count: calls.routine },
    { label: "Passed by a grant", count: calls.granted },
    ...(calls.unsupervised > 0 ? [{ label: "Passed unsupervised or in a pilot", count: calls.unsupervised }] : []),
    { label: "Held for review", count: calls.held, related: { count: call_reviews.total, of: { about: "calls" } } },
    { label: "Denied or stopped", count: calls.denied },
  ];
  const used = grants.most_used.map(({ scope, uses, review_ids }) => ({
    label: <Marked text={scope} code />,
    count: uses,
    related: { count: review_ids.length, of: { ids: review_ids.join(","), since: undefined } },
  }));
  const granting = (
    <Figure reviews={{ count: grants.reviews, of: { about: "grants" } }}>{plural(grants.reviews, "review")}</Figure>
  );
  return (
    <div className={TWO_COLUMNS}>
      <Section title="Time to decide" about="From a review's opening to a person's answer.">
        <CountRows bars rows={times} />
      </Section>
      <Section title="Tool calls" about="What became of the tool calls that agents proposed.">
        <CountRows bars rows={routes} />
      </Section>
      <Section
        title="Recovery"
        about="Failures, and what followed. An episode is the stretch of a run over which failures are counted."
      >
        <RecoveryCounters insights={insights} />
      </Section>
      <Section
        title="Grants"
        about={
          grants.made > 0 ? (
            <>
              {plural(grants.made, "grant")}
              {grants.reviews > 0 && <> from {granting}</>}, used {plural(grants.uses, "time")}. By what they cover:
            </>
          ) : (
            "None was made in this period."
          )
        }
      >
        {used.length > 0 && <CountRows rows={used} />}
      </Section>
    </div>
  );
}
