"use client";

import type { ReactNode } from "react";
import { Crumb, Page } from "@/components/ui/page";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";

export function ConnectFrame({ children }: { children: ReactNode }) {
  return (
    <Page title="Connect an agent" lead={<Crumb href={paths.agents(useProject())}>Agents</Crumb>}>
      {children}
    </Page>
  );
}
