"use client";

import { Clock } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { FormFailure } from "@/components/ui/field-errors";
import { Field, Form } from "@/components/ui/form";
import { Section } from "@/components/ui/page";
import { Failure, Pending } from "@/components/ui/states";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";

/** The start of that day where the person is. The server explains what is wrong with any other text. */
function startOf(day: string): string {
  const start = new Date(`${day}T00:00`);
  return Number.isNaN(start.getTime()) ? day : start.toISOString();
}

export function AwaySection() {
  const query = useResource(resources.away());
  const save = useAction("saveAway");
  const { data } = query;
  return (
    <Section title="Away" about="While you are away, your cards go at once to the others who may approve them.">
      {!data ? (
        <Pending query={query} />
      ) : data.away ? (
        <>
          <div className="flex flex-wrap items-center justify-between gap-3">
            <p role="status">
              You are away until {data.until ? <Clock at={data.until} /> : "you say that you are back"}.
            </p>
            <SteadyButton size="field" disabled={save.isPending} onClick={() => save.run({ away: false })}>
              I am back
            </SteadyButton>
          </div>
          <Failure error={save.error} />
        </>
      ) : (
        <Form
          error={save.error}
          className="grid grid-cols-1 gap-2"
          onValues={({ until }) => save.run({ away: true, until: until && startOf(until) })}
        >
          <div className="flex flex-wrap items-end gap-2">
            <Field label="Back on (optional)" name="until" type="date" />
            <Button type="submit" size="field" disabled={save.isPending}>
              I am away
            </Button>
          </div>
          <FormFailure error={save.error} />
        </Form>
      )}
    </Section>
  );
}
