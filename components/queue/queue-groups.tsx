"use client";

import { ChevronRight } from "lucide-react";
import { RiskStatus } from "@/components/review/looks";
import { setParams } from "@/lib/client/url-state";
import type { ReviewGroup } from "@/lib/contract/reviews";
import { useKeyWords } from "./use-key-words";

/** Floods stand below the list and outside its scrolling, so that one which forms or ends moves no row. */
export function QueueGroups({ groups }: { groups: ReviewGroup[] }) {
  const keyWords = useKeyWords();
  if (groups.length === 0) return null;
  return (
    <nav aria-label="Groups" className="-mt-px max-h-44 shrink-0 divide-y overflow-y-auto border-t bg-panel">
      {groups.map(({ key, agent, run, count, risk }) => (
        <button
          key={JSON.stringify([key, agent, run])}
          type="button"
          onClick={() => setParams({ ...(run ? { run } : { key, ...(agent && { agent }) }), review: null }, "push")}
          className="flex h-14 w-full items-center gap-3 px-4 text-left -outline-offset-2! hover:bg-fill"
        >
          <span className="grid min-w-0 flex-1 grid-cols-1 gap-1">
            <span className="truncate font-medium text-sm">
              {count.toLocaleString("en")} waiting from {run ? "one run" : agent ? "one agent" : "one key"}
            </span>
            <span className="flex items-center gap-2 text-muted text-xs">
              <RiskStatus risk={risk} short />
              <span className="flex-1 truncate">{[agent, run ?? keyWords(key)].filter(Boolean).join(" · ")}</span>
            </span>
          </span>
          <ChevronRight className="size-4 shrink-0 text-muted" />
        </button>
      ))}
    </nav>
  );
}
