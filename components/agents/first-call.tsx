"use client";

import { CircleCheck, CircleDot } from "lucide-react";
import { Ago } from "@/components/text/time";
import { ButtonLink } from "@/components/ui/button";
import { Failure } from "@/components/ui/states";
import { Notice } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { usePages } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import { describeClient } from "@/lib/wording/agents";

/** Watches the person's own keys for a client of this harness that first calls after `since`. */
export function FirstCall({ harness, since }: { harness: string; since: string }) {
  const project = useProject();
  const { query, items = [] } = usePages(resources.agents({ owner: "me", q: harness }));
  // The newest comes first.
  const newest = items.find(({ client, key }) => client?.harness === harness && !key.revoked);
  const client = newest?.client;
  const runLink = newest?.run && (
    <ButtonLink href={paths.run(project, newest.run.id)} prefetch={false}>
      Open its run
    </ButtonLink>
  );
  return (
    <div role="status" className="sticky bottom-0 -my-3 bg-page py-3">
      {query.error ? (
        <Failure error={query.error} onRetry={query.refetch} />
      ) : client && client.first_seen_at >= since ? (
        <Notice tone="green" icon={CircleCheck} action={runLink}>
          The first call arrived <Ago at={client.first_seen_at} />, from {describeClient(client)}.
        </Notice>
      ) : (
        <Notice tone="blue" icon={CircleDot} action={runLink}>
          {client ? (
            <>
              Your {describeClient(client)} is already connected, and last called <Ago at={client.last_seen_at} />.
              Waiting for the first call from a new machine or key.
            </>
          ) : (
            "Waiting for the first call."
          )}
        </Notice>
      )}
    </div>
  );
}
