"use client";

import { Trash2 } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ComponentProps, useEffect, useRef } from "react";
import { Clock } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { Select } from "@/components/ui/fields";
import { Pending } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { Tabs } from "@/components/ui/tabs";
import { hasCode, useResource } from "@/lib/client/api";
import { type Resource, resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { type SnapshotLine, SUMMARY_LEVELS } from "@/lib/contract/contexts";
import { oneLine } from "@/lib/text/plain";
import { Changes, State } from "./snapshot-parts";

type Props = {
  context: string;
  id: string;
  lines: SnapshotLine[];
  /** Changes whenever a snapshot of the context is saved or deleted. */
  version: string;
};

/** Too large to read again at every live update, so it is read again only when the context's snapshots have changed. */
function useSnapshotPart<Data>(resource: Resource<Data>, version: string, enabled = true) {
  const query = useResource(resource, { enabled });
  const readAt = useRef(version);
  const { refetch } = query;
  useEffect(() => {
    if (!enabled) return;
    if (readAt.current !== version) void refetch();
    readAt.current = version;
  }, [version, enabled, refetch]);
  return { query, data: hasCode(query.error, "not_found") ? undefined : query.data };
}

/** What stands in for a part that has not been read, or no longer can be. */
function Missing({ query, compared }: { query: ComponentProps<typeof Pending>["query"]; compared?: boolean }) {
  if (!hasCode(query.error, "not_found")) return <Pending query={query} />;
  const leave = () => setParams(compared ? { from: null } : { snapshot: null, from: null });
  return (
    <Notice
      role="status"
      tone="grey"
      icon={Trash2}
      action={<Button onClick={leave}>{compared ? "Stop comparing" : "Show the latest"}</Button>}
    >
      {compared ? "The snapshot to compare with" : "This snapshot"} was deleted, or never existed.
    </Notice>
  );
}

const VIEWS = { changes: ChangesView, state: StateView, summary: SummaryView };

const capitalised = <Word extends string>(words: readonly Word[]) =>
  words.map((word): [Word, string] => [word, word.replace(/^./, (first) => first.toUpperCase())]);

export function SnapshotPane(props: Props) {
  const asked = useSearchParams().get("view");
  const names = Object.keys(VIEWS) as (keyof typeof VIEWS)[];
  const view = names.find((name) => name === asked) ?? "changes";
  const View = VIEWS[view];
  const listed = props.lines.find(({ id }) => id === props.id);
  // A link can lead to a snapshot that is older than those that the list has loaded.
  const isUnlisted = !listed && props.lines.length > 0;
  const unlisted = useSnapshotPart(resources.snapshot(props.context, props.id), props.version, isUnlisted).data;
  const line = listed ?? unlisted;
  const latest = props.lines[0];
  return (
    <section aria-label="Snapshot" className="@container grid max-w-4xl grid-cols-1 gap-3 px-4 py-4 md:px-6">
      <div>
        <h2 className="font-semibold text-lg wrap-anywhere">{oneLine(line?.notes ?? line?.phase) || "Snapshot"}</h2>
        {line && (
          <p className="text-sm text-soft wrap-anywhere">
            {[line.agent, line.phase].flatMap((text) => (text ? `${text} · ` : []))}
            <Clock at={line.created_at} />
            {latest && latest.id !== props.id && (
              <>
                {" · "}
                <button type="button" className="link" onClick={() => setParams({ snapshot: latest.id, from: null })}>
                  Show the latest
                </button>
              </>
            )}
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

function ChangesView({ context, id, lines, version }: Props) {
  const from = useSearchParams().get("from") ?? undefined;
  const { query, data: diff } = useSnapshotPart(resources.snapshotDiff(context, id, from), version);
  const place = lines.findIndex((line) => line.id === id);
  const older = place < 0 ? [] : lines.slice(place + 2);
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
      {diff ? (
        <Changes diff={diff} />
      ) : (
        <Missing query={query} compared={Boolean(from) && lines.some((line) => line.id === id)} />
      )}
    </>
  );
}

function StateView({ context, id, version }: Props) {
  const { query, data: snapshot } = useSnapshotPart(resources.snapshot(context, id), version);
  return snapshot ? <State snapshot={snapshot} /> : <Missing query={query} />;
}

function SummaryView({ context, id, version }: Props) {
  const asked = useSearchParams().get("level");
  const level = SUMMARY_LEVELS.find((each) => each === asked) ?? "compact";
  const { query, data: summary } = useSnapshotPart(resources.summary(context, id, level), version);
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Tabs options={capitalised(SUMMARY_LEVELS)} value={level} onChange={(next) => setParams({ level: next })} />
        <p className="text-muted text-xs">
          {summary && `${summary.tokens.toLocaleString("en")} of ${summary.limit.toLocaleString("en")} tokens`}
        </p>
      </div>
      {summary ? <CopyBlock text={summary.text} /> : <Missing query={query} />}
    </>
  );
}
