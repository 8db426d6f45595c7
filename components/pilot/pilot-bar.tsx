"use client";

import { FlaskConical } from "lucide-react";
import Link from "next/link";
import { paths } from "@/lib/addresses/pages";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";

/** On every page, so that nobody takes an empty queue for a quiet day. */
export function PilotBar() {
  const project = useProject();
  const overview = useResource(resources.overview()).data;
  if (!overview?.pilot) return null;
  const isBraked = overview.paused || overview.keys.some(({ paused }) => paused);
  return (
    <p role="status" className="flex shrink-0 items-center gap-2 border-b bg-violet-tint px-4 text-xs">
      <FlaskConical className="size-3.5 text-violet" />
      <span className="py-1.5">
        <strong className="font-medium">Pilot:</strong> calls are not being held{isBraked && ", except by the brake"}.
      </span>
      <Link href={paths.pilot(project)} prefetch={false} className="link shrink-0 py-1.5">
        See the report
      </Link>
    </p>
  );
}
