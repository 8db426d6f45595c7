"use client";

import { Plug } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";

/** For the empty states of a project that no agent has called. */
export function ConnectLink() {
  return (
    <ButtonLink href={paths.connect(useProject())} prefetch={false} size="large">
      <Plug className="size-3.5" />
      Connect an agent
    </ButtonLink>
  );
}
