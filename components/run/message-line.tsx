"use client";

import { Check, CheckCheck, CircleSlash, Hourglass, Undo2 } from "lucide-react";
import { EraseButton } from "@/components/audit/erase-button";
import { PlainText } from "@/components/text/agent-text";
import { Clock } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/states";
import { type Look, Status } from "@/components/ui/status";
import { useAction } from "@/lib/client/actions";
import { useHasRole } from "@/lib/client/viewer";
import { ERASED } from "@/lib/contract/audit";
import type { Message } from "@/lib/contract/messages";

const LOOKS: Record<Message["status"], Look & { word: string; more?: string }> = {
  waiting: { tone: "amber", icon: Hourglass, word: "Waiting", more: "It goes with the next tool result or step." },
  handed_over: {
    tone: "grey",
    icon: Check,
    word: "Picked up",
    more: "The agent's client has not confirmed that the model got it. An older client cannot.",
  },
  delivered: { tone: "green", icon: CheckCheck, word: "Delivered" },
  withdrawn: { tone: "grey", icon: Undo2, word: "Withdrawn" },
  run_ended: {
    tone: "grey",
    icon: CircleSlash,
    word: "Not delivered",
    more: "The run ended first. It goes to the agent if the run is reopened.",
  },
};

/** A supervisor's message to the agent, and how far it has got. */
export function MessageLine({ run, message }: { run: string; message: Message }) {
  const withdraw = useAction("withdrawMessage");
  const { word, more, ...look } = LOOKS[message.status];
  const mayWithdraw = useHasRole("supervisor") && (message.status === "waiting" || message.status === "run_ended");
  return (
    <div className="grid grid-cols-1 gap-0.5 text-sm">
      <div className="flex min-h-7 flex-wrap items-center gap-x-3 text-muted text-xs">
        <span className="font-medium wrap-anywhere">{message.author} to the agent</span>
        <Clock at={message.created_at} />
        <span role="status" className="mr-auto flex">
          <Status {...look}>{word}</Status>
        </span>
        {!mayWithdraw && message.text !== ERASED && (
          <EraseButton run={run} target={{ message_id: message.id }} what="this message" />
        )}
      </div>
      <PlainText
        text={message.text}
        className={message.status === "withdrawn" ? "text-muted line-through" : undefined}
      />
      <div className="flex items-center justify-between gap-3 empty:hidden">
        {more && <p className="text-muted text-xs">{more}</p>}
        {mayWithdraw && (
          <Button
            variant="quiet"
            className="-my-1 shrink-0"
            disabled={withdraw.isPending}
            onClick={() => withdraw.run(run, message.id)}
          >
            Withdraw
          </Button>
        )}
      </div>
      <Failure error={withdraw.error} />
    </div>
  );
}
