"use client";

import { Section } from "@/components/ui/page";
import { useHasRole } from "@/lib/client/viewer";
import { Credentials } from "./credentials";
import { SettingsPage } from "./settings-page";

export function KeysScreen() {
  const isAdmin = useHasRole("admin");
  return (
    <SettingsPage>
      <Section title="Agent keys" about="A key lets an agent report and ask in this project. It can never decide.">
        {isAdmin ? (
          <Credentials kind="key" />
        ) : (
          <p className="text-muted text-sm">Only an admin of this project can manage its keys.</p>
        )}
      </Section>
      <Section
        title="Your personal tokens"
        about="A token acts as you, in the command line and the API. Never give one to an agent."
      >
        <Credentials kind="token" />
      </Section>
    </SettingsPage>
  );
}
