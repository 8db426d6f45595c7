"use client";

import clsx from "clsx";
import { Layers } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect } from "react";
import { Clock } from "@/components/text/time";
import { ConfirmButton } from "@/components/ui/confirm";
import { CopyBlock } from "@/components/ui/copy";
import { Select } from "@/components/ui/fields";
import { Page } from "@/components/ui/page";
import { Empty, Failure, Pending, ShowMore } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { usePages, useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { useHasRole } from "@/lib/client/viewer";
import { plural } from "@/lib/text/plain";
import { InstructionQueue } from "./instruction-queue";
import { SnapshotPane } from "./snapshot-pane";

const KEPT = 50;

export function ContextsScreen() {
  const named = useSearchParams().get("context");
  const query = useResource(resources.contexts());
  const all = query.data?.items;
  const context = named ?? all?.[0]?.name;
  // Pinned in the address, so that another agent's save does not change the page under its reader.
  useEffect(() => {
    if (context && !named) setParams({ context });
  }, [context, named]);
  const open = (next: string | null) => setParams({ context: next, snapshot: null, from: null });
  const prune = useAction("pruneSnapshots");
  const remove = useAction("deleteContext");
  const [mayPrune, isAdmin] = [useHasRole("supervisor"), useHasRole("admin")];
  const known = all?.find(({ name }) => name === context);
  const isGone = remove.isSuccess && all && !known;
  useEffect(() => {
    if (isGone) setParams({ context: null, snapshot: null, from: null });
  }, [isGone]);

  const names = [...new Set([...(all ?? []).map(({ name }) => name), context ?? ""])];
  const tools = context && (
    <>
      {mayPrune && known && known.snapshot_count > KEPT && (
        <ConfirmButton
          quiet
          question={`Keep only the newest ${KEPT} snapshots?`}
          consequence={`${plural(known.snapshot_count - KEPT, "older snapshot")} will be deleted for good.`}
          confirm="Prune them"
          onConfirm={() => prune.run(context)}
        >
          Prune
        </ConfirmButton>
      )}
      {isAdmin && known && (
        <ConfirmButton
          quiet
          question={`Delete ${context}?`}
          consequence="Its snapshots and instructions are deleted for good."
          confirm="Delete the context"
          onConfirm={() => remove.run(context)}
        >
          Delete
        </ConfirmButton>
      )}
      <Select
        aria-label="Context"
        className="w-40 md:w-56"
        value={context}
        options={names.map((name) => [name, name])}
        onChange={open}
      />
    </>
  );
  return (
    <Page title="Contexts" tools={tools}>
      <Failure error={prune.error ?? remove.error} />
      {context ? (
        <ContextView key={context} context={context} snapshotCount={known?.snapshot_count} />
      ) : all ? (
        <Empty icon={Layers} title="No contexts yet">
          An agent saves its working state here, and gets it back after a reset. Try it in a project's folder:
          <CopyBlock text="holdpoint snapshot now --phase planning" />
        </Empty>
      ) : (
        <Pending query={query} />
      )}
    </Page>
  );
}

function ContextView({ context, snapshotCount }: { context: string; snapshotCount?: number }) {
  const chosen = useSearchParams().get("snapshot");
  const { query, items } = usePages(resources.snapshots(context));
  const selected = chosen ?? items?.[0]?.id;
  // A list from the cache may lack the newest snapshots.
  const isFresh = !query.isFetching;
  // Pinned in the address too, so that the next save does not replace the comparison that is being read.
  useEffect(() => {
    if (selected && !chosen && isFresh) setParams({ snapshot: selected });
  }, [selected, chosen, isFresh]);
  return (
    <div className="grid flex-1 grid-cols-1 content-start lg:min-h-0 lg:grid-cols-[20rem_minmax(0,1fr)] lg:grid-rows-1">
      <div className="min-w-0 max-lg:border-b lg:order-2 lg:overflow-y-auto">
        {selected ? (
          <SnapshotPane
            context={context}
            id={selected}
            lines={items ?? []}
            version={[snapshotCount, items?.[0]?.id].join()}
          />
        ) : items ? (
          <p className="p-4 text-soft md:px-6">This context has no snapshot yet.</p>
        ) : (
          <Pending query={query} />
        )}
      </div>
      <div className="min-w-0 lg:overflow-y-auto lg:border-r">
        <InstructionQueue context={context} />
        <section aria-label="Snapshots">
          <h2 className="border-b px-4 py-3 font-medium text-sm">Snapshots</h2>
          <ul className="empty:hidden">
            {items?.map(({ id, notes, phase, tokens, created_at }) => (
              <li key={id} className="border-b">
                <button
                  type="button"
                  aria-current={id === selected}
                  onClick={() => setParams({ snapshot: id, from: null })}
                  className={clsx(
                    "grid h-14 w-full grid-cols-1 content-center gap-0.5 px-4 text-left -outline-offset-2! hover:bg-fill",
                    id === selected && "bg-fill",
                  )}
                >
                  <span className="truncate font-medium text-sm">{notes ?? phase ?? "Snapshot"}</span>
                  <span className="flex justify-between text-muted text-xs">
                    <Clock at={created_at} />
                    {plural(tokens, "token")}
                  </span>
                </button>
              </li>
            ))}
          </ul>
          <ShowMore query={query} />
        </section>
      </div>
    </div>
  );
}
