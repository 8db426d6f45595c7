"use client";

import { useState } from "react";
import { Ago } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { Pending, ShowMore } from "@/components/ui/states";
import { usePages } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole, useProject } from "@/lib/client/viewer";
import type { VersionOrigin } from "@/lib/contract/policy-versions";
import { ChangeList } from "./change-list";
import { GoBackDialog } from "./go-back-dialog";

const FIRST_CHANGES = 5;

function originText(origin: VersionOrigin): string {
  if (origin.type === "restored") return `went back to version ${origin.version}`;
  if (origin.type !== "pushed") return origin.type === "erasure" ? "erased a call" : "saved it";
  return `pushed ${origin.file.split("/").at(-1)}${origin.commit ? ` at ${origin.commit.slice(0, 7)}` : ""}`;
}

function withoutChanges({ type }: VersionOrigin): string {
  if (type === "start") return "The history starts with this version.";
  return type === "erasure" ? "A rule that was made from the call is gone from every version." : "Nothing changed.";
}

export function PolicyVersions() {
  const isAdmin = useHasRole("admin");
  const { query, items } = usePages(resources.policyVersions(useProject()));
  const [goingBackTo, setGoingBackTo] = useState<number>();
  return (
    <Section title="Versions" about="Every change makes a version. Going back saves an earlier one as the newest.">
      {!items && <Pending query={query} />}
      <ol className="min-w-0 divide-y border-y text-sm empty:hidden">
        {items?.map((each, index) => (
          <li key={each.version} aria-label={`Version ${each.version}`} className="grid grid-cols-1 gap-1.5 py-3">
            <div className="flex items-start justify-between gap-3">
              <div className="min-w-0">
                <h3 className="font-medium">Version {each.version}</h3>
                <p className="text-muted text-xs wrap-anywhere">
                  {each.made_by ? `${each.made_by} ${originText(each.origin)}` : "Made with the project"} ·{" "}
                  <Ago at={each.made_at} />
                </p>
              </div>
              {index === 0 && <span className="caption">Current</span>}
              {index > 0 && isAdmin && (
                <Button aria-label={`Go back to version ${each.version}`} onClick={() => setGoingBackTo(each.version)}>
                  Go back…
                </Button>
              )}
            </div>
            {each.changes.length > 0 ? (
              <ChangeList changes={each.changes} first={FIRST_CHANGES} />
            ) : (
              <p className="text-soft">{withoutChanges(each.origin)}</p>
            )}
          </li>
        ))}
      </ol>
      <ShowMore query={query} />
      {goingBackTo !== undefined && <GoBackDialog version={goingBackTo} onClose={() => setGoingBackTo(undefined)} />}
    </Section>
  );
}
