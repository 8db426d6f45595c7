"use client";

import { useEffect, useEffectEvent } from "react";
import { SlackConnectionLine, useSlackStatus } from "@/components/notifications/slack-connection";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { CopyBlock } from "@/components/ui/copy";
import { Section } from "@/components/ui/page";
import { Failure, Pending } from "@/components/ui/states";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import type { SlackAccount, SlackStatus } from "@/lib/contract/slack";

export function SlackSection() {
  const query = useSlackStatus();
  return (
    <Section title="Slack" about="Link your Slack account to decide cards there, and to get direct messages.">
      {query.data ? <SlackLink {...query.data} /> : <Pending query={query} />}
    </Section>
  );
}

function Account({ account }: { account: SlackAccount }) {
  return (
    <>
      <span className="font-medium">@{account.name}</span> <span className="text-muted">({account.id})</span>
    </>
  );
}

const ROW = "flex flex-wrap items-center gap-x-3 gap-y-2";
const WORDS = "min-w-0 flex-1 basis-64 text-sm wrap-anywhere";

function SlackLink({ connection, linked, to_confirm: claimant }: SlackStatus) {
  const begin = useAction("beginSlackLink");
  const confirm = useAction("confirmSlackLink");
  const unlink = useAction("unlinkSlack", { onSuccess: () => confirm.reset() });
  const code = begin.data;

  // A code that was typed, or has expired, must not be offered any longer.
  const forgetCode = useEffectEvent(() => begin.reset());
  const isUsed = claimant !== null;
  useEffect(() => {
    if (!code) return;
    const timer = setTimeout(forgetCode, isUsed ? 0 : code.lasts_seconds * 1_000);
    return () => clearTimeout(timer);
  }, [code, isUsed]);

  return (
    <div aria-live="polite" className="grid grid-cols-1 gap-3">
      {connection.state !== "connected" && <SlackConnectionLine connection={connection} />}
      {linked ? (
        <div className={ROW}>
          <p className={WORDS}>
            Linked to <Account account={linked} />. Its clicks count as yours.
          </p>
          <ConfirmButton
            question="Unlink your Slack account?"
            consequence="Your clicks in Slack will decide nothing, and you will get no direct messages."
            confirm="Unlink"
            disabled={unlink.isPending}
            onConfirm={() => unlink.run()}
          >
            Unlink
          </ConfirmButton>
        </div>
      ) : claimant ? (
        <div className={ROW}>
          <p className={WORDS}>
            <Account account={claimant} /> typed your code. Link it only if that is you: it will decide in your name.
          </p>
          <div className="flex gap-1.5">
            <Button disabled={unlink.isPending} onClick={() => unlink.run()}>
              That is not me
            </Button>
            <SteadyButton variant="primary" disabled={confirm.isPending} onClick={() => confirm.run(claimant.id)}>
              That is me
            </SteadyButton>
          </div>
        </div>
      ) : code ? (
        <>
          <p className="text-sm">
            Send this in any conversation of {connection.workspace ?? "Slack"} within {code.lasts_seconds / 60} minutes.
            Then come back here to confirm.
          </p>
          <CopyBlock text={code.command} />
        </>
      ) : (
        connection.state === "connected" && (
          <Button className="justify-self-start" disabled={begin.isPending} onClick={() => begin.run()}>
            Link your Slack account
          </Button>
        )
      )}
      <Failure error={begin.error ?? confirm.error ?? unlink.error} />
    </div>
  );
}
