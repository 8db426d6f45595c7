"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { CallLink } from "@/components/evidence/fact";
import { CLAIM_LOOKS } from "@/components/evidence/looks";
import { type Annotation, Annotations } from "@/components/text/annotated";
import { TONE_TEXT } from "@/components/ui/status";
import type { Claim } from "@/lib/contract/evidence";

/** Worst first, since the first claim of a passage gives it its colour. */
const TINTS: [Claim["status"], string][] = [
  ["contradicted", "bg-red-tint"],
  ["unsupported", "bg-amber-tint"],
  ["supported", "bg-green-tint"],
];

function Verdict({ run, claim }: { run: string; claim: Claim }) {
  const { word, tone, icon: Icon } = CLAIM_LOOKS[claim.status];
  return (
    <span title={claim.why} className={clsx("mx-1.5 whitespace-nowrap font-normal font-sans text-xs", TONE_TEXT[tone])}>
      <Icon className="mr-0.5 inline size-3 align-[-2px]" />
      {claim.call_id ? (
        <CallLink run={run} callId={claim.call_id} className="">
          {word}
        </CallLink>
      ) : (
        word
      )}
    </span>
  );
}

/** Marks each claim in the report that it wraps, with its verdict and a link to the call behind it. */
export function MarkedClaims({ run, claims, children }: { run: string; claims: Claim[]; children: ReactNode }) {
  const annotations = TINTS.flatMap(([status, tint]) =>
    claims
      .filter((claim) => claim.status === status)
      .map(
        (claim): Annotation => ({
          quote: claim.quote,
          className: clsx(tint, "box-decoration-clone py-px text-ink"),
          after: <Verdict run={run} claim={claim} />,
        }),
      ),
  );
  return <Annotations value={annotations}>{children}</Annotations>;
}
