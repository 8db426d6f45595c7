import { Users } from "lucide-react";
import { Notice } from "@/components/ui/status";
import type { Policy } from "@/lib/contract/policy";
import { describeChanges } from "@/lib/wording/policy-changes";
import { ChangeList } from "./change-list";

/** What has been saved since a draft was begun. */
export function SavedMeanwhile({ before, saved }: { before: Policy; saved: Policy }) {
  if (before.version === saved.version) return null;
  return (
    <Notice role="status" tone="amber" icon={Users}>
      <details>
        <summary className="cursor-pointer">
          The policy was saved while you were editing. Your draft now has those changes as well as yours.
        </summary>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
        <div tabIndex={0} className="mt-1 max-h-32 overflow-y-auto">
          <ChangeList changes={describeChanges(before, saved)} />
        </div>
      </details>
    </Notice>
  );
}
