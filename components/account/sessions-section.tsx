"use client";

import { QRCodeSVG } from "qrcode.react";
import { Ago, Clock } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";
import { Failure, Pending } from "@/components/ui/states";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import type { Session } from "@/lib/contract/account";

export function SessionsSection() {
  const query = useResource(resources.sessions());
  const account = useResource(resources.account()).data;
  const link = useAction("linkDevice");
  const endOthers = useAction("endOtherSessions");
  const sessions = query.data?.items;
  return (
    <Section title="Devices" about="The browsers in which you are signed in.">
      {sessions ? (
        <ul className="divide-y border-y">
          {sessions.map((session) => (
            <SessionRow key={session.id} session={session} />
          ))}
        </ul>
      ) : (
        <Pending query={query} />
      )}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {account && !account.sso && (
          <Button disabled={link.isPending} onClick={() => link.run()}>
            Add a device
          </Button>
        )}
        {sessions?.some(({ current }) => !current) && (
          <ConfirmButton
            question="Sign out all your other devices?"
            consequence="Your unused sign-in links stop working too. Your tokens and keys keep working."
            confirm="Sign them out"
            onConfirm={() => endOthers.run()}
          >
            Sign out all others
          </ConfirmButton>
        )}
      </div>
      <Failure error={link.error ?? endOthers.error} />
      {link.data && (
        <Dialog title="Open this on your other device" shownOnce onClose={link.reset}>
          <p className="text-soft">
            Whoever opens it first signs in as you. It works once, until <Clock at={link.data.expires_at} />.
          </p>
          <QRCodeSVG
            value={link.data.url}
            title="The link as a QR code"
            size={208}
            marginSize={4}
            className="size-52! justify-self-center rounded-md"
          />
          <CopyBlock text={link.data.url} />
        </Dialog>
      )}
    </Section>
  );
}

function SessionRow({ session: { id, device, method, current, last_seen_at } }: { session: Session }) {
  const end = useAction("endSession");
  const name = device ?? "Unknown browser";
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-1 py-2">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium text-sm">{name}</p>
        <p className="text-muted text-xs">
          {current ? (
            "This device"
          ) : last_seen_at ? (
            <>
              Last seen <Ago at={last_seen_at} />
            </>
          ) : (
            "Not seen lately"
          )}
          {method && ` · Signed in by ${method === "sso" ? "SSO" : method}`}
        </p>
      </div>
      {!current && (
        <SteadyButton
          variant="quiet"
          disabled={end.isPending}
          aria-label={`Sign out ${name}`}
          onClick={() => end.run(id)}
        >
          Sign out
        </SteadyButton>
      )}
      <div className="basis-full empty:hidden">
        <Failure error={end.error} />
      </div>
    </li>
  );
}
