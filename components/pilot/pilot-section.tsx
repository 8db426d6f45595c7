"use client";

import Link from "next/link";
import { Section } from "@/components/ui/page";
import { paths } from "@/lib/addresses/pages";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import { PILOT_IS_ON } from "@/lib/wording/pilot";
import { PilotSwitch } from "./pilot-switch";

export function PilotSection() {
  const project = useProject();
  const isOn = useResource(resources.overview()).data?.pilot;
  return (
    <Section
      title="Pilot"
      about={isOn ? PILOT_IS_ON : "Let calls through for a while, and see what this policy would have asked or denied."}
    >
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 text-sm">
        <PilotSwitch />
        <Link href={paths.pilot(project)} className="link py-1">
          {isOn ? "The report so far" : "Pilot report"}
        </Link>
      </div>
    </Section>
  );
}
