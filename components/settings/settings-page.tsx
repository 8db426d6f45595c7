"use client";

import clsx from "clsx";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";

const TABS = [
  { name: "Keys", tab: undefined },
  { name: "Members", tab: "members" },
  { name: "Teams", tab: "teams" },
  { name: "Policy", tab: "policy" },
  { name: "Notifications", tab: "notifications" },
];

export function SettingsPage({ children }: { children: ReactNode }) {
  const project = useProject();
  const pathname = usePathname();
  const tabs = (
    <nav aria-label="Settings" className="flex flex-wrap gap-0.5">
      {TABS.map(({ name, tab }) => {
        const href = paths.settings(project, tab);
        return (
          <ButtonLink
            key={name}
            href={href}
            prefetch={false}
            variant="quiet"
            aria-current={href === pathname ? "page" : undefined}
            className={clsx("max-sm:px-1.5!", href === pathname && "bg-fill text-ink!")}
          >
            {name}
          </ButtonLink>
        );
      })}
    </nav>
  );
  return (
    <Page title="Settings" tools={tabs}>
      <div className="mx-auto grid w-full max-w-3xl grid-cols-1 gap-10 px-4 py-6 md:px-6 md:py-8">{children}</div>
    </Page>
  );
}
