"use client";

import { Lock } from "lucide-react";
import { OfflineChoice } from "@/components/offline/offline-choice";
import { PilotSection } from "@/components/pilot/pilot-section";
import { SettingsPage } from "@/components/settings/settings-page";
import { Button } from "@/components/ui/button";
import { fieldErrorsOf } from "@/components/ui/error-words";
import { FieldErrors, FieldProblem, FormFailure } from "@/components/ui/field-errors";
import { Checkbox, Input, Select } from "@/components/ui/fields";
import { Section } from "@/components/ui/page";
import { Pending } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole, useProject } from "@/lib/client/viewer";
import { DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import { MODES, type Mode } from "@/lib/contract/modes";
import type { Policy } from "@/lib/contract/policy";
import { REVIEW_KINDS } from "@/lib/contract/reviews";
import { KIND_TEXT, MODE_TEXT } from "@/lib/wording/labels";
import { TWO_PERSON_TEXT } from "@/lib/wording/policy";
import { describeChanges } from "@/lib/wording/policy-changes";
import { BudgetFields } from "./budget-fields";
import { ChangeList } from "./change-list";
import { PreviewDialog } from "./preview-dialog";
import { RuleList } from "./rule-list";
import { SavedMeanwhile } from "./saved-meanwhile";
import { SectionLinks } from "./section-links";
import { DiffsChoice, NewDefaultsOffer, TriggerChoices } from "./trigger-choices";
import { TryBox } from "./try-box";
import { usePolicyDraft } from "./use-policy-draft";
import { PolicyVersions } from "./versions";

const MODE_MEANS: Record<Mode, string> = {
  unsupervised: "An agent may choose to have its work recorded and not held. Deny rules and approvers still hold.",
  supervised: "Flagged steps, risky calls and repeated failures wait for a person.",
  human: "Every step also waits for a person, and no model decides.",
};

const SECTIONS = [
  "Rules",
  "Try a call",
  "Budgets",
  "Who must agree",
  "Personal agent keys",
  "Deadlines",
  "Minimum supervision",
  "Pilot",
  "When Holdpoint is away",
  "Flagged steps",
  "Diffs",
  "Versions",
];

export function PolicyScreen() {
  const query = useResource(resources.policy(useProject()));
  return <SettingsPage>{query.data ? <PolicyForm saved={query.data} /> : <Pending query={query} />}</SettingsPage>;
}

function PolicyForm({ saved }: { saved: Policy }) {
  const isAdmin = useHasRole("admin");
  const { draft, begunFrom, setDraft } = usePolicyDraft(saved);
  const policy = draft ?? saved;
  const preview = useAction("previewPolicy");
  const edit = (next: Policy | undefined) => {
    // An error names a rule by its place, which the edit may change.
    preview.reset();
    setDraft(next);
  };
  const change = (changes: Partial<Policy>) => edit({ ...policy, ...changes });
  const closeDialog = () => {
    preview.reset();
    save.reset();
  };
  const save = useAction("savePolicy", { onSuccess: () => edit(undefined) });
  // Once another admin has saved, the draft holds their changes too, and must be reviewed again.
  const isPreviewCurrent = preview.variables?.[0].version === saved.version || save.isPending;

  return (
    <FieldErrors error={preview.error}>
      <div className="-mt-2 -mb-4 grid grid-cols-1 gap-3">
        <SectionLinks titles={SECTIONS} />
        {!isAdmin && (
          <Notice tone="grey" icon={Lock}>
            Only an admin of this project can change its policy.
          </Notice>
        )}
      </div>
      {isAdmin && <NewDefaultsOffer policy={policy} onChange={change} />}
      <Section
        title="Rules"
        about="Where several rules match, deny wins over ask, and ask wins over allow, whatever their order. In a name, * stands for any text."
      >
        <RuleList rules={policy.rules} saved={saved} error={preview.error} onChange={(rules) => change({ rules })} />
      </Section>
      <Section
        title="Try a call"
        about="See its route under the rules above, saved or not, with every limit unused. Nothing is run."
      >
        <TryBox rules={policy.rules} />
      </Section>
      <fieldset disabled={!isAdmin} className="grid min-w-0 grid-cols-1 gap-10">
        <BudgetFields policy={policy} onChange={change} />
        <Section
          title="Who must agree"
          about="A rule can ask for more people, or for a team. One refusal is always enough, and any supervisor can answer a question."
        >
          <Select
            aria-label="Two approvals"
            className="w-full max-w-sm"
            value={policy.two_person}
            options={TWO_PERSON_TEXT}
            onChange={(choice) => change({ two_person: choice as Policy["two_person"] })}
          />
          <Checkbox
            checked={policy.reviewers === "owner"}
            onChange={({ target }) => change({ reviewers: target.checked ? "owner" : "anyone" })}
          >
            Only the run's owner and the admins can approve, unless a rule names a team
          </Checkbox>
          <Checkbox
            checked={policy.bar_on_behalf_of}
            onChange={(event) => change({ bar_on_behalf_of: event.target.checked })}
          >
            The person for whom a run acts cannot approve it
          </Checkbox>
        </Section>
        <Section title="Personal agent keys" about="Supervisors and admins get one with holdpoint login.">
          <Checkbox
            checked={policy.viewer_keys === true}
            onChange={({ target }) => change({ viewer_keys: target.checked })}
          >
            Viewers can own agent keys too
          </Checkbox>
        </Section>
        <Section
          title="Deadlines"
          about="Minutes that people have to answer, where the agent names no time. A review that nobody answers is never approved."
        >
          <div className="grid grid-cols-3 gap-2 sm:grid-cols-6">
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
          </div>
          <FieldProblem path="deadlines" />
        </Section>
        <Section title="Minimum supervision" about="No run of this project is supervised less closely than this.">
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
        <PilotSection />
        <OfflineChoice policy={policy} onChange={change} />
        <TriggerChoices policy={policy} onChange={change} />
        <DiffsChoice policy={policy} onChange={change} />
      </fieldset>
      <PolicyVersions />
      {draft && (
        <div className="sticky bottom-0 -mb-6 grid grid-cols-1 gap-2 border-t bg-page py-3 md:-mb-8">
          {!save.isPending && <SavedMeanwhile before={begunFrom} saved={saved} />}
          <FormFailure error={preview.error} />
          <div className="flex items-center gap-2">
            <p className="mr-auto text-sm text-soft">
              {fieldErrorsOf(preview.error).length > 0
                ? "Unsaved changes. Correct what is marked in red."
                : "Unsaved changes"}
            </p>
            <Button size="large" onClick={() => edit(undefined)}>
              Discard
            </Button>
            <Button
              size="large"
              variant="primary"
              disabled={preview.isPending}
              onClick={() => {
                save.reset();
                preview.run(draft);
              }}
            >
              Review and save
            </Button>
          </div>
        </div>
      )}
      {draft && preview.data && isPreviewCurrent && (
        <PreviewDialog
          preview={preview.data}
          wording={{ title: "Save this policy?", cancel: "Keep editing", save: "Save" }}
          save={save}
          onSave={() => save.run(draft)}
          onClose={closeDialog}
        >
          <ChangeList changes={describeChanges(saved, draft)} />
        </PreviewDialog>
      )}
    </FieldErrors>
  );
}
