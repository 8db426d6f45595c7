"use client";

import { Section } from "@/components/ui/page";
import { useViewer } from "@/lib/client/viewer";

export function ProfileSection() {
  return <Section title="Profile" about={`You are signed in as ${useViewer().person.name}.`} />;
}
