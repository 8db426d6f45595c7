"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { Fragment, useState } from "react";
import { Checkbox } from "@/components/ui/fields";
import { Pending, ShowMore } from "@/components/ui/states";
import { usePages } from "@/lib/client/api";
import { type CallsOf, resources } from "@/lib/client/resources";
import { plural } from "@/lib/text/plain";
import { CallItem } from "./call-item";

const SHOWN_UNASKED = 8;

type Props = {
  run: string;
  of: CallsOf;
  counts: { call_count: number; failed_call_count: number };
  startOpen?: boolean;
};

export function CallList({ run, of, counts: { call_count, failed_call_count }, startOpen }: Props) {
  const [toggled, setOpen] = useState<boolean>();
  const [notable, setNotable] = useState(false);
  const [wasShort] = useState(call_count <= SHOWN_UNASKED);
  const open = toggled ?? (wasShort || Boolean(startOpen));
  const { query, items } = usePages(resources.calls(run, of, notable), { enabled: open, keepPrevious: true });
  const generations = new Map<string, number>();
  return (
    <div>
      <div className="flex flex-wrap items-center justify-between gap-x-4">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-h-6 items-center gap-1 text-sm"
        >
          <span>
            {plural(call_count, "tool call")}
            {failed_call_count > 0 && <span className="text-red">, {failed_call_count} failed</span>}
          </span>
          <ChevronRight className={clsx("size-3.5 text-muted", open && "rotate-90")} />
        </button>
        {open && call_count > SHOWN_UNASKED && (
          <Checkbox
            className="items-center text-muted text-xs"
            checked={notable}
            onChange={(event) => setNotable(event.target.checked)}
          >
            Hide routine calls
          </Checkbox>
        )}
      </div>
      {open && !items && <Pending query={query} />}
      {open && items?.length === 0 && <p className="py-1 text-muted text-xs">All of them were routine, and worked.</p>}
      {open && items && (
        <ol className="-mx-1.5 empty:hidden">
          {items.map((call) => {
            const newEpisode = call.generation > (generations.get(call.task_id) ?? call.generation);
            generations.set(call.task_id, Math.max(call.generation, generations.get(call.task_id) ?? 0));
            return (
              <Fragment key={call.call_id}>
                {newEpisode && (
                  <li className="flex items-center gap-2 px-1.5 py-1 text-muted text-xs after:flex-1 after:border-line after:border-t">
                    New episode
                  </li>
                )}
                <CallItem run={run} call={call} />
              </Fragment>
            );
          })}
        </ol>
      )}
      {open && <ShowMore query={query} />}
    </div>
  );
}
