"use client";

import { Check, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { AgentText } from "@/components/text/agent-text";
import { Button } from "@/components/ui/button";
import { FormFailure } from "@/components/ui/field-errors";
import { Select } from "@/components/ui/fields";
import { Field, Form, linesOf, TextField } from "@/components/ui/form";
import { Notice } from "@/components/ui/status";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import { useFreshId } from "@/lib/client/fresh-id";
import { useViewer } from "@/lib/client/viewer";
import { wholeOf } from "@/lib/contract/excerpt";
import type { ChainLink } from "@/lib/contract/tickets";
import { WORK_STATUS_TEXT } from "@/lib/wording/labels";

type Props = {
  taskUrl: string;
  /** As it is now, oldest first. Absent while no handoff can be added. */
  chain: ChainLink[] | undefined;
  onClose(): void;
};

export function HandoffForm({ taskUrl, chain, onClose }: Props) {
  const { person } = useViewer();
  const id = useFreshId();
  const latest = chain?.at(-1);
  // The form answers the handoff that the person has read. Only they can move it on to a newer one.
  const [tip, setTip] = useState(latest?.handoff);
  const [status, setStatus] = useState("WORK_STATUS_QUEUED");
  const [typed, setTyped] = useState<{ next_action?: string; owner?: string }>({});
  const write = useAction("writeHandoff", { onSuccess: onClose });
  // The handoff can arrive although the reply to it was lost.
  const wasAdded = chain?.some(({ handoff }) => handoff.id === id);
  const newer = !wasAdded && latest?.handoff.id !== tip?.id ? latest : undefined;

  function send({
    answer,
    next_action,
    owner,
    blockers,
    description,
    url,
    result,
  }: Record<string, string | undefined>) {
    write.run({
      ...{ id, task_url: taskUrl, revision: tip?.revision, predecessor_id: tip?.id, owner, status, next_action },
      decisions: answer ? [`${person.name}: ${answer}`] : [],
      blockers: linesOf(blockers),
      evidence: url ? [{ description, url, result }] : [],
    });
  }
  return (
    <Form aria-label="Next handoff" className="grid max-w-xl grid-cols-1 gap-3" error={write.error} onValues={send}>
      {newer && (
        <NewerHandoff
          link={newer}
          onRead={() => {
            setTip(newer.handoff);
            write.reset();
          }}
        />
      )}
      <TextField
        autoFocus
        name="answer"
        path="decisions"
        label="Your decision"
        required={tip?.status === "WORK_STATUS_OPERATOR"}
      />
      <TextField
        required
        name="next_action"
        label="Next action"
        value={typed.next_action ?? tip?.next_action ?? ""}
        onChange={({ target }) => setTyped({ ...typed, next_action: target.value })}
      />
      <div className="grid grid-cols-2 items-end gap-2">
        <Field
          required
          name="owner"
          label="Owner"
          value={typed.owner ?? tip?.owner ?? person.name}
          onChange={({ target }) => setTyped({ ...typed, owner: target.value })}
        />
        <Select aria-label="Status" options={WORK_STATUS_TEXT} value={status} onChange={setStatus} />
      </div>
      {/BLOCKED|OPERATOR/.test(status) && (
        <TextField required name="blockers" label="Blockers" placeholder="One a line" />
      )}
      {status === "WORK_STATUS_DONE" && (
        <>
          <Field
            required
            name="description"
            path="evidence.0.description"
            label="Evidence"
            placeholder="The test suite"
          />
          <Field required name="url" path="evidence.0.url" type="url" label="Its address" />
          <Field required name="result" path="evidence.0.result" label="Its result" placeholder="Passed" />
        </>
      )}
      {wasAdded && write.isError && (
        <Notice role="status" tone="green" icon={Check}>
          Your handoff was added after all, as the chain below shows.
        </Notice>
      )}
      {!chain && <p className="text-sm text-soft">No handoff can be added now. What you typed stays here.</p>}
      {!newer && !wasAdded && <FormFailure error={write.error} />}
      <div className="flex gap-2">
        <Button
          type="submit"
          variant="primary"
          size="large"
          disabled={write.isPending || !chain || wasAdded || Boolean(newer)}
        >
          Add the handoff
        </Button>
        <Button size="large" onClick={onClose}>
          {wasAdded ? "Close" : "Cancel"}
        </Button>
      </div>
    </Form>
  );
}

function NewerHandoff({ link: { handoff, author }, onRead }: { link: ChainLink; onRead(): void }) {
  const asks = handoff.status === "WORK_STATUS_OPERATOR";
  return (
    <Notice role="alert" tone="amber" icon={TriangleAlert}>
      <div className="grid grid-cols-1 gap-1.5">
        <p className="font-medium">
          While you were writing, {author} {asks ? "asked a new question" : "added a handoff"}:
        </p>
        {(asks ? handoff.blockers : [...handoff.decisions, handoff.next_action]).map((text, index) => (
          <AgentText key={index} value={wholeOf(text)} />
        ))}
        <p>What you typed has not been sent. Check that it still fits.</p>
        <SteadyButton key={handoff.id} className="justify-self-start" onClick={onRead}>
          {asks ? "Answer the new question" : "Write after this handoff"}
        </SteadyButton>
      </div>
    </Notice>
  );
}
