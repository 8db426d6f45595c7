"use client";

import { KeyRound } from "lucide-react";
import Link from "next/link";
import { useRouter, useSearchParams } from "next/navigation";
import { Marked } from "@/components/text/marked";
import { Ago, Left } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { Select } from "@/components/ui/fields";
import { Page } from "@/components/ui/page";
import { Empty, Failure, Pending, ShowMore } from "@/components/ui/states";
import { useAction } from "@/lib/client/actions";
import { usePages } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { useHasRole, useProject } from "@/lib/client/viewer";
import { GRANT_HOURS, type Grant, type GrantStatus } from "@/lib/contract/grants";
import { paths } from "@/lib/contract/paths";
import { plural } from "@/lib/contract/text";
import { describeTask } from "@/lib/contract/wording";

const ENDED_TEXT: Record<GrantStatus, string> = {
  active: "",
  expired: "Expired",
  revoked: "Revoked",
  run_ended: "Its run ended",
  restored: "Its agent restarted",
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
          Tick “Allow for this task” on a card, and calls of the same meaning pass until the run ends, or for{" "}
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
            {grant.agent}, {describeTask(grant)}
          </Link>
          {" · "}
          <Link href={paths.reviewInQueue(project, grant.review_id)} prefetch={false} className="link">
            granted by {grant.granted_by}
          </Link>
        </p>
        <Failure error={revoke.error ?? adopt.error} />
      </div>
      <p className="text-soft text-xs max-md:mr-auto">
        {plural(grant.uses, "use")} ·{" "}
        {grant.ended_at ? (
          <>
            {ENDED_TEXT[grant.status]} <Ago at={grant.ended_at} />
          </>
        ) : (
          <Left until={grant.expires_at} />
        )}
      </p>
      <div className="flex gap-1.5 empty:hidden">
        {isAdmin && (
          <ConfirmButton
            quiet
            question="Make this a standing rule?"
            consequence={`Every agent of this project may then do this without asking, in any run, until you remove the rule: ${grant.scope}.`}
            confirm="Add the rule"
            onConfirm={() => adopt.run(grant.id)}
          >
            Make a rule
          </ConfirmButton>
        )}
        {mayRevoke && grant.status === "active" && (
          <Button disabled={revoke.isPending} onClick={() => revoke.run(grant.id)}>
            Revoke
          </Button>
        )}
      </div>
    </li>
  );
}
