import { Credentials } from "@/components/settings/credentials";
import { Section } from "@/components/ui/page";

export function TokensSection() {
  return (
    <Section
      title="Your personal tokens"
      about="A token acts as you, in the command line and the API. Never give one to an agent."
    >
      <Credentials kind="token" />
    </Section>
  );
}
