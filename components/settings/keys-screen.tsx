"use client";

import { TokensSection } from "@/components/account/tokens-section";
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
          <p className="text-muted text-sm">
            Only an admin of this project can manage its keys. Your own are on your account page.
          </p>
        )}
      </Section>
      <TokensSection />
    </SettingsPage>
  );
}
