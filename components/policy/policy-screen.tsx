"use client";

import { SettingsPage } from "@/components/settings/settings-page";
import { Button } from "@/components/ui/button";
import { Checkbox, Input, Select } from "@/components/ui/fields";
import { Section } from "@/components/ui/page";
import { Failure, Pending } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useUnsaved } from "@/lib/client/unsaved";
import { useHasRole, useProject } from "@/lib/client/viewer";
import { DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import type { Policy } from "@/lib/contract/policy";
import { REVIEW_KINDS } from "@/lib/contract/reviews";
import { MODES, type Mode } from "@/lib/contract/runs";
import { KIND_TEXT, MODE_TEXT } from "@/lib/contract/wording";
import { PreviewDialog } from "./preview-dialog";
import { RuleList } from "./rule-list";
import { TryBox } from "./try-box";

const MODE_MEANS: Record<Mode, string> = {
  unsupervised: "An agent may choose to be only recorded. Deny rules still hold.",
  supervised: "Drift, risk and repeated failure stop at a person.",
  human: "Every step stops at a person too, and no model decides.",
};

const TWO_PERSON_TEXT: Record<Policy["two_person"], string> = {
  never: "One person approves",
  high_risk: "Two people approve what is high risk",
  always: "Two people approve everything",
};

export function PolicyScreen() {
  const query = useResource(resources.policy(useProject()));
  return <SettingsPage>{query.data ? <PolicyForm saved={query.data} /> : <Pending query={query} />}</SettingsPage>;
}

function PolicyForm({ saved }: { saved: Policy }) {
  const isAdmin = useHasRole("admin");
  const [draft, setDraft] = useUnsaved<Policy>(`policy ${useProject()}`);
  const policy = draft ?? saved;
  const change = (changes: Partial<Policy>) => setDraft({ ...policy, ...changes });
  const preview = useAction("previewPolicy");
  const save = useAction("savePolicy", {
    onSuccess() {
      preview.reset();
      setDraft(undefined);
    },
  });

  return (
    <>
      <fieldset disabled={!isAdmin} className="grid min-w-0 grid-cols-1 gap-10">
        <Section
          title="Least mode"
          about={
            isAdmin
              ? "No run of this project is supervised less closely than this."
              : "Only an admin of this project can change its policy."
          }
        >
          <div>
            {MODES.map((mode) => (
              <Checkbox
                key={mode}
                type="radio"
                name="mode"
                checked={policy.least_mode === mode}
                onChange={() => change({ least_mode: mode })}
              >
                {MODE_TEXT[mode]} <span className="text-muted text-sm max-md:block md:ml-1">{MODE_MEANS[mode]}</span>
              </Checkbox>
            ))}
          </div>
        </Section>
        <Section title="Who must agree" about="One refusal always decides. Questions are answered by anyone.">
          <Select
            aria-label="Two approvals"
            className="w-full max-w-sm"
            value={policy.two_person}
            options={TWO_PERSON_TEXT}
            onChange={(choice) => change({ two_person: choice as Policy["two_person"] })}
          />
          <Checkbox
            checked={policy.bar_on_behalf_of}
            onChange={(event) => change({ bar_on_behalf_of: event.target.checked })}
          >
            The person for whom a run acts cannot approve it
          </Checkbox>
        </Section>
        <Section
          title="Rules"
          about="Deny beats ask, and ask beats allow. A rule applies where all of its fields match; * stands for any text."
        >
          <RuleList rules={policy.rules} onChange={(rules) => change({ rules })} />
        </Section>
      </fieldset>
      <Section title="Try a command" about="See its route under the rules above, saved or not. Nothing is run.">
        <TryBox rules={policy.rules} />
      </Section>
      <Section
        title="Deadlines"
        about="Minutes that people have to answer, where the agent names no time. Silence never means yes."
      >
        <fieldset disabled={!isAdmin} className="grid min-w-0 grid-cols-3 gap-2 sm:grid-cols-6">
          {REVIEW_KINDS.map((kind) => {
            const seconds = policy.deadlines[kind];
            return (
              <label key={kind} htmlFor={`deadline-${kind}`} className="grid grid-cols-1 gap-1">
                <span className="caption">{KIND_TEXT[kind]}</span>
                <Input
                  id={`deadline-${kind}`}
                  type="number"
                  min={1}
                  max={MAX_TIMEOUT_SECONDS / 60}
                  placeholder={String(DEFAULT_TIMEOUT_SECONDS / 60)}
                  value={seconds === undefined ? "" : seconds / 60}
                  onChange={({ target }) =>
                    change({
                      deadlines: {
                        ...policy.deadlines,
                        [kind]: target.value ? Math.round(target.valueAsNumber * 60) : undefined,
                      },
                    })
                  }
                />
              </label>
            );
          })}
        </fieldset>
      </Section>
      {draft && (
        <div className="sticky bottom-0 -mb-6 grid grid-cols-1 gap-2 border-t bg-page py-3 md:-mb-8">
          <Failure error={preview.error} />
          <div className="flex items-center gap-2">
            <p className="mr-auto text-sm text-soft">Unsaved changes</p>
            <Button size="large" onClick={() => setDraft(undefined)}>
              Discard
            </Button>
            <Button size="large" variant="primary" disabled={preview.isPending} onClick={() => preview.run(draft)}>
              Review and save
            </Button>
          </div>
        </div>
      )}
      {draft && preview.data && (
        <PreviewDialog
          preview={preview.data}
          wording={{ title: "Save this policy?", cancel: "Keep editing", save: "Save" }}
          save={save}
          onSave={() => save.run(draft)}
          onClose={preview.reset}
        >
          {draft.least_mode !== saved.least_mode && (
            <p className="text-soft">
              The least mode becomes “{MODE_TEXT[draft.least_mode]}”; looser runs are raised to it at their next call.
            </p>
          )}
        </PreviewDialog>
      )}
    </>
  );
}
