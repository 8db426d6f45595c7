import { Info } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { fieldErrorsOf } from "@/components/ui/error-words";
import { FormFailure } from "@/components/ui/field-errors";
import { Form } from "@/components/ui/form";
import { Pending } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { useAction } from "@/lib/client/actions";
import { hasCode, useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { Policy, Rule, RuleDraft } from "@/lib/contract/policy";
import { describeChanges, rulesMissingFrom } from "@/lib/wording/policy-changes";
import { ChangeList } from "./change-list";
import { PreviewDialog } from "./preview-dialog";
import { RuleForm } from "./rule-form";
import { problemsOf, refusalsOf } from "./rule-problems";
import { RuleSentence } from "./rule-sentence";

const SAVED_MEANWHILE = "Someone else has just changed the policy. Save again to add your rule to their version.";

type Handlers = { onSaved(): void; onClose(): void };

export function MakeRuleDialog({ review, ...handlers }: Handlers & { review: string }) {
  const draft = useResource(resources.ruleDraft(review));
  const policy = useResource(resources.policy(useProject()));
  return (
    <Dialog title="Make a rule from this call" onClose={handlers.onClose}>
      {draft.data && policy.data ? (
        <DraftedRules draft={draft.data} saved={policy.data} {...handlers} />
      ) : (
        <Pending query={draft.data ? policy : draft} />
      )}
    </Dialog>
  );
}

function DraftedRules({ draft, saved, onSaved, onClose }: Handlers & { draft: RuleDraft; saved: Policy }) {
  const [rules, setRules] = useState(draft.rules);
  const [checking, setChecking] = useState(false);
  const preview = useAction("previewPolicy");
  const save = useAction("savePolicy", { onSuccess: onSaved });
  const added = rulesMissingFrom(rules, saved.rules);
  // Built on the latest policy at each draw, so that it undoes nothing that another admin has saved meanwhile.
  const policy = { ...saved, rules: [...saved.rules, ...added] };
  const refusals = (rule: Rule) =>
    added.includes(rule) ? refusalsOf(preview.error, saved.rules.length + added.indexOf(rule)) : [];
  function review() {
    setChecking(true);
    if (rules.flatMap(problemsOf).length === 0) preview.run(policy);
  }
  return (
    <>
      <Form noValidate className="grid min-w-0 grid-cols-1 gap-3" onValues={review}>
        {draft.caution && (
          <Notice tone="grey" icon={Info}>
            {draft.caution}
          </Notice>
        )}
        {rules.map((rule, index) => (
          <fieldset key={index} aria-label={`New rule ${index + 1}`} className="grid min-w-0 grid-cols-1 gap-2">
            <p className="rounded-md bg-fill px-3 py-2 text-sm">
              <RuleSentence rule={rule} />
            </p>
            <RuleForm
              rule={rule}
              problems={[...refusals(rule), ...(checking ? problemsOf(rule) : [])]}
              onChange={(changed) => {
                preview.reset();
                setRules(rules.with(index, changed));
              }}
            />
          </fieldset>
        ))}
        {rules.flatMap(refusals).length < Math.max(1, fieldErrorsOf(preview.error).length) && (
          <FormFailure error={preview.error} />
        )}
        <div className="sticky -bottom-5 -mx-5 -mb-5 flex items-center justify-end gap-2 border-t bg-page px-5 py-3">
          <p className="mr-auto text-muted text-xs">
            {added.length === 0 ? "The policy has this already." : "It holds for every run."}
          </p>
          <Button size="large" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" size="large" variant="primary" disabled={added.length === 0 || preview.isPending}>
            Review and save
          </Button>
        </div>
      </Form>
      {preview.data && (
        <PreviewDialog
          preview={preview.data}
          wording={{ title: "Add to the policy?", cancel: "Keep editing", save: "Save" }}
          save={hasCode(save.error, "conflict") ? { ...save, error: new Error(SAVED_MEANWHILE) } : save}
          onSave={() => save.run(policy)}
          onClose={() => {
            preview.reset();
            save.reset();
          }}
        >
          <ChangeList changes={describeChanges(saved, policy)} />
        </PreviewDialog>
      )}
    </>
  );
}
