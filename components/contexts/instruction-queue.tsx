"use client";

import { ArrowUp, CircleDot, TriangleAlert, X } from "lucide-react";
import { useState } from "react";
import { AgentText } from "@/components/text/agent-text";
import { Button } from "@/components/ui/button";
import { FieldProblem, FormFailure } from "@/components/ui/field-errors";
import { Input, Textarea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Failure, Pending, ShowMore } from "@/components/ui/states";
import { Notice, Status } from "@/components/ui/status";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import { usePages } from "@/lib/client/api";
import { useRequestId } from "@/lib/client/request-id";
import { resources } from "@/lib/client/resources";
import { useHasRole } from "@/lib/client/viewer";
import { wholeOf } from "@/lib/contract/excerpt";
import { oneLine } from "@/lib/text/plain";

export function InstructionQueue({ context }: { context: string }) {
  const { query, items } = usePages(resources.instructions(context));
  const mayChange = useHasRole("supervisor");
  const remove = useAction("removeInstruction");
  const move = useAction("moveInstruction");
  const [added, setAdded] = useState(0);
  return (
    <section aria-label="Instructions" className="grid grid-cols-1 gap-2 border-b px-4 py-3 text-sm">
      <h2 className="font-medium">Instructions</h2>
      {!items && <Pending query={query} />}
      {items?.length === 0 && <p className="text-soft">Nothing is queued.</p>}
      <ol className="grid grid-cols-1 gap-2 empty:hidden">
        {items?.map(({ id, instruction, priority, added_by, leased_until }, index) => (
          <li key={id} className="flex items-start">
            <div className="min-w-0 flex-1">
              <AgentText value={wholeOf(instruction)} />
              <p className="flex gap-2 text-muted text-xs">
                {leased_until && (
                  <Status tone="blue" icon={CircleDot} className="shrink-0">
                    Under way
                  </Status>
                )}
                <span className="truncate">{priority === 0 ? added_by : `Priority ${priority} · ${added_by}`}</span>
              </p>
            </div>
            {mayChange && items.length > 1 && (
              <SteadyButton
                // A button that became `disabled` on reaching the top would drop the keyboard's focus.
                aria-disabled={index === 0}
                className={index === 0 ? "opacity-50" : undefined}
                variant="quiet"
                size="icon"
                title="Move up"
                aria-label={`Move “${oneLine(instruction, 60)}” up`}
                onClick={() => move.run(context, id, items[index - 1]?.id ?? id)}
              >
                <ArrowUp />
              </SteadyButton>
            )}
            {mayChange && (
              <SteadyButton
                disabled={remove.isPending && remove.variables[1] === id}
                variant="quiet"
                size="icon"
                aria-label={`Remove “${oneLine(instruction, 60)}”`}
                onClick={() => remove.run(context, id)}
              >
                <X />
              </SteadyButton>
            )}
          </li>
        ))}
      </ol>
      <ShowMore query={query} />
      <Failure error={remove.error ?? move.error} />
      {(remove.data as { was_under_way: boolean } | undefined)?.was_under_way && (
        <Notice role="status" tone="amber" icon={TriangleAlert}>
          The instruction was removed, but an agent had already begun it. What it has done so far is not undone.
        </Notice>
      )}
      {mayChange && <AddForm key={added} context={context} onAdded={() => setAdded(added + 1)} />}
    </section>
  );
}

function AddForm({ context, onAdded }: { context: string; onAdded(): void }) {
  const requestId = useRequestId();
  const add = useAction("addInstruction", { onSuccess: onAdded });
  return (
    <Form
      className="grid grid-cols-1 gap-1.5"
      error={add.error}
      onValues={({ instruction = "", priority }) =>
        add.run(context, { instruction, priority: Number(priority ?? 0), request_id: requestId(add.error) })
      }
    >
      <Textarea
        required
        name="instruction"
        aria-label="New instruction"
        placeholder="Tell the agent what to do next"
        maxLength={20_000}
        className="max-h-40"
      />
      <FieldProblem path="instruction" />
      <div className="flex justify-between gap-1.5">
        <Input name="priority" type="number" aria-label="Priority" placeholder="Priority" className="w-28" />
        <Button type="submit" size="field" disabled={add.isPending}>
          Add to the queue
        </Button>
      </div>
      <FormFailure error={add.error} />
    </Form>
  );
}
