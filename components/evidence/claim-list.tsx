import { Marked } from "@/components/text/marked";
import { TONE_TEXT } from "@/components/ui/status";
import type { Claim } from "@/lib/contract/evidence";
import { CallLink, Fact, Facts } from "./fact";
import { CLAIM_LOOKS } from "./looks";

const WORST_FIRST: Claim["status"][] = ["contradicted", "unsupported", "supported"];

/** What the report claims, each set against the record. */
export function ClaimList({ run, claims }: { run: string; claims: Claim[] }) {
  const ordered = WORST_FIRST.flatMap((status) => claims.filter((claim) => claim.status === status));
  return (
    <Facts label="Claims">
      {ordered.map(({ quote, status, why, call_id }, index) => {
        const { word, ...look } = CLAIM_LOOKS[status];
        return (
          <Fact key={index} {...look}>
            <p>
              “<Marked text={quote} />”
            </p>
            <p className="text-soft text-xs leading-5">
              <span className={TONE_TEXT[look.tone]}>{word}.</span> <Marked text={why} />{" "}
              {call_id && <CallLink run={run} callId={call_id} />}
            </p>
          </Fact>
        );
      })}
    </Facts>
  );
}
