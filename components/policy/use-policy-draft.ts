import { useMemo } from "react";
import { useUnsaved } from "@/lib/client/unsaved";
import { useProject } from "@/lib/client/viewer";
import type { Policy } from "@/lib/contract/policy";
import { mergePolicies } from "./merge";

/** `first` was the saved policy when the draft was begun, and `base` when it was last edited. */
type Stored = { first: Policy; base: Policy; mine: Policy };

/** An admin's unsaved changes, always on top of the latest saved policy. */
export function usePolicyDraft(saved: Policy) {
  const [stored, store] = useUnsaved<Stored>(`policy ${useProject()}`);
  const draft = useMemo(() => stored && mergePolicies({ ...stored, theirs: saved }), [stored, saved]);
  return {
    draft,
    begunFrom: stored?.first ?? saved,
    setDraft: (mine: Policy | undefined) => store(mine && { first: stored?.first ?? saved, base: saved, mine }),
  };
}
