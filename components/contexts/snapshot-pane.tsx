"use client";

import { useSearchParams } from "next/navigation";
import { Clock } from "@/components/text/time";
import { CopyBlock } from "@/components/ui/copy";
import { Select } from "@/components/ui/fields";
import { Pending } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { type SnapshotLine, SUMMARY_LEVELS } from "@/lib/contract/contexts";
import { oneLine } from "@/lib/contract/text";
import { Changes, State } from "./snapshot-parts";

type Props = { context: string; id: string; lines: SnapshotLine[] };

const VIEWS = { changes: ChangesView, state: StateView, summary: SummaryView };

const capitalised = <Word extends string>(words: readonly Word[]) =>
  words.map((word): [Word, string] => [word, word.replace(/^./, (first) => first.toUpperCase())]);

export function SnapshotPane(props: Props) {
  const asked = useSearchParams().get("view");
  const names = Object.keys(VIEWS) as (keyof typeof VIEWS)[];
  const view = names.find((name) => name === asked) ?? "changes";
  const View = VIEWS[view];
  const line = props.lines.find(({ id }) => id === props.id);
  return (
    <section aria-label="Snapshot" className="@container grid max-w-4xl grid-cols-1 gap-3 px-4 py-4 md:px-6">
      <div>
        <h2 className="font-semibold text-lg wrap-anywhere">{line?.notes ?? "Snapshot"}</h2>
        {line && (
          <p className="text-sm text-soft wrap-anywhere">
            {[line.agent, line.phase].flatMap((text) => (text ? `${text} · ` : []))}
            <Clock at={line.created_at} />
          </p>
        )}
      </div>
      <div className="border-b pb-2">
        <Tabs options={capitalised(names)} value={view} onChange={(next) => setParams({ view: next })} />
      </div>
      <View key={props.id} {...props} />
    </section>
  );
}

function ChangesView({ context, id, lines }: Props) {
  const from = useSearchParams().get("from") ?? undefined;
  const query = useResource(resources.snapshotDiff(context, id, from));
  const older = lines.slice(lines.findIndex((line) => line.id === id) + 2);
  return (
    <>
      {older.length > 0 && (
        <Select
          aria-label="Compare with"
          className="w-72 max-w-full"
          none="Since the snapshot before"
          value={from}
          options={older.map((line) => [
            line.id,
            `Since ${new Date(line.created_at).toLocaleString()} ${oneLine(line.notes, 40)}`,
          ])}
          onChange={(next) => setParams({ from: next })}
        />
      )}
      {query.data ? <Changes diff={query.data} /> : <Pending query={query} />}
    </>
  );
}

function StateView({ context, id }: Props) {
  const query = useResource(resources.snapshot(context, id));
  return query.data ? <State snapshot={query.data} /> : <Pending query={query} />;
}

function SummaryView({ context, id }: Props) {
  const asked = useSearchParams().get("level");
  const level = SUMMARY_LEVELS.find((each) => each === asked) ?? "compact";
  const query = useResource(resources.summary(context, id, level));
  const summary = query.data;
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Tabs options={capitalised(SUMMARY_LEVELS)} value={level} onChange={(next) => setParams({ level: next })} />
        <p className="text-muted text-xs">
          {summary && `${summary.tokens.toLocaleString("en")} of ${summary.limit.toLocaleString("en")} tokens`}
        </p>
      </div>
      {summary ? <CopyBlock text={summary.text} /> : <Pending query={query} />}
    </>
  );
}
