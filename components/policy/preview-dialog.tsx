import { ArrowRight, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { FormFailure } from "@/components/ui/field-errors";
import { Notice } from "@/components/ui/status";
import type { PolicyPreview } from "@/lib/contract/policy";
import { plural } from "@/lib/text/plain";
import { RouteStatus } from "./route-status";

const MAX_WARNINGS = 5;

type Props = {
  preview: PolicyPreview;
  /** What else the person should know before saving. */
  children?: ReactNode;
  wording: { title: string; cancel: string; save: string };
  save: { isPending: boolean; error: Error | null };
  onSave(): void;
  onClose(): void;
};

export function PreviewDialog({
  preview: { calls, changed, changes, warnings },
  children,
  wording,
  save,
  onSave,
  onClose,
}: Props) {
  return (
    <Dialog title={wording.title} onClose={onClose}>
      {children}
      {warnings.length > 0 && (
        <Notice tone="amber" icon={TriangleAlert}>
          {warnings.slice(0, MAX_WARNINGS).map(({ rule, message }, index) => (
            <p key={index}>{rule === null ? message : `Rule ${rule + 1}: ${message}`}</p>
          ))}
          {warnings.length > MAX_WARNINGS && <p>And {warnings.length - MAX_WARNINGS} more.</p>}
        </Notice>
      )}
      <p className="text-soft">
        {calls === 0
          ? "This project has no recent tool calls to try it on."
          : `Under these rules, of the last ${plural(calls, "tool call")}, ${changed || "none"} would have gone another way.`}
      </p>
      <ul className="min-w-0 divide-y border-y text-xs empty:hidden">
        {changes.map(({ tool, summary, count, before, after }, index) => (
          <li key={index} className="grid grid-cols-1 gap-1 py-2">
            <p className="truncate">
              <span className="font-medium">{tool}</span> <span className="font-mono text-soft">{summary}</span>
            </p>
            <p className="flex items-center gap-2 text-muted">
              <RouteStatus {...before} />
              <ArrowRight role="img" aria-hidden={false} aria-label="becomes" className="size-3" />
              <RouteStatus {...after} />
              {after.reason === "over_limit" && "Over the limit"}
              {after.reason === "grant" && "By a grant"}
              <span className="ml-auto shrink-0">{plural(count, "call")}</span>
            </p>
          </li>
        ))}
      </ul>
      <FormFailure error={save.error} />
      <div className="flex justify-end gap-2">
        <Button size="large" onClick={onClose}>
          {wording.cancel}
        </Button>
        <Button size="large" variant="primary" disabled={save.isPending} onClick={onSave}>
          {wording.save}
        </Button>
      </div>
    </Dialog>
  );
}
