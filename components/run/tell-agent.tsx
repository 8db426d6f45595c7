"use client";

import { type KeyboardEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/fields";
import { Failure } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { useRequestId } from "@/lib/client/request-id";
import { resources } from "@/lib/client/resources";
import { useHasRole } from "@/lib/client/viewer";
import { MAX_MESSAGE_LENGTH } from "@/lib/contract/limits";
import type { Run } from "@/lib/contract/runs";
import { MessageLine } from "./message-line";

function MessageBox({ run }: { run: Run }) {
  const [text, setText] = useState("");
  const [sentCount, setSentCount] = useState(0);
  const requestId = useRequestId();
  const sending = useAction("sendMessage", {
    onSuccess() {
      setText("");
      setSentCount((count) => count + 1);
    },
  });
  const isListening = run.status === "running" && !run.key_revoked;
  const maySend = isListening && !sending.isPending && text.trim() !== "";
  // What someone was typing when the run ended stays, so that they can copy it.
  if (!isListening && !text) return null;

  function send() {
    if (maySend) sending.run(run.id, { text, request_id: `${requestId(sending.error)}-${sentCount}` });
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send();
  }
  return (
    <div className="grid grid-cols-1 gap-1">
      <div className="flex items-end gap-2">
        <Textarea
          aria-label="Message to the agent"
          placeholder="Tell the agent something"
          maxLength={MAX_MESSAGE_LENGTH}
          readOnly={sending.isPending}
          className="max-h-40 min-w-0 flex-1"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <Button size="large" className="h-10.5! md:h-9.5!" disabled={!maySend} onClick={send}>
          Send
        </Button>
      </div>
      {!isListening && <p className="text-amber text-xs">This was not sent, and the agent is no longer at work.</p>}
      <Failure error={sending.error} />
    </div>
  );
}

/** The box for a message, under the latest one and any that have not gone yet. The timeline has the others. */
export function TellAgent({ run }: { run: Run }) {
  const maySend = useHasRole("supervisor");
  const messages = useResource(resources.messages(run.id)).data?.items ?? [];
  const shown = messages.filter(
    ({ status }, index) => status === "waiting" || status === "run_ended" || (index === 0 && run.status === "running"),
  );
  return (
    <section aria-label="Messages to the agent" className="grid grid-cols-1 gap-2 py-2 empty:hidden">
      {shown.reverse().map((message) => (
        <div key={message.id} className="rounded-md bg-fill px-3 pt-1 pb-2">
          <MessageLine run={run.id} message={message} />
        </div>
      ))}
      {maySend && <MessageBox run={run} />}
    </section>
  );
}
