"use client";

import { Fragment } from "react";
import { AgentText, PlainText } from "@/components/text/agent-text";
import { Labelled } from "@/components/ui/page";
import type { Card } from "@/lib/contract/timeline";

/** What people asked the agent about this call, and what it said. */
export function Exchange({ card: { exchange } }: { card: Card }) {
  return exchange.map(({ review_id, asked_by, question, answer }) => (
    <Fragment key={review_id}>
      <Labelled label="Question">
        <PlainText text={question} />
        <p className="text-muted text-xs">Asked by {asked_by}</p>
      </Labelled>
      <Labelled label="Agent's answer">
        {answer ? (
          <AgentText value={answer} />
        ) : (
          <p>
            <span className="font-medium text-amber">Did not answer.</span>{" "}
            <span className="text-soft">It proposed the call again, and its client passed on no words.</span>
          </p>
        )}
      </Labelled>
    </Fragment>
  ));
}
