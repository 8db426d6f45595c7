import Link from "next/link";
import type { ReactNode } from "react";
import { whole } from "@/components/insights/words";
import { Marked } from "@/components/text/marked";
import { Section } from "@/components/ui/page";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";
import type { PilotReport } from "@/lib/contract/pilot";
import { REASON_TEXT, ROUTE_REASON_TEXT } from "@/lib/wording/labels";

const CALL_SECTIONS = [
  { route: "review", title: "Why calls would have waited" },
  { route: "deny", title: "Why calls would have been denied" },
] as const;

function Line({ count, children }: { count: number; children: ReactNode }) {
  return (
    <div className="flex items-baseline gap-4">
      <span className="min-w-0 flex-1 wrap-anywhere">{children}</span>
      <span className="tabular-nums">{whole(count)}</span>
    </div>
  );
}

function OtherCases({ count }: { count: number }) {
  if (count === 0) return null;
  return (
    <li className="py-1 text-muted">
      <Line count={count}>Other cases</Line>
    </li>
  );
}

const EXAMPLE_LINK = "inline-block py-1 underline-offset-2 hover:text-ink hover:underline";

export function PilotReasons({ call_reasons, step_reasons }: PilotReport) {
  const project = useProject();
  return (
    <>
      {CALL_SECTIONS.map(({ route, title }) => {
        const reasons = call_reasons.filter((each) => each.route === route);
        if (reasons.length === 0) return null;
        return (
          <Section
            key={route}
            title={title}
            about="With the commonest cases of each reason. A case opens one of its calls."
          >
            <ul className="divide-y border-y text-sm">
              {reasons.map(({ reason, count, examples }) => (
                <li key={reason} className="py-2">
                  <div className="font-medium">
                    <Line count={count}>{ROUTE_REASON_TEXT[reason]}</Line>
                  </div>
                  <ul className="pl-4 text-soft text-xs">
                    {examples.map(({ text, count, run, call_id }) => (
                      <li key={text}>
                        <Line count={count}>
                          <Link href={paths.call(project, run, call_id)} prefetch={false} className={EXAMPLE_LINK}>
                            <Marked text={text} code />
                          </Link>
                        </Line>
                      </li>
                    ))}
                    <OtherCases count={examples.reduce((left, each) => left - each.count, count)} />
                  </ul>
                </li>
              ))}
            </ul>
          </Section>
        );
      })}
      {step_reasons.length > 0 && (
        <Section
          title="Why steps would have waited"
          about="In the policy, a trigger can mark a step instead of asking."
        >
          <ul className="divide-y border-y text-sm">
            {step_reasons.map(({ reason, count, run, position }) => (
              <li key={reason} className="py-1">
                <Line count={count}>
                  <Link href={paths.attempt(project, run, position)} prefetch={false} className={EXAMPLE_LINK}>
                    {REASON_TEXT[reason]}
                  </Link>
                </Line>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
