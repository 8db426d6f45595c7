"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/fields";
import { Field, Form, linesOf, TextField } from "@/components/ui/form";
import { Failure } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useFreshId } from "@/lib/client/fresh-id";
import { useViewer } from "@/lib/client/viewer";
import type { Handoff } from "@/lib/contract/handoffs";
import { WORK_STATUS_TEXT } from "@/lib/contract/wording";

type Props = { taskUrl: string; tip: Handoff | null; onClose(): void };

export function HandoffForm({ taskUrl, tip: latest, onClose }: Props) {
  const { person } = useViewer();
  const id = useFreshId();
  const [status, setStatus] = useState("WORK_STATUS_QUEUED");
  // It answers the handoff that was read. If another arrives meanwhile, the first try is refused, and the next follows that one.
  const [tip, setTip] = useState(latest);
  const write = useAction("writeHandoff", { onSuccess: onClose });
  if (write.isError && tip?.id !== latest?.id) setTip(latest);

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
    <Form aria-label="Next handoff" className="grid max-w-xl grid-cols-1 gap-3" onValues={send}>
      <TextField autoFocus name="answer" label="Your decision" required={tip?.status === "WORK_STATUS_OPERATOR"} />
      <TextField required name="next_action" label="Next action" defaultValue={tip?.next_action} />
      <div className="grid grid-cols-2 items-end gap-2">
        <Field required name="owner" label="Owner" defaultValue={tip?.owner ?? person.name} />
        <Select aria-label="Status" options={WORK_STATUS_TEXT} value={status} onChange={setStatus} />
      </div>
      {/BLOCKED|OPERATOR/.test(status) && (
        <TextField required name="blockers" label="Blockers" placeholder="One a line" />
      )}
      {status === "WORK_STATUS_DONE" && (
        <>
          <Field required name="description" label="Evidence" placeholder="The test suite" />
          <Field required name="url" type="url" label="Its address" />
          <Field required name="result" label="Its result" placeholder="Passed" />
        </>
      )}
      <Failure error={write.error} />
      <div className="flex gap-2">
        <Button type="submit" variant="primary" size="large" disabled={write.isPending}>
          Add the handoff
        </Button>
        <Button size="large" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </Form>
  );
}
