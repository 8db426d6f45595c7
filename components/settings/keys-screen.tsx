"use client";

import { Page, Section } from "@/components/ui/page";
import { useHasRole } from "@/lib/client/viewer";
import { Credentials } from "./credentials";

export function SettingsScreen() {
  const isAdmin = useHasRole("admin");
  return (
    <Page title="Settings">
      <div className="mx-auto grid w-full max-w-3xl grid-cols-1 gap-10 px-4 py-6 md:px-6 md:py-8">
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
      </div>
    </Page>
  );
}
