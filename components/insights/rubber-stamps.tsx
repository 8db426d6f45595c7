"use client";

import { CircleCheck } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { PreviewDialog } from "@/components/policy/preview-dialog";
import { Marked } from "@/components/text/marked";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { Failure } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import type { Filters } from "@/lib/client/queue-filter";
import { resources } from "@/lib/client/resources";
import { useHasRole, useProject } from "@/lib/client/viewer";
import type { Insights, Suggestion, Tally } from "@/lib/contract/insights";
import type { Policy } from "@/lib/contract/policy";
import type { Reason } from "@/lib/contract/reviews";
import { REASON_TEXT } from "@/lib/wording/labels";
import { decidedOf, Figure, withResult } from "./figure";
import { medianTime, whole } from "./words";

const BY_SCOPE = "A rule is offered for each such call that is approved often enough, if it can be granted.";

const REMEDY: Partial<Record<Reason, string>> = {
  high_risk: BY_SCOPE,
  unknown: BY_SCOPE,
  rule: "To stop asking, narrow or remove that rule in the policy.",
  human_mode: "To stop asking, lower Minimum supervision in the policy, or the mode that the agent asks for.",
  run_paused: "To stop asking, resume what is paused.",
};

const NO_REMEDY = "A rule cannot skip these reviews. To get fewer, change what the agent reports or asks for.";

/** Where people are asked for a yes that they always give. */
export function RubberStamps({ by_reason, suggestions }: Pick<Insights, "by_reason" | "suggestions">) {
  const project = useProject();
  const [added, setAdded] = useState(false);
  const reasons = by_reason.filter(({ rubber_stamped }) => rubber_stamped);
  if (reasons.length + suggestions.length === 0 && !added) return null;
  return (
    <Section
      title="Approved almost always"
      about="People approve these nearly every time, and within seconds, so asking may be needless."
    >
      {added && (
        <Notice role="status" tone="green" icon={CircleCheck}>
          The rule is in force. You can remove it in{" "}
          <Link href={paths.settings(project, "policy")} className="link">
            the policy
          </Link>
          .
        </Notice>
      )}
      <ul className="divide-y border-y empty:hidden">
        {suggestions.map((suggestion) => (
          <Row
            key={suggestion.scope.key}
            title={<Marked text={suggestion.scope.words} code />}
            tally={suggestion.tally}
            of={{ ids: suggestion.review_ids.join(",") }}
          >
            <AdoptRule scope={suggestion.scope} onAdded={() => setAdded(true)} />
          </Row>
        ))}
        {reasons.map(({ reason, tally }) => (
          <Row key={reason} title={REASON_TEXT[reason]} tally={tally} of={{ reason }}>
            <p className="text-muted text-xs md:max-w-72 md:text-right">{REMEDY[reason] ?? NO_REMEDY}</p>
          </Row>
        ))}
      </ul>
    </Section>
  );
}

function Row({ title, tally, of, children }: { title: ReactNode; tally: Tally; of: Filters; children: ReactNode }) {
  const [approved, decided] = [withResult({ tally, of }, "approved"), decidedOf({ tally, of })];
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-4 gap-y-1 py-2">
      <div className="min-w-0 flex-1 basis-80">
        <p className="font-medium text-sm wrap-anywhere">{title}</p>
        <p className="text-muted text-xs leading-6">
          <Figure reviews={approved}>{whole(approved.count)} approved</Figure>
          {tally.edited > 0 && ` (${whole(tally.edited)} after an edit)`} of{" "}
          <Figure reviews={decided}>{whole(decided.count)} decided</Figure>, in a median of {medianTime(tally)}
        </p>
      </div>
      {children}
    </li>
  );
}

export function AdoptRule({ scope, onAdded }: { scope: Suggestion["scope"]; onAdded?(): void }) {
  const isAdmin = useHasRole("admin");
  const policy = useResource(resources.policy(useProject()), { enabled: isAdmin });
  const preview = useAction("previewPolicy");
  const save = useAction("savePolicy", { onSuccess: onAdded });
  if (!isAdmin) return <p className="text-muted text-xs">An admin can allow this by a rule.</p>;
  const withRule = (saved: Policy): Policy => ({ ...saved, rules: [...saved.rules, { effect: "allow", scope }] });
  const draft = policy.data && withRule(policy.data);
  return (
    <>
      <Failure error={policy.error ?? preview.error} />
      <Button disabled={!draft || preview.isPending} onClick={() => draft && preview.run(draft)}>
        Preview the rule
      </Button>
      {draft && preview.data && (
        <PreviewDialog
          preview={preview.data}
          wording={{ title: "Stop asking about this?", cancel: "Keep asking", save: "Add the rule" }}
          save={save}
          onSave={() => save.run(draft)}
          onClose={preview.reset}
        >
          <p className="min-w-0 wrap-anywhere">
            Every agent of this project may then do this without asking, in any run, until you remove the rule:{" "}
            <strong className="font-medium">
              <Marked text={scope.words} code />
            </strong>
          </p>
        </PreviewDialog>
      )}
    </>
  );
}
