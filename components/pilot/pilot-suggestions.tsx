import { CircleCheck } from "lucide-react";
import Link from "next/link";
import { AdoptRule } from "@/components/insights/rubber-stamps";
import { share } from "@/components/insights/words";
import { Marked } from "@/components/text/marked";
import { Section } from "@/components/ui/page";
import { Notice } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import type { PilotReport } from "@/lib/contract/pilot";
import { plural } from "@/lib/text/plain";

export function PilotSuggestions({ suggestions, cards, cards_spared }: PilotReport) {
  const project = useProject();
  const policy = (
    <Link href={paths.settings(project, "policy")} className="link">
      the policy
    </Link>
  );
  return (
    <Section
      title="Rules that would remove cards"
      about={
        <>None is suggested for calls that delete, pay, send or deploy. For those, write a narrow rule in {policy}.</>
      }
    >
      {cards_spared > 0 && (
        <Notice role="status" tone="green" icon={CircleCheck}>
          The rules that were adopted would remove {plural(cards_spared, "card")}. They are in {policy}.
        </Notice>
      )}
      {suggestions.length === 0 && <p className="text-muted text-sm">There is no rule to suggest.</p>}
      <ul className="divide-y border-y empty:hidden">
        {suggestions.map(({ scope, cards: removed, run, call_id }) => (
          <li key={scope.key} className="flex min-h-14 flex-wrap items-center gap-x-4 gap-y-1 py-2">
            <div className="min-w-0 flex-1 basis-80">
              <p className="font-medium text-sm wrap-anywhere">
                <Marked text={scope.words} code />
              </p>
              <p className="text-muted text-xs leading-6">
                {plural(removed, "card")}, {share(removed, cards)} of all ·{" "}
                <Link href={paths.call(project, run, call_id)} prefetch={false} className="link">
                  See a call
                </Link>
              </p>
            </div>
            <AdoptRule scope={scope} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
