"use client";

import { Unplug } from "lucide-react";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { OFFLINE_IS_ON } from "@/lib/wording/offline";

/** On every page, since it is an exception to "an outage never means yes". It can be on for good, so it is quiet. */
export function OfflineBar() {
  if (useResource(resources.overview()).data?.offline !== "routine") return null;
  return (
    <p role="status" className="flex shrink-0 items-center gap-2 border-b px-4 py-1.5 text-soft text-xs">
      <Unplug className="size-3.5 text-muted" />
      {OFFLINE_IS_ON}
    </p>
  );
}
