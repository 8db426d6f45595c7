"use client";

import { Ban, Hand, KeyRound, Scale } from "lucide-react";
import Link from "next/link";
import { useRouter, useSearchParams } from "next/navigation";
import { Marked } from "@/components/text/marked";
import { Ago, Left } from "@/components/text/time";
import { ConfirmButton } from "@/components/ui/confirm";
import { Select } from "@/components/ui/fields";
import { Page } from "@/components/ui/page";
import { Empty, Failure, Pending, ShowMore } from "@/components/ui/states";
import { Status } from "@/components/ui/status";
import { SteadyButton } from "@/components/ui/steady-button";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { usePages } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { useHasRole, useProject } from "@/lib/client/viewer";
import { ERASED } from "@/lib/contract/audit";
import { GRANT_HOURS, type Grant, type GrantStatus } from "@/lib/contract/grants";
import { describeUses } from "@/lib/wording/grants";
import { describeTask } from "@/lib/wording/labels";

const ENDED_TEXT: Record<GrantStatus, string> = {
  active: "",
  expired: "Expired",
  revoked: "Revoked",
  run_ended: "Its run ended",
  restored: "Its agent restarted",
  used_up: "Used up",
};

export function GrantsScreen() {
  const status = useSearchParams().get("status") === "ended" ? "ended" : "active";
  const { query, items } = usePages(resources.grants(status));
  const tools = (
    <Select
      aria-label="Status"
      value={status}
      options={{ active: "In force", ended: "Ended" }}
      onChange={(status) => setParams({ status })}
    />
  );
  return (
    <Page title="Grants" tools={tools}>
      {!items && <Pending query={query} />}
      {items?.length === 0 && (
        <Empty icon={KeyRound} title={status === "active" ? "No grants in force" : "No grant has ended"}>
          Tick “Allow for this task” on a card, and later calls like that one pass until the run ends, or for{" "}
          {GRANT_HOURS} hours.
        </Empty>
      )}
      <ul className="empty:hidden">
        {items?.map((grant) => (
          <GrantRow key={grant.id} grant={grant} />
        ))}
      </ul>
      <ShowMore query={query} />
    </Page>
  );
}

const OVERRULED = {
  ask: {
    tone: "amber",
    icon: Hand,
    sign: "An ask rule wins: people are still asked",
    rule: "An ask",
    result: "go to a person",
  },
  deny: { tone: "red", icon: Ban, sign: "A deny rule wins: this is denied", rule: "A deny", result: "be denied" },
} as const;

function consequenceOfRule({ scope, overruled_by }: Grant): string {
  if (!overruled_by)
    return `Every agent of this project may then do this without asking, in any run, until you remove the rule: ${scope}. Ask and deny rules still come first.`;
  const { rule, result } = OVERRULED[overruled_by];
  return `${rule} rule matches this call and beats any allow rule, so the call will still ${result} until you change that rule. The new rule would allow: ${scope}.`;
}

/** What the project's rules say of a grant's scope. */
function Standing({ grant: { has_rule, overruled_by } }: { grant: Grant }) {
  const project = useProject();
  const overruled = overruled_by && OVERRULED[overruled_by];
  return (
    <p className="flex flex-wrap items-center gap-x-3 text-xs leading-6 empty:hidden">
      {has_rule && (
        <Link
          href={paths.settings(project, "policy")}
          prefetch={false}
          className="link inline-flex items-center gap-1 text-soft"
        >
          <Scale className="size-3.5" />
          Made a standing rule
        </Link>
      )}
      {overruled && (
        <Status tone={overruled.tone} icon={overruled.icon}>
          {overruled.sign}
        </Status>
      )}
    </p>
  );
}

function GrantRow({ grant }: { grant: Grant }) {
  const project = useProject();
  const router = useRouter();
  const [mayRevoke, isAdmin] = [useHasRole("supervisor"), useHasRole("admin")];
  const revoke = useAction("revokeGrant");
  const adopt = useAction("adoptGrant", { onSuccess: () => router.push(paths.settings(project, "policy")) });
  return (
    <li className="flex min-h-14 flex-wrap items-center gap-x-4 gap-y-1 border-b px-4 py-2 md:px-6">
      <div className="grid min-w-0 flex-1 basis-80 grid-cols-1 gap-0.5">
        <p className="font-medium text-sm wrap-anywhere">
          <Marked text={grant.scope} code />
        </p>
        <p className="text-muted text-xs leading-6 wrap-anywhere">
          <Link href={paths.run(project, grant.run_id)} prefetch={false} className="link">
            {grant.agent}, {grant.whole_run ? "the whole run" : describeTask(grant)}
          </Link>
          {" · "}
          <Link href={paths.reviewInQueue(project, grant.review_id)} prefetch={false} className="link">
            granted by {grant.granted_by}
          </Link>
        </p>
        <Standing grant={grant} />
        <Failure error={revoke.error ?? adopt.error} />
      </div>
      <p className="text-soft text-xs max-md:mr-auto">
        {describeUses(grant.uses, grant.ended_at ? null : grant.max_uses)} ·{" "}
        {grant.ended_at ? (
          <>
            {ENDED_TEXT[grant.status]} <Ago at={grant.ended_at} />
          </>
        ) : (
          <Left until={grant.expires_at} />
        )}
      </p>
      <div className="flex gap-1.5 empty:hidden">
        {isAdmin && !grant.has_rule && grant.max_uses === null && grant.scope !== ERASED && (
          <ConfirmButton
            quiet
            question="Make this a standing rule?"
            consequence={consequenceOfRule(grant)}
            confirm="Add the rule"
            onConfirm={() => adopt.run(grant.id)}
          >
            Make a rule
          </ConfirmButton>
        )}
        {mayRevoke && grant.status === "active" && (
          <SteadyButton disabled={revoke.isPending} onClick={() => revoke.run(grant.id)}>
            Revoke
          </SteadyButton>
        )}
      </div>
    </li>
  );
}
