"use client";

import { OctagonAlert, TriangleAlert } from "lucide-react";
import type { MouseEvent } from "react";
import { revealFile } from "@/components/diff/file-diffs";
import { CallLink, Sentence } from "@/components/evidence/fact";
import { Findings } from "@/components/evidence/findings";
import { Button } from "@/components/ui/button";
import { Labelled } from "@/components/ui/page";
import { Notice } from "@/components/ui/status";
import type { Card } from "@/lib/contract/timeline";
import { worriesOf, worryingFile } from "./worries";

/** The most worrying fact. The others come after the proposal, so that a phone's first screen holds both. */
export function FirstWorry({ card }: { card: Card }) {
  const [first, ...others] = worriesOf(card);
  if (!first) return null;
  const file = worryingFile(card);
  function toDiff({ currentTarget }: MouseEvent) {
    if (file) revealFile(currentTarget.closest("article")?.querySelector(`[data-files=${file.list}]`), file.path);
  }
  return (
    <div data-worry className="my-1.5">
      <Notice
        tone={first.grave ? "red" : "amber"}
        icon={first.grave ? OctagonAlert : TriangleAlert}
        action={file && <Button onClick={toDiff}>See diff</Button>}
      >
        <p className="overflow-hidden">
          <span className="mr-1 font-medium">
            <Sentence text={first.text} />
          </span>{" "}
          <span className="inline-block text-soft text-xs">
            Observed{others.length > 0 && ` · ${others.length} more below`}
            {!file && first.call_id && (
              <>
                {" · "}
                <CallLink run={card.run.id} callId={first.call_id} className="whitespace-nowrap" />
              </>
            )}
          </span>
        </p>
      </Notice>
    </div>
  );
}

export function OtherWorries({ card }: { card: Card }) {
  const others = worriesOf(card).slice(1);
  return (
    others.length > 0 && (
      <Labelled label="Also observed">
        <Findings run={card.run.id} findings={others} />
      </Labelled>
    )
  );
}
