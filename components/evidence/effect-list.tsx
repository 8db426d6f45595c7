import { ArrowUpRight, CircleDashed, FlaskConical, OctagonAlert, X } from "lucide-react";
import { PlainText } from "@/components/text/agent-text";
import { Marked } from "@/components/text/marked";
import type { Look } from "@/components/ui/status";
import type { Effect } from "@/lib/contract/evidence";
import { effectInWords } from "@/lib/wording/headline";
import { BY_PILOT } from "@/lib/wording/pilot";
import { CallLink, Fact, Facts } from "./fact";

function lookOf({ succeeded, allowed_by }: Effect): Look {
  if (succeeded === null) return { tone: "grey", icon: CircleDashed };
  if (!succeeded) return { tone: "red", icon: X };
  if (allowed_by === BY_PILOT) return { tone: "amber", icon: FlaskConical };
  return allowed_by ? { tone: "grey", icon: ArrowUpRight } : { tone: "amber", icon: OctagonAlert };
}

function describeOutcome({ succeeded, allowed_by }: Effect): string {
  const consent = allowed_by
    ? `Allowed by ${allowed_by.replace(/^(A|An|The|Its) (?=[a-z])/, (article) => article.toLowerCase())}`
    : "No approval on record";
  return succeeded ? consent : `${succeeded === null ? "No result reported" : "Failed"} · ${consent}`;
}

/** What reached outside the workspace, and who or what allowed it. */
export function EffectList({ run, effects }: { run: string; effects: Effect[] }) {
  // A long list is cut, which must not hide a notable reply.
  const ordered = effects.toSorted((a, b) => Number(Boolean(b.notable)) - Number(Boolean(a.notable)));
  return (
    <Facts label="Effects">
      {ordered.map((effect, index) => (
        <Fact key={index} {...lookOf(effect)}>
          <p>
            <span className="mr-1.5">
              <Marked text={effectInWords(effect.summary)} />
            </span>{" "}
            <CallLink run={run} callId={effect.call_id} className="text-muted text-xs">
              {describeOutcome(effect)}
            </CallLink>
          </p>
          {effect.notable && <PlainText text={effect.notable} className="text-amber" />}
        </Fact>
      ))}
    </Facts>
  );
}
