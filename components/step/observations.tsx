import { FileDiffs } from "@/components/diff/file-diffs";
import { CheckList } from "@/components/evidence/check-list";
import { ClaimList } from "@/components/evidence/claim-list";
import { EffectList } from "@/components/evidence/effect-list";
import { Missing } from "@/components/evidence/missing";
import { PlanList } from "@/components/evidence/plan-list";
import { Labelled } from "@/components/ui/page";
import { shortDuration } from "@/lib/client/clock";
import type { Evidence, StepUsage } from "@/lib/contract/evidence";
import { describeCost, tokenCount } from "@/lib/wording/amounts";

type Props = {
  run: string;
  evidence: Evidence;
  /** Where the whole of it can be downloaded. */
  href: string;
  hasCalls: boolean;
};

/** A step's evidence, part by part. */
export function Observations({ run, evidence, href, hasCalls }: Props) {
  const { claims, checks, files, effects, plan, usage, missing, findings } = evidence;
  // A supported claim needs no more than its mark in the report, and nor does one that a finding explains.
  const doubted = claims.filter(
    ({ status, why }) => status !== "supported" && !findings.some(({ text }) => text.includes(why)),
  );
  return (
    <>
      {(hasCalls || files.length > 0) && <p className="pt-2 pb-0.5 font-medium text-xs">Observed by Holdpoint</p>}
      {doubted.length > 0 && (
        <Labelled label="Claims">
          <ClaimList run={run} claims={doubted} />
        </Labelled>
      )}
      {(hasCalls || files.length > 0) && (
        <Labelled label="Checks">
          <CheckList run={run} checks={checks} />
          {checks.length === 0 && <p className="text-muted text-sm leading-5.5">No check was seen.</p>}
        </Labelled>
      )}
      {files.length > 0 && (
        <Labelled label="Changes">
          <FileDiffs files={files} openPath={findings.find(({ path }) => path)?.path ?? undefined} folded />
        </Labelled>
      )}
      {effects.length > 0 && (
        <Labelled label="Effects">
          <EffectList run={run} effects={effects} />
        </Labelled>
      )}
      {plan.length > 0 && (
        <Labelled label="Its plan">
          <PlanList plan={plan} />
        </Labelled>
      )}
      {missing.length > 0 && (
        <Labelled label="Not observed">
          <Missing missing={missing} href={hasCalls || files.length > 0 ? href : undefined} />
        </Labelled>
      )}
      {usage && (
        <Labelled label="Usage">
          <UsageLines usage={usage} />
        </Labelled>
      )}
    </>
  );
}

function UsageLines({ usage }: { usage: StepUsage }) {
  return (
    <div className="text-sm leading-5.5 wrap-anywhere">
      <p>
        {describeCost(usage.cost_usd)}
        {usage.seconds !== null && ` · ${shortDuration(usage.seconds * 1_000)}`}
      </p>
      {usage.models.map(({ model, input_tokens, output_tokens, cost_usd }) => (
        <p key={model} className="text-muted text-xs">
          {model}: {tokenCount(input_tokens)} tokens in, {tokenCount(output_tokens)} out
          {usage.models.length > 1 && ` · ${describeCost(cost_usd)}`}
        </p>
      ))}
    </div>
  );
}
