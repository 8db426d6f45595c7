"use client";

import { Page } from "@/components/ui/page";
import { AwaySection } from "./away-section";
import { KeysSection } from "./keys-section";
import { NotificationsSection } from "./notifications-section";
import { PasswordSection } from "./password-section";
import { ProfileSection } from "./profile-section";
import { SessionsSection } from "./sessions-section";
import { SlackSection } from "./slack-section";
import { TokensSection } from "./tokens-section";

export function AccountScreen() {
  return (
    <Page title="Your account">
      <div className="mx-auto grid w-full max-w-3xl grid-cols-1 gap-10 px-4 py-6 md:px-6 md:py-8">
        <ProfileSection />
        {/* An invitation sends people here to set one, so a phone must show it at once. */}
        <PasswordSection />
        <AwaySection />
        <NotificationsSection />
        <SlackSection />
        <SessionsSection />
        <KeysSection />
        <TokensSection />
      </div>
    </Page>
  );
}
