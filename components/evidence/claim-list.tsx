import { Marked } from "@/components/text/marked";
import { TONE_TEXT } from "@/components/ui/status";
import type { Claim } from "@/lib/contract/evidence";
import { CallLink, Fact, Facts, Sentence } from "./fact";
import { CLAIM_LOOKS } from "./looks";

const WORST_FIRST: Claim["status"][] = ["contradicted", "unsupported", "supported"];

/** What the report claims, each set against the record. */
export function ClaimList({ run, claims }: { run: string; claims: Claim[] }) {
  const ordered = WORST_FIRST.flatMap((status) => claims.filter((claim) => claim.status === status));
  // One sentence can claim several things, such as "The build and the tests pass".
  const quotes = [...new Set(ordered.map(({ quote }) => quote))];
  return (
    <Facts label="Claims">
      {quotes.map((quote) => {
        const made = ordered.filter((claim) => claim.quote === quote);
        return (
          <Fact key={quote} {...CLAIM_LOOKS[made[0]?.status ?? "unsupported"]}>
            <p>
              “<Marked text={quote} />”
            </p>
            {made.map(({ status, why, call_id }, index) => (
              <p key={index} className="text-soft text-xs leading-5">
                <span className={TONE_TEXT[CLAIM_LOOKS[status].tone]}>{CLAIM_LOOKS[status].word}.</span>{" "}
                <Sentence text={why} /> {call_id && <CallLink run={run} callId={call_id} />}
              </p>
            ))}
          </Fact>
        );
      })}
    </Facts>
  );
}
