"use client";

import { Tabs } from "@/components/ui/tabs";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { EVIDENCE_LIMITS } from "@/lib/contract/evidence";
import type { Run } from "@/lib/contract/runs";

export type RunTab = "steps" | "changes" | "conversation";

/** Counting the changed files reads all of a run's calls, so a longer run's are counted once its tab is opened. */
const COUNTED_UNASKED = { calls: 300, steps: 60 };

export function RunTabs({ run, tab }: { run: Run; tab: RunTab }) {
  const isShort = run.call_count <= COUNTED_UNASKED.calls && run.step_count <= COUNTED_UNASKED.steps;
  const counts = isShort || tab === "changes";
  const { data } = useResource(resources.runEvidence(run.id), { enabled: counts });
  const files = counts && data?.files.length;
  return (
    <Tabs<RunTab>
      value={tab}
      options={[
        ["steps", "Steps"],
        [
          "changes",
          <>
            Changes{" "}
            {files ? (
              <span className="font-normal text-muted">
                {files}
                {files === EVIDENCE_LIMITS.files && "+"}
              </span>
            ) : null}
          </>,
        ],
        ["conversation", "Conversation"],
      ]}
      onChange={(next) =>
        next !== tab && setParams({ tab: next === "steps" ? null : next, call: null, at: null }, "push")
      }
    />
  );
}
