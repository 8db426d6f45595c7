"use client";

import { KeyRound, TriangleAlert } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { Failure } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { Tabs } from "@/components/ui/tabs";
import { useAction } from "@/lib/client/actions";
import { setParams } from "@/lib/client/url-state";
import { useViewer } from "@/lib/client/viewer";
import { ConnectFrame } from "./connect-frame";
import { FirstCall } from "./first-call";
import { CHOICES, RECIPES, type Recipe, type Step } from "./recipes";

function NumberedStep({ number, step, children }: { number: number; step: Step; children?: ReactNode }) {
  return (
    <li className="flex gap-3">
      <span aria-hidden className="grid size-6 shrink-0 place-items-center rounded-full border text-soft text-xs">
        {number}
      </span>
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-2">
        <div>
          <h2 className="font-medium leading-6">{step.title}</h2>
          {step.about && (
            <p className="text-sm text-soft wrap-anywhere">
              {step.about.split("`").map((part, index) =>
                index % 2 ? (
                  <code key={part} className="whitespace-nowrap font-mono text-xs">
                    {part}
                  </code>
                ) : (
                  part
                ),
              )}
            </p>
          )}
        </div>
        {step.code && <CopyBlock text={step.code} />}
        {children}
      </div>
    </li>
  );
}

export function ConnectScreen(props: { openedAt: string }) {
  const { project, publicUrl } = useViewer();
  // A change of policy or role renders the page again, with a later time.
  const [openedAt] = useState(props.openedAt);
  const wanted = useSearchParams().get("harness");
  const choice = CHOICES.find((each) => each === wanted) ?? "claude-code";
  const recipe: Recipe = RECIPES[choice];
  const create = useAction("createCredential");
  const steps = recipe.steps({ url: publicUrl, project, key: create.data?.secret });

  return (
    <ConnectFrame>
      <div className="mx-auto grid w-full max-w-220 grid-cols-1 gap-6 px-4 py-6 md:px-6">
        <fieldset className="min-w-0 border-b pb-4">
          <legend className="caption mb-2">What runs your agent?</legend>
          <Tabs
            options={CHOICES.map((each) => [each, RECIPES[each].label])}
            value={choice}
            onChange={(harness) => setParams({ harness })}
          />
        </fieldset>
        {recipe.caveat && (
          <Notice tone="amber" icon={TriangleAlert}>
            {recipe.caveat}
          </Notice>
        )}
        <ol className="grid grid-cols-1 gap-6">
          {steps.map((step, index) => (
            <NumberedStep key={step.title} number={index + 1} step={step}>
              {step.makesKey && !create.data && (
                <>
                  <Button
                    size="large"
                    className="justify-self-start"
                    disabled={create.isPending}
                    onClick={(event) => event.detail < 2 && create.run("own_key", `${recipe.label} agent`)}
                  >
                    <KeyRound className="size-3.5" />
                    Create a key
                  </Button>
                  <Failure error={create.error} />
                </>
              )}
            </NumberedStep>
          ))}
        </ol>
        <FirstCall harness={choice} since={openedAt} />
      </div>
    </ConnectFrame>
  );
}
